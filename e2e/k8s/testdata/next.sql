-- +goose Up
-- This needs the strongest lock on the table that every payment writes.
ALTER TABLE ledger_wallet.accounts ADD COLUMN added_by_next_release text;
