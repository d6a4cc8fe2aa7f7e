-- +goose Up
-- Every payment writes here, so the table is unlogged: a crash or a failover opens each window anew.
-- Limits on money and on guesses are kept elsewhere, durably.
CREATE UNLOGGED TABLE orchestrator.counters (
    name      text COLLATE "C" NOT NULL,
    subject   text COLLATE "C" NOT NULL,
    count     integer          NOT NULL,
    recent    uuid[]           NOT NULL, -- the latest events, newest first, so that a retry counts once
    opened_at timestamptz      NOT NULL,
    last_at   timestamptz      NOT NULL,
    PRIMARY KEY (subject, name)
) WITH (fillfactor = 70);
CREATE INDEX ON orchestrator.counters (opened_at);
