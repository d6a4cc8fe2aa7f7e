-- +goose Up
CREATE TABLE orchestrator.top_ups (
    id          uuid PRIMARY KEY,
    provider    text        NOT NULL,
    reference   text        NOT NULL,
    phone       text        NOT NULL,
    currency    text        NOT NULL,
    amount      bigint      NOT NULL CHECK (amount > 0),
    status      text        NOT NULL CHECK (status IN ('received', 'credited', 'unmatched', 'returned')),
    obstacle    text        NOT NULL,
    account_id  uuid,
    approval_id uuid REFERENCES orchestrator.approvals,
    created_at  timestamptz NOT NULL,
    next_try_at timestamptz NOT NULL DEFAULT now() + interval '30 seconds', -- if its callback is cut short
    UNIQUE (reference, provider)
);
CREATE INDEX ON orchestrator.top_ups (status, id);

-- For the distribution of commissions.
CREATE INDEX ON orchestrator.accounts (currency, id) WHERE type = 'commission';
