package store

import (
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/ledgerway/ledgerway/services/ledger/internal/books"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/metadata"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// Changes returns the statements that save a batch, each table after those that it refers to.
func Changes(b *books.Books) *pgx.Batch {
	batch := &pgx.Batch{}
	saveWallets(batch, b)
	saveAccounts(batch, b)
	saveUsage(batch, b)
	saveTransactions(batch, b)
	saveEntries(batch, b)
	saveIntents(batch, b)
	saveIntentEvents(batch, b)
	saveHolds(batch, b)
	saveAccountEvents(batch, b)
	saveReplies(batch, b)
	// Even a batch of nothing but replays writes this. Its commit then waits for the
	// standby, so no answer repeats something that a failover could still lose.
	batch.Queue(`UPDATE ledger_wallet.head SET seq = $1, hash = $2, committed_at = $3 WHERE only_row`, b.Head.Seq, b.Head.Hash[:], b.Head.Now)
	return batch
}

func saveWallets(batch *pgx.Batch, b *books.Books) {
	type row = *books.Row[books.Owner, books.Wallet]
	if _, added := b.Wallets.Changes(); len(added) > 0 {
		batch.Queue(`
			INSERT INTO ledger_wallet.wallets (id, owner_type, owner_id, created_at)
			SELECT unnest($1::uuid[]), unnest($2::text[]), unnest($3::text[]), $4`,
			uuids(added, func(r row) ledgerapi.WalletID { return r.Record.ID }),
			texts(added, func(r row) ledgerapi.OwnerType { return r.Key.Type }),
			texts(added, func(r row) string { return r.Key.ID }), b.Head.Now)
	}
}

func saveAccounts(batch *pgx.Batch, b *books.Books) {
	type row = *books.Row[ledgerapi.AccountID, books.Account]
	updated, added := b.Accounts.Changes()
	// A new account is empty: nobody knows its id until this batch has committed.
	if len(added) > 0 {
		batch.Queue(`
			INSERT INTO ledger_wallet.accounts (id, wallet_id, account_type, currency, created_at)
			SELECT unnest($1::uuid[]), unnest($2::uuid[]), unnest($3::text[])::ledger_wallet.account_type,
				unnest($4::text[])::ledger_wallet.currency, $5`,
			uuids(added, func(r row) ledgerapi.AccountID { return r.Key }),
			uuids(added, func(r row) ledgerapi.WalletID { return r.Record.WalletID }),
			texts(added, func(r row) ledgerapi.AccountType { return r.Record.Type }),
			texts(added, func(r row) money.Currency { return r.Record.Currency }), b.Head.Now)
	}
	if len(updated) > 0 {
		batch.Queue(`
			UPDATE ledger_wallet.accounts a SET balance = n.balance, available_balance = n.available,
				frozen_balance = n.frozen, incoming_balance = n.incoming, status = n.status::ledger_wallet.account_status
			FROM (SELECT unnest($1::uuid[]), unnest($2::bigint[]), unnest($3::bigint[]), unnest($4::bigint[]),
				unnest($5::bigint[]), unnest($6::text[])) AS n (id, balance, available, frozen, incoming, status)
			WHERE a.id = n.id`,
			uuids(updated, func(r row) ledgerapi.AccountID { return r.Key }),
			integers(updated, func(r row) money.Balance { return r.Record.Balance }),
			integers(updated, func(r row) money.Balance { return r.Record.Available }),
			integers(updated, func(r row) money.Balance { return r.Record.Frozen }),
			integers(updated, func(r row) money.Balance { return r.Record.Incoming }),
			texts(updated, func(r row) ledgerapi.AccountStatus { return r.Record.Status }))
	}
}

func saveUsage(batch *pgx.Batch, b *books.Books) {
	type row = *books.Row[books.Counter, books.Usage]
	updated, added := b.Usage.Changes()
	if changed := append(updated, added...); len(changed) > 0 {
		batch.Queue(`
			INSERT INTO ledger_wallet.limit_usage (account_id, kind, name, used, resets_at)
			SELECT unnest($1::uuid[]), unnest($2::text[]), unnest($3::text[]), unnest($4::bigint[]), unnest($5::timestamptz[])
			ON CONFLICT (account_id, kind, name) DO UPDATE SET used = excluded.used, resets_at = excluded.resets_at`,
			append(countersOf(column(changed, func(r row) books.Counter { return r.Key })),
				integers(changed, func(r row) money.Balance { return r.Record.Used }),
				column(changed, func(r row) time.Time { return r.Record.ResetsAt }))...)
	}
}

func saveTransactions(batch *pgx.Batch, b *books.Books) {
	if len(b.Posted) == 0 {
		return
	}
	type row = *books.Posted
	batch.Queue(`
		INSERT INTO ledger_wallet.transactions (id, seq, reference_id, type, currency, amount, fee, description, metadata,
			intent_id, hold_id, reverses_id, external_id, created_by, hash, initiated_at, completed_at)
		SELECT unnest($1::uuid[]), unnest($2::bigint[]), unnest($3::text[]), unnest($4::text[]),
			unnest($5::text[])::ledger_wallet.currency, unnest($6::bigint[]), unnest($7::bigint[]), unnest($8::text[]),
			nullif(unnest($9::text[]), '')::jsonb, unnest($10::uuid[]), unnest($11::uuid[]), unnest($12::uuid[]),
			nullif(unnest($13::text[]), ''), unnest($14::text[]), unnest($15::bytea[]), unnest($16::timestamptz[]), $17`,
		uuids(b.Posted, func(t row) ledgerapi.TransactionID { return t.ID }),
		integers(b.Posted, func(t row) int64 { return t.Seq }),
		texts(b.Posted, func(t row) string { return t.Reference }),
		texts(b.Posted, func(t row) ledgerapi.TransactionType { return t.Type }),
		texts(b.Posted, func(t row) money.Currency { return t.Currency }),
		integers(b.Posted, func(t row) money.Amount { return t.Amount }),
		integers(b.Posted, func(t row) money.Amount { return t.Fee }),
		texts(b.Posted, func(t row) string { return t.Description }),
		texts(b.Posted, func(t row) metadata.Object { return t.Metadata }),
		uuids(b.Posted, func(t row) ledgerapi.IntentID { return t.IntentID }),
		uuids(b.Posted, func(t row) ledgerapi.HoldID { return t.HoldID }),
		uuids(b.Posted, func(t row) ledgerapi.TransactionID { return t.ReversesID }),
		texts(b.Posted, func(t row) string { return t.ExternalID }),
		texts(b.Posted, func(t row) httpapi.Actor { return t.CreatedBy }),
		column(b.Posted, func(t row) []byte { return t.Hash[:] }),
		column(b.Posted, func(t row) time.Time { return t.InitiatedAt }), b.Head.Now)
}

func saveEntries(batch *pgx.Batch, b *books.Books) {
	if len(b.Posted) == 0 {
		return
	}
	type row struct {
		*ledgerapi.Entry
		createdBy httpapi.Actor
	}
	entries := make([]row, 0, 2*len(b.Posted))
	for _, t := range b.Posted {
		for i := range t.Entries {
			entries = append(entries, row{&t.Entries[i], t.CreatedBy})
		}
	}
	batch.Queue(`
		INSERT INTO ledger_wallet.ledgers (id, transaction_id, account_id, counterparty_ledger_id, amount, balance_after,
			direction, purpose, created_by, created_at)
		SELECT unnest($1::uuid[]), unnest($2::uuid[]), unnest($3::uuid[]), unnest($4::uuid[]), unnest($5::bigint[]), unnest($6::bigint[]),
			unnest($7::text[])::ledger_wallet.direction, unnest($8::text[])::ledger_wallet.purpose, unnest($9::text[]), $10`,
		uuids(entries, func(e row) ledgerapi.EntryID { return e.ID }),
		uuids(entries, func(e row) ledgerapi.TransactionID { return e.TransactionID }),
		uuids(entries, func(e row) ledgerapi.AccountID { return e.AccountID }),
		uuids(entries, func(e row) ledgerapi.EntryID { return e.CounterpartyEntryID }),
		integers(entries, func(e row) money.Amount { return e.Amount }),
		integers(entries, func(e row) money.Balance { return e.BalanceAfter }),
		texts(entries, func(e row) ledgerapi.Direction { return e.Direction }),
		texts(entries, func(e row) ledgerapi.Purpose { return e.Purpose }),
		texts(entries, func(e row) httpapi.Actor { return e.createdBy }), b.Head.Now)
}

func saveAccountEvents(batch *pgx.Batch, b *books.Books) {
	type row = books.AccountEvent
	if events := b.AccountEvents; len(events) > 0 {
		batch.Queue(`
			INSERT INTO ledger_wallet.account_events (seq, type, subject_id, actor, reason, created_at)
			SELECT unnest($1::bigint[]), unnest($2::text[]), unnest($3::uuid[]), unnest($4::text[]), unnest($5::text[]), $6`,
			integers(events, func(e row) int64 { return e.Seq }),
			texts(events, func(e row) ledgerapi.EventType { return e.Type }),
			uuids(events, func(e row) [16]byte { return e.Subject }),
			texts(events, func(e row) httpapi.Actor { return e.Actor }),
			texts(events, func(e row) string { return e.Reason }), b.Head.Now)
	}
}

func saveReplies(batch *pgx.Batch, b *books.Books) {
	type row = *books.Row[books.CallerKey, books.StoredReply]
	keys := func(rows []row) []any { return keysOf(column(rows, func(r row) books.CallerKey { return r.Key })) }
	expired, added := b.Replies.Changes()
	if len(expired) > 0 {
		batch.Queue(`
			DELETE FROM ledger_wallet.idempotency_keys k USING unnest($1::text[], $2::text[]) AS reused (key, caller)
			WHERE (k.key, k.caller) = (reused.key, reused.caller)`, keys(expired)...)
	}
	if b.PurgeKeys {
		batch.Queue(`
			DELETE FROM ledger_wallet.idempotency_keys WHERE ctid = ANY (ARRAY(
				SELECT ctid FROM ledger_wallet.idempotency_keys WHERE expires_at <= $1 ORDER BY expires_at LIMIT $2))`,
			b.Head.Now, books.KeysPerPurge)
	}
	if added = append(added, expired...); len(added) > 0 {
		batch.Queue(`
			INSERT INTO ledger_wallet.idempotency_keys (key, caller, request_hash, response_status, response_body, expires_at)
			SELECT unnest($1::text[]), unnest($2::text[]), unnest($3::bytea[]), unnest($4::bigint[]), unnest($5::bytea[]), $6`,
			append(keys(added),
				column(added, func(r row) []byte { return r.Record.Fingerprint[:] }),
				integers(added, func(r row) int { return r.Record.Reply.Status }),
				column(added, func(r row) []byte { return r.Record.Reply.Body }), b.Head.Now.Add(idempotency.Lifetime))...)
	}
}
