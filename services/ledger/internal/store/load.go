package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/ledgerway/ledgerway/services/ledger/internal/books"
	"github.com/ledgerway/ledgerway/services/ledger/internal/chain"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
)

// Load locks and reads what the writes want. A batch of transfers takes one round
// trip; one that must first learn its accounts from an intent or a hold takes two.
func Load(ctx context.Context, conn *pgx.Conn, writes []books.Write) (*books.Books, error) {
	b := &books.Books{}
	batch := &pgx.Batch{}
	queueHead(batch, b)
	for {
		for _, write := range writes {
			write.Want(b)
		}
		// Intents come before accounts, and each in ascending order, so that locks are always taken alike.
		leads := queueLeads(batch, b)
		queueReplies(batch, b)
		queueExternals(batch, b)
		queueAccounts(batch, b)
		queueUsage(batch, b)
		if batch.Len() == 0 {
			return b, nil
		}
		if err := conn.SendBatch(ctx, batch).Close(); err != nil {
			return nil, err
		}
		if !leads {
			return b, nil
		}
		batch = &pgx.Batch{}
	}
}

// queueLeads reads the records that name further records, and reports whether any was wanted.
func queueLeads(batch *pgx.Batch, b *books.Books) bool {
	before := batch.Len()
	queueWallets(batch, b)
	queueIntentKeys(batch, b)
	queueQRTokens(batch, b)
	queueHolds(batch, b)
	queueIntents(batch, b)
	queueOriginals(batch, b)
	return batch.Len() > before
}

func queueHead(batch *pgx.Batch, b *books.Books) {
	var hash []byte
	eachRow(batch.Queue(`
		SELECT seq, hash, greatest(clock_timestamp(), committed_at + interval '1 microsecond')
		FROM ledger_wallet.head WHERE only_row`),
		[]any{&b.Head.Seq, &hash, &b.Head.Now}, func() { b.Head.Hash = chain.Hash(hash) })
}

func keysOf(keys []books.CallerKey) []any {
	return []any{
		texts(keys, func(k books.CallerKey) idempotency.Key { return k.Key }),
		texts(keys, func(k books.CallerKey) httpapi.Actor { return k.Caller }),
	}
}

func queueReplies(batch *pgx.Batch, b *books.Books) {
	keys := b.Replies.TakeWanted()
	if len(keys) == 0 {
		return
	}
	var key books.CallerKey
	var stored books.StoredReply
	var fingerprint []byte
	eachRow(batch.Queue(`
		SELECT k.key, k.caller, k.request_hash, k.response_status, k.response_body, k.expires_at
		FROM unnest($1::text[], $2::text[]) AS wanted (key, caller)
		JOIN ledger_wallet.idempotency_keys k USING (key, caller)`, keysOf(keys)...),
		[]any{&key.Key, &key.Caller, &fingerprint, &stored.Reply.Status, &stored.Reply.Body, &stored.ExpiresAt}, func() {
			stored.Fingerprint = idempotency.Fingerprint(fingerprint)
			b.Replies.Load(key, stored)
		})
}

func queueWallets(batch *pgx.Batch, b *books.Books) {
	owners := b.Wallets.TakeWanted()
	if len(owners) == 0 {
		return
	}
	var owner books.Owner
	var wallet books.Wallet
	eachRow(batch.Queue(`
		SELECT w.owner_type, w.owner_id, w.id, w.created_at,
			ARRAY(SELECT a.id FROM ledger_wallet.accounts a WHERE a.wallet_id = w.id ORDER BY a.currency, a.account_type)
		FROM unnest($1::text[], $2::text[]) AS wanted (owner_type, owner_id)
		JOIN ledger_wallet.wallets w USING (owner_type, owner_id)`,
		texts(owners, func(o books.Owner) ledgerapi.OwnerType { return o.Type }), texts(owners, func(o books.Owner) string { return o.ID })),
		[]any{&owner.Type, &owner.ID, &wallet.ID, &wallet.CreatedAt, &wallet.Accounts}, func() { b.Wallets.Load(owner, wallet) })
}

func queueAccounts(batch *pgx.Batch, b *books.Books) {
	ids := b.Accounts.TakeWanted()
	if len(ids) == 0 {
		return
	}
	var a books.Account
	eachRow(batch.Queue(`
		SELECT id, wallet_id, account_type, currency, status, balance, available_balance, frozen_balance, incoming_balance
		FROM ledger_wallet.accounts WHERE id = ANY ($1::uuid[]) ORDER BY id FOR UPDATE`, uuids(ids, itself)),
		[]any{&a.ID, &a.WalletID, (*string)(&a.Type), (*string)(&a.Currency), (*string)(&a.Status),
			(*int64)(&a.Balance), (*int64)(&a.Available), (*int64)(&a.Frozen), (*int64)(&a.Incoming)},
		func() { b.Accounts.Load(a.ID, a) })
}

func countersOf(counters []books.Counter) []any {
	return []any{
		uuids(counters, func(c books.Counter) ledgerapi.AccountID { return c.Account }),
		texts(counters, func(c books.Counter) ledgerapi.LimitKind { return c.Kind }),
		texts(counters, func(c books.Counter) string { return c.Name }),
	}
}

func queueUsage(batch *pgx.Batch, b *books.Books) {
	counters := b.Usage.TakeWanted()
	if len(counters) == 0 {
		return
	}
	var counter books.Counter
	var usage books.Usage
	eachRow(batch.Queue(`
		SELECT u.account_id, u.kind, u.name, u.used, u.resets_at
		FROM unnest($1::uuid[], $2::text[], $3::text[]) AS wanted (account_id, kind, name)
		JOIN ledger_wallet.limit_usage u USING (account_id, kind, name)`, countersOf(counters)...),
		[]any{&counter.Account, &counter.Kind, &counter.Name, &usage.Used, &usage.ResetsAt}, func() { b.Usage.Load(counter, usage) })
}

func queueIntentKeys(batch *pgx.Batch, b *books.Books) {
	keys := b.IntentKeys.TakeWanted()
	if len(keys) == 0 {
		return
	}
	var key books.CallerKey
	var intent ledgerapi.IntentID
	eachRow(batch.Queue(`
		SELECT i.idempotency_key, i.initiator, i.id
		FROM unnest($1::text[], $2::text[]) AS wanted (idempotency_key, initiator)
		JOIN ledger_wallet.transaction_intents i USING (idempotency_key, initiator)`, keysOf(keys)...),
		[]any{&key.Key, &key.Caller, &intent}, func() { b.IntentKeys.Load(key, intent) })
}

func queueQRTokens(batch *pgx.Batch, b *books.Books) {
	tokens := b.QRTokens.TakeWanted()
	if len(tokens) == 0 {
		return
	}
	var token string
	var intent ledgerapi.IntentID
	eachRow(batch.Queue(`
		SELECT qr_token, id FROM ledger_wallet.transaction_intents
		WHERE qr_token = ANY ($1::text[]) AND status NOT IN ('FAILED', 'EXPIRED', 'CANCELED')`, tokens),
		[]any{&token, &intent}, func() { b.QRTokens.Load(token, intent) })
}

func queueIntents(batch *pgx.Batch, b *books.Books) {
	ids := b.Intents.TakeWanted()
	if len(ids) == 0 {
		return
	}
	var i books.Intent
	var fingerprint []byte
	eachRow(batch.Queue(`
		SELECT id, status, initiator, idempotency_key, request_hash, type, payer_account_id, payee_account_id, currency,
			amount, fee, commissions, description, metadata, requires_otp, coalesce(qr_token, ''),
			transaction_id, reference_id, hold_id, failure_code, created_at, updated_at, expires_at
		FROM ledger_wallet.transaction_intents WHERE id = ANY ($1::uuid[]) ORDER BY id FOR UPDATE`, uuids(ids, itself)),
		[]any{&i.ID, &i.Status, &i.Initiator, &i.IdempotencyKey, &fingerprint, &i.Type, &i.PayerAccountID, &i.PayeeAccountID, &i.Currency,
			&i.Amount, &i.Fee, &i.Commissions, &i.Description, &i.Metadata, &i.RequiresOTP, &i.QRToken,
			&i.TransactionID, &i.Reference, &i.HoldID, &i.FailureCode, &i.CreatedAt, &i.UpdatedAt, &i.ExpiresAt}, func() {
			i.Fingerprint = idempotency.Fingerprint(fingerprint)
			b.Intents.Load(i.ID, i)
			i = books.Intent{} // or the next row would be decoded into the same slices
		})
}

func queueHolds(batch *pgx.Batch, b *books.Books) {
	ids := b.Holds.TakeWanted()
	if len(ids) == 0 {
		return
	}
	var h books.Hold
	var fingerprint []byte
	eachRow(batch.Queue(`
		SELECT id, status, type, coalesce(currency::text, ''), amount, legs, description, metadata, intent_id, reverses_id,
			transaction_id, reference_id, refusal, created_by, created_at, updated_at, request_hash, counted
		FROM ledger_wallet.holds WHERE id = ANY ($1::uuid[]) ORDER BY id FOR UPDATE`, uuids(ids, itself)),
		[]any{&h.ID, &h.Status, &h.Type, &h.Currency, &h.Amount, &h.Legs, &h.Description, &h.Metadata, &h.IntentID, &h.ReversesID,
			&h.TransactionID, &h.Reference, &h.Refusal, &h.CreatedBy, &h.CreatedAt, &h.UpdatedAt, &fingerprint, &h.Counted}, func() {
			h.Fingerprint = idempotency.Fingerprint(fingerprint)
			b.Holds.Load(h.ID, h)
			h = books.Hold{}
		})
}

func queueOriginals(batch *pgx.Batch, b *books.Books) {
	if ids := b.Originals.TakeWanted(); len(ids) > 0 {
		queueTransactions(batch, "t.id = ANY ($1::uuid[])", uuids(ids, itself), func(t ledgerapi.Transaction, reversed bool) {
			b.Originals.Load(t.ID, books.Original{Transaction: t, Reversed: reversed})
		})
	}
}

func queueExternals(batch *pgx.Batch, b *books.Books) {
	if ids := b.Externals.TakeWanted(); len(ids) > 0 {
		queueTransactions(batch, "t.external_id = ANY ($1::text[])", ids, func(t ledgerapi.Transaction, _ bool) {
			b.Externals.Load(t.ExternalID, t)
		})
	}
}
