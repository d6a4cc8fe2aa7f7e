-- +goose Up

-- Only a digest of each cookie is kept, so this table lets nobody in.
CREATE TABLE orchestrator.console_sessions (
    digest     bytea       PRIMARY KEY,
    subject    text        NOT NULL,
    roles      text[]      NOT NULL,
    seen_at    timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON orchestrator.console_sessions (expires_at);

CREATE TABLE orchestrator.spent_links (
    id         text COLLATE "C" PRIMARY KEY,
    expires_at timestamptz      NOT NULL
);
CREATE INDEX ON orchestrator.spent_links (expires_at);

-- The sampled trace in which an intent was first confirmed.
CREATE TABLE orchestrator.intent_traces (
    intent_id  uuid        PRIMARY KEY,
    trace_id   text        NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON orchestrator.intent_traces (created_at);
