-- +goose Up

CREATE TABLE ledger_wallet.balance_integrity_checks (
    id                bigint      GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scheduled_for     date        UNIQUE, -- set on the daily check, which one replica claims
    status            text        NOT NULL DEFAULT 'running' CHECK (status IN ('running', 'passed', 'failed')),
    started_at        timestamptz NOT NULL DEFAULT now(),
    finished_at       timestamptz,
    head              text        NOT NULL DEFAULT '',
    accounts          bigint      NOT NULL DEFAULT 0,
    transactions      bigint      NOT NULL DEFAULT 0,
    entries           bigint      NOT NULL DEFAULT 0,
    discrepancy_count bigint      NOT NULL DEFAULT 0,
    discrepancies     jsonb       NOT NULL DEFAULT '[]'
);

-- Totals for charts. A background job adds to them, outside the gate, from the events after activity_head.
CREATE TABLE ledger_wallet.activity (
    step         text                   NOT NULL,
    starts_at    timestamptz            NOT NULL,
    currency     ledger_wallet.currency NOT NULL,
    transactions bigint                 NOT NULL,
    failures     bigint                 NOT NULL,
    volume       numeric                NOT NULL,
    PRIMARY KEY (step, starts_at, currency)
);
CREATE TABLE ledger_wallet.activity_head (seq bigint NOT NULL);
INSERT INTO ledger_wallet.activity_head VALUES (0);

-- The guards that should be in force, and each time that one was seen not to be.
CREATE TABLE ledger_wallet.guards (name text PRIMARY KEY, definition text NOT NULL);
CREATE TABLE ledger_wallet.guard_changes (
    guard      text        NOT NULL,
    changed_by text        NOT NULL DEFAULT session_user,
    changed_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- +goose StatementBegin
CREATE FUNCTION ledger_wallet.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE restrict_violation USING MESSAGE = format('%s.%s is append-only: %s operation forbidden', TG_TABLE_SCHEMA, TG_TABLE_NAME, TG_OP)
        || coalesce(' on id ' || coalesce(to_jsonb(OLD) ->> 'id', to_jsonb(OLD) ->> 'seq'), '');
END $$;

CREATE FUNCTION ledger_wallet.refuse_rewrite() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE restrict_violation USING MESSAGE = format('%s.%s: %s', TG_TABLE_SCHEMA, TG_TABLE_NAME, TG_ARGV[0]);
END $$;

DO $$
DECLARE
    history text;
BEGIN
    FOREACH history IN ARRAY '{ledgers,transactions,intent_events,account_events,guard_changes}'::text[] LOOP
        -- ALWAYS keeps a trigger on even under session_replication_role = replica.
        EXECUTE format('
            CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON ledger_wallet.%1$I
                FOR EACH ROW EXECUTE FUNCTION ledger_wallet.refuse_change();
            CREATE TRIGGER never_truncated BEFORE TRUNCATE ON ledger_wallet.%1$I
                FOR EACH STATEMENT EXECUTE FUNCTION ledger_wallet.refuse_change();
            ALTER TABLE ledger_wallet.%1$I ENABLE ALWAYS TRIGGER append_only, ENABLE ALWAYS TRIGGER never_truncated', history);
    END LOOP;
END $$;
-- +goose StatementEnd

CREATE TRIGGER permanent BEFORE UPDATE OF id, wallet_id, account_type, currency OR DELETE OR TRUNCATE ON ledger_wallet.accounts
    FOR EACH STATEMENT EXECUTE FUNCTION ledger_wallet.refuse_rewrite('an account is never deleted, and keeps its wallet, type and currency');
CREATE TRIGGER permanent BEFORE DELETE OR TRUNCATE ON ledger_wallet.holds
    FOR EACH STATEMENT EXECUTE FUNCTION ledger_wallet.refuse_rewrite('a hold is never deleted');
CREATE TRIGGER final BEFORE UPDATE ON ledger_wallet.holds
    FOR EACH ROW WHEN (OLD.status <> 'open') EXECUTE FUNCTION ledger_wallet.refuse_rewrite('only an open hold changes');
CREATE TRIGGER final BEFORE UPDATE ON ledger_wallet.transaction_intents
    FOR EACH ROW WHEN (OLD.status > 'PROCESSING') EXECUTE FUNCTION ledger_wallet.refuse_rewrite('an intent that has ended never changes');

-- Definitions leave out whatever a dump and restore, or a new PostgreSQL, would spell differently.
CREATE VIEW ledger_wallet.guards_in_force AS
SELECT format('trigger %s on %s', t.tgname, r.relname) AS name,
       format('%s %s %s %s', t.tgenabled, t.tgtype, t.tgqual IS NULL, encode(sha256(convert_to(p.prosrc, 'UTF8')), 'hex')) AS definition
FROM pg_trigger t JOIN pg_class r ON r.oid = t.tgrelid JOIN pg_proc p ON p.oid = t.tgfoid
WHERE r.relnamespace = to_regnamespace('ledger_wallet') AND NOT t.tgisinternal
UNION ALL
SELECT format('constraint %s on %s', c.conname, r.relname), c.contype::text
FROM pg_constraint c JOIN pg_class r ON r.oid = c.conrelid
WHERE r.relnamespace = to_regnamespace('ledger_wallet') AND c.contype IN ('c', 'f') AND c.convalidated
  AND NOT EXISTS (SELECT FROM pg_trigger t WHERE t.tgconstraint = c.oid AND t.tgenabled = 'D')
UNION ALL
SELECT format('unique index %s', r.relname), ''
FROM pg_index i JOIN pg_class r ON r.oid = i.indexrelid
WHERE r.relnamespace = to_regnamespace('ledger_wallet') AND i.indisunique AND i.indisvalid;

CREATE VIEW ledger_wallet.missing_guards AS
SELECT name FROM (TABLE ledger_wallet.guards EXCEPT TABLE ledger_wallet.guards_in_force) missing;

INSERT INTO ledger_wallet.guards TABLE ledger_wallet.guards_in_force;

-- +goose StatementBegin
CREATE FUNCTION ledger_wallet.log_missing_guards() RETURNS event_trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    missing text;
BEGIN
    FOR missing IN SELECT name FROM ledger_wallet.missing_guards LOOP
        RAISE LOG 'ledger_wallet guard dropped or disabled: %, by %', missing, session_user;
        INSERT INTO ledger_wallet.guard_changes (guard) VALUES (missing);
    END LOOP;
END $$;

DO $$
BEGIN
    CREATE EVENT TRIGGER ledger_wallet_guards ON ddl_command_end EXECUTE FUNCTION ledger_wallet.log_missing_guards();
    ALTER EVENT TRIGGER ledger_wallet_guards ENABLE ALWAYS;
EXCEPTION WHEN insufficient_privilege THEN
    -- Only a superuser may make one. The migrator says so, and what to do.
    NULL;
END $$;
-- +goose StatementEnd
