-- +goose Up
-- A signing secret is a keyed hash of its seed, so this table alone gives none away.
CREATE TABLE orchestrator.webhook_endpoints (
    id              uuid PRIMARY KEY,
    url             text        NOT NULL,
    event_types     jsonb,
    description     text        NOT NULL,
    paused          boolean     NOT NULL,
    deleted         boolean     NOT NULL DEFAULT false,
    seeds           jsonb       NOT NULL,               -- the current one, then the one before
    ledger_cursor   bigint      NOT NULL,
    pipeline_cursor bigint      NOT NULL,
    next_run_at     timestamptz NOT NULL DEFAULT now(), -- also the end of a sender's lease
    created_by      text        NOT NULL,
    created_at      timestamptz NOT NULL
);

CREATE TABLE orchestrator.webhook_deliveries (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    endpoint_id     uuid             NOT NULL REFERENCES orchestrator.webhook_endpoints,
    event_id        text COLLATE "C" NOT NULL,
    payload         bytea            NOT NULL, -- the bytes that are signed
    status          text             NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'delivered', 'failed')),
    failures        integer          NOT NULL DEFAULT 0, -- since it was made or replayed
    attempts        jsonb            NOT NULL DEFAULT '[]',
    next_attempt_at timestamptz      NOT NULL DEFAULT now(),
    created_at      timestamptz      NOT NULL DEFAULT now(),
    UNIQUE (endpoint_id, event_id)
);
CREATE INDEX ON orchestrator.webhook_deliveries (endpoint_id, id);
CREATE INDEX ON orchestrator.webhook_deliveries (endpoint_id, status, id) WHERE status <> 'delivered';
CREATE INDEX ON orchestrator.webhook_deliveries (endpoint_id, next_attempt_at, id) WHERE status = 'pending';
CREATE INDEX ON orchestrator.webhook_deliveries (created_at);
