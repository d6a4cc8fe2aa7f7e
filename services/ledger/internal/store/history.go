// Package store moves a batch's records between PostgreSQL and memory, a whole table to a statement.
package store

import (
	"github.com/jackc/pgx/v5"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
)

// TransactionColumns selects, from transactions t, what TransactionFields scans.
const TransactionColumns = `t.id, t.seq, t.reference_id, t.type, t.currency, t.amount, t.fee, t.description, t.metadata,
	t.intent_id, t.hold_id, t.reverses_id, coalesce(t.external_id, ''), t.created_by, t.initiated_at, t.completed_at`

// TransactionFields returns the targets for TransactionColumns.
func TransactionFields(t *ledgerapi.Transaction) []any {
	return []any{&t.ID, &t.Seq, &t.Reference, &t.Type, &t.Currency, &t.Amount, &t.Fee, &t.Description, &t.Metadata,
		&t.IntentID, &t.HoldID, &t.ReversesID, &t.ExternalID, &t.CreatedBy, &t.InitiatedAt, &t.CompletedAt}
}

// EntryColumns selects, from ledgers e, what EntryFields scans.
const EntryColumns = `e.id, e.transaction_id, e.account_id, e.direction, e.purpose, e.amount, e.balance_after, e.counterparty_ledger_id`

// EntryFields returns the targets for EntryColumns.
func EntryFields(e *ledgerapi.Entry) []any {
	return []any{&e.ID, &e.TransactionID, &e.AccountID, &e.Direction, &e.Purpose, &e.Amount, &e.BalanceAfter, &e.CounterpartyEntryID}
}

// queueTransactions reads the transactions that match a condition, with their
// entries, and whether each is reversed or being reversed.
func queueTransactions(batch *pgx.Batch, condition string, argument any, each func(t ledgerapi.Transaction, reversed bool)) {
	batch.Queue(`
		SELECT `+TransactionColumns+`, `+EntryColumns+`,
			(SELECT true FROM ledger_wallet.transactions r WHERE r.reverses_id = t.id) IS NOT NULL OR
			(SELECT true FROM ledger_wallet.holds h WHERE h.reverses_id = t.id AND h.status = 'open') IS NOT NULL
		FROM ledger_wallet.transactions t JOIN ledger_wallet.ledgers e ON e.transaction_id = t.id
		WHERE `+condition+` ORDER BY e.id`, argument,
	).Query(func(rows pgx.Rows) error {
		var t ledgerapi.Transaction
		var entry ledgerapi.Entry
		var reversed bool
		_, err := pgx.ForEachRow(rows, append(append(TransactionFields(&t), EntryFields(&entry)...), &reversed), func() error {
			if len(t.Entries) > 0 && t.Entries[0].TransactionID != t.ID {
				t.Entries = nil
			}
			// Each call replaces the one before, and the last has every entry.
			t.Entries = append(t.Entries, entry)
			each(t, reversed)
			return nil
		})
		return err
	})
}
