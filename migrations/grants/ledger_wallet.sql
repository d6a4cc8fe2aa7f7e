GRANT USAGE ON SCHEMA ledger_wallet TO :role;
GRANT SELECT ON ALL TABLES IN SCHEMA ledger_wallet TO :role;
GRANT INSERT ON ledger_wallet.wallets, ledger_wallet.transactions, ledger_wallet.ledgers,
    ledger_wallet.intent_events, ledger_wallet.account_events TO :role;
GRANT INSERT, UPDATE ON ledger_wallet.accounts, ledger_wallet.limit_usage, ledger_wallet.transaction_intents,
    ledger_wallet.holds, ledger_wallet.balance_integrity_checks TO :role;
GRANT INSERT, DELETE ON ledger_wallet.idempotency_keys TO :role;
GRANT INSERT, UPDATE, DELETE ON ledger_wallet.activity TO :role;
GRANT UPDATE ON ledger_wallet.activity_head TO :role;
GRANT UPDATE (seq, hash, committed_at) ON ledger_wallet.head TO :role;
-- LOCK TABLE IN EXCLUSIVE MODE needs this.
GRANT UPDATE ON ledger_wallet.gate TO :role;
