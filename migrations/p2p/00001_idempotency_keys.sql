-- +goose Up
CREATE TABLE p2p.idempotency_keys (
    key             text COLLATE "C" NOT NULL,
    caller          text COLLATE "C" NOT NULL,
    request_hash    bytea            NOT NULL,
    response_status smallint         NOT NULL DEFAULT 0, -- 0 until there is a reply
    response_body   bytea,
    expires_at      timestamptz      NOT NULL,
    PRIMARY KEY (key, caller)
);
CREATE INDEX ON p2p.idempotency_keys (expires_at);
