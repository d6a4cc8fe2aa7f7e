-- +goose Up

CREATE TYPE ledger_wallet.intent_status AS ENUM
    ('CREATED', 'OTP_SENT', 'OTP_VERIFIED', 'PIN_VERIFIED', 'PROCESSING', 'SUCCEEDED', 'FAILED', 'EXPIRED', 'CANCELED');

CREATE TABLE ledger_wallet.transaction_intents (
    id               uuid                        PRIMARY KEY,
    payer_account_id uuid                        NOT NULL REFERENCES ledger_wallet.accounts ON DELETE RESTRICT,
    payee_account_id uuid                        NOT NULL REFERENCES ledger_wallet.accounts ON DELETE RESTRICT,
    transaction_id   uuid                        REFERENCES ledger_wallet.transactions ON DELETE RESTRICT,
    hold_id          uuid,
    amount           bigint                      NOT NULL,
    fee              bigint                      NOT NULL,
    created_at       timestamptz                 NOT NULL,
    updated_at       timestamptz                 NOT NULL,
    expires_at       timestamptz                 NOT NULL,
    status           ledger_wallet.intent_status NOT NULL,
    currency         ledger_wallet.currency      NOT NULL,
    requires_otp     boolean                     NOT NULL,
    type             text                        NOT NULL,
    initiator        text COLLATE "C"            NOT NULL,
    idempotency_key  text COLLATE "C"            NOT NULL,
    request_hash     bytea                       NOT NULL,
    qr_token         text COLLATE "C",
    reference_id     text                        NOT NULL,
    failure_code     text                        NOT NULL,
    description      text                        NOT NULL,
    commissions      jsonb,
    metadata         jsonb,
    UNIQUE (idempotency_key, initiator),
    CONSTRAINT amount_positive CHECK (amount > 0 AND fee >= 0),
    CONSTRAINT succeeded_has_transaction CHECK ((status = 'SUCCEEDED') = (transaction_id IS NOT NULL))
);
-- A QR code locks one active intent, and stays spent once that has succeeded.
CREATE UNIQUE INDEX one_intent_per_qr_token ON ledger_wallet.transaction_intents (qr_token)
    WHERE qr_token IS NOT NULL AND status NOT IN ('FAILED', 'EXPIRED', 'CANCELED');
CREATE INDEX pending_intents ON ledger_wallet.transaction_intents (expires_at) WHERE status < 'PROCESSING';

CREATE TABLE ledger_wallet.intent_events (
    seq         bigint                      PRIMARY KEY,
    intent_id   uuid                        NOT NULL REFERENCES ledger_wallet.transaction_intents ON DELETE RESTRICT,
    created_at  timestamptz                 NOT NULL,
    from_status ledger_wallet.intent_status,
    to_status   ledger_wallet.intent_status NOT NULL,
    event       text                        NOT NULL,
    actor       text                        NOT NULL,
    ip_address  inet,
    user_agent  text                        NOT NULL,
    metadata    jsonb
);
CREATE INDEX ON ledger_wallet.intent_events (intent_id);

CREATE TYPE ledger_wallet.hold_status AS ENUM ('open', 'captured', 'released', 'refused');

-- A row is kept for ever, even for a refusal, so that a late request cannot freeze funds.
CREATE TABLE ledger_wallet.holds (
    id             uuid                      PRIMARY KEY,
    intent_id      uuid                      REFERENCES ledger_wallet.transaction_intents ON DELETE RESTRICT,
    transaction_id uuid                      REFERENCES ledger_wallet.transactions ON DELETE RESTRICT,
    reverses_id    uuid,
    amount         bigint                    NOT NULL,
    created_at     timestamptz               NOT NULL,
    updated_at     timestamptz               NOT NULL,
    status         ledger_wallet.hold_status NOT NULL,
    currency       ledger_wallet.currency,
    type           text                      NOT NULL,
    created_by     text                      NOT NULL,
    reference_id   text                      NOT NULL,
    description    text                      NOT NULL,
    request_hash   bytea                     NOT NULL,
    legs           jsonb, -- [{from, to, amount}]
    counted        jsonb, -- the limits that a release gives back to
    refusal        jsonb,
    metadata       jsonb,
    CONSTRAINT open_has_amount CHECK (status <> 'open' OR amount > 0),
    CONSTRAINT captured_has_transaction CHECK ((status = 'captured') = (transaction_id IS NOT NULL))
);
CREATE INDEX open_holds ON ledger_wallet.holds USING gin (legs jsonb_path_ops) WHERE status = 'open';
CREATE UNIQUE INDEX one_reversing_hold ON ledger_wallet.holds (reverses_id)
    WHERE reverses_id IS NOT NULL AND status IN ('open', 'captured');

-- What happened to accounts and holds.
CREATE TABLE ledger_wallet.account_events (
    seq        bigint      PRIMARY KEY,
    subject_id uuid        NOT NULL,
    created_at timestamptz NOT NULL,
    type       text        NOT NULL,
    actor      text        NOT NULL,
    reason     text        NOT NULL
);

-- Three tables share one sequence, so the feed costs no write of its own.
CREATE VIEW ledger_wallet.events AS
SELECT seq, 'transaction.posted'::text AS type, id AS subject_id, created_by AS actor, ''::text AS reason, completed_at AS created_at
FROM ledger_wallet.transactions
UNION ALL
SELECT seq, 'intent.' || lower(to_status::text), intent_id, actor, '', created_at FROM ledger_wallet.intent_events
UNION ALL
SELECT seq, type, subject_id, actor, reason, created_at FROM ledger_wallet.account_events;
