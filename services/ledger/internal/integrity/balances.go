package integrity

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

const signedAmount = `CASE e.direction WHEN 'CREDIT' THEN e.amount ELSE -e.amount END`

// checkBalances compares each account with the entries that were walked, plus
// those that it has gained since, read in the same snapshot as its balance.
func (c *check) checkBalances(ctx context.Context) error {
	err := c.eachAccount(ctx, func(a ledgerapi.Account, since money.Balance) {
		c.report.Accounts++
		c.tally.move(a.ID, a.Currency, a.Balance-since, 0)
		if a.Balance != a.Available+a.Frozen || a.Available < 0 && a.Type != ledgerapi.AccountTreasury {
			c.object(ledgerapi.BalanceMismatch, a.ID, "its balance is %d, with %d available and %d frozen", a.Balance, a.Available, a.Frozen)
		}
	})
	if err != nil || c.tally.sound() {
		return err
	}
	return c.findFaultyAccounts(ctx)
}

func (c *check) eachAccount(ctx context.Context, found func(a ledgerapi.Account, since money.Balance)) error {
	var from [16]byte
	for more := true; more; {
		read := 0
		var a ledgerapi.Account
		var since money.Balance
		err := c.snapshot(ctx, func(tx pgx.Tx) error {
			return each(ctx, tx, []any{(*[16]byte)(&a.ID), &a.Currency, &a.Type, &a.Balance, &a.Available, &a.Frozen, &since}, func() {
				read++
				found(a, since)
			}, `
				SELECT a.id, a.currency, a.account_type, a.balance, a.available_balance, a.frozen_balance,
					(SELECT coalesce(sum(`+signedAmount+`), 0)::bigint FROM ledger_wallet.ledgers e WHERE e.account_id = a.id AND e.id >= $2)
				FROM ledger_wallet.accounts a WHERE a.id >= $1 ORDER BY a.id LIMIT $3`, from, c.end, chunkSize)
		})
		if err != nil {
			return err
		}
		from, more = following(a.ID), read == chunkSize
	}
	return nil
}

// findFaultyAccounts names the accounts behind the tally's remainders. Its queries are slow, and run only on damaged books.
func (c *check) findFaultyAccounts(ctx context.Context) error {
	var suspects [][16]byte
	err := c.eachAccount(ctx, func(a ledgerapi.Account, _ money.Balance) {
		if c.tally.suspects(a.ID) {
			suspects = append(suspects, a.ID)
		}
	})
	if err != nil {
		return err
	}
	var kind ledgerapi.DiscrepancyKind
	var account, detail string
	report := func(sql string, args ...any) error {
		return c.snapshot(ctx, func(tx pgx.Tx) error {
			return each(ctx, tx, []any{&kind, &account, &detail}, func() { c.object(kind, account, "%s", detail) }, sql, args...)
		})
	}
	for ids := range slices.Chunk(suspects, 100) {
		if err := report(`
			SELECT fault.kind, a.id::text, fault.detail FROM ledger_wallet.accounts a,
			LATERAL (
				SELECT coalesce(sum(signed), 0) AS total, min(id::text) FILTER (WHERE balance_after <> running) AS wrong,
					min(id::text) FILTER (WHERE currency <> a.currency) AS foreign_currency
				FROM (
					SELECT e.id, e.balance_after, `+signedAmount+` AS signed, sum(`+signedAmount+`) OVER (ORDER BY e.id) AS running,
						(SELECT currency FROM ledger_wallet.transactions WHERE id = e.transaction_id)
					FROM ledger_wallet.ledgers e WHERE e.account_id = a.id) entries) e,
			LATERAL (VALUES
				($2::text, CASE WHEN a.balance <> e.total THEN format('its balance is %s, but its entries add up to %s', a.balance, e.total) END),
				($2, 'the balance after entry ' || e.wrong || ' is not the sum of the entries up to it'),
				($3, 'entry ' || e.foreign_currency || ' is not in its currency')) fault (kind, detail)
			WHERE a.id = ANY ($1) AND fault.detail IS NOT NULL`, ids, ledgerapi.BalanceMismatch, ledgerapi.Unbalanced); err != nil {
			return err
		}
	}
	err = report(`
		SELECT $1::text, account_id::text, 'it has entries, but does not exist' FROM (SELECT DISTINCT account_id FROM ledger_wallet.ledgers) e
		WHERE NOT EXISTS (SELECT FROM ledger_wallet.accounts WHERE id = e.account_id)`, ledgerapi.StrayEntry)
	if c.report.DiscrepancyCount == 0 {
		c.object(ledgerapi.BalanceMismatch, "accounts", "a balance disagreed with its entries, and was changed again during the check")
	}
	return err
}

// checkHolds compares frozen and incoming balances with the open holds, which change together and so need one snapshot.
func (c *check) checkHolds(ctx context.Context) error {
	return c.snapshot(ctx, func(tx pgx.Tx) error {
		var account ledgerapi.AccountID
		var frozen, incoming int64
		return each(ctx, tx, []any{&account, &frozen, &incoming}, func() {
			c.object(ledgerapi.HoldMismatch, account, "its frozen balance differs from its open holds by %d, and its incoming balance by %d", frozen, incoming)
		}, `
			SELECT account, sum(frozen)::bigint, sum(incoming)::bigint FROM (
				SELECT id, frozen_balance, incoming_balance FROM ledger_wallet.accounts WHERE frozen_balance <> 0 OR incoming_balance <> 0
				UNION ALL
				SELECT side.* FROM ledger_wallet.holds h, jsonb_to_recordset(h.legs) AS leg ("from" uuid, "to" uuid, amount bigint),
					LATERAL (VALUES (leg."from", -leg.amount, 0), (leg."to", 0, -leg.amount)) side
				WHERE h.status = 'open'
			) parts (account, frozen, incoming)
			WHERE account IS NOT NULL GROUP BY account HAVING sum(frozen) <> 0 OR sum(incoming) <> 0`)
	})
}
