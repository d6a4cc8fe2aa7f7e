package integrity

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// checkBalances compares each account with the entries that were walked, plus
// those that it has gained since, read in the same snapshot as its balance.
func (c *check) checkBalances(ctx context.Context) error {
	var from [16]byte
	for more := true; more; {
		read := 0
		var a ledgerapi.Account
		var since money.Balance
		err := c.snapshot(ctx, func(tx pgx.Tx) error {
			return each(ctx, tx, []any{(*[16]byte)(&a.ID), &a.Currency, &a.Type, &a.Balance, &a.Available, &a.Frozen, &since}, func() {
				read++
				c.checkBalance(a, since)
			}, `
				SELECT a.id, a.currency, a.account_type, a.balance, a.available_balance, a.frozen_balance,
					(SELECT coalesce(sum(CASE e.direction WHEN 'CREDIT' THEN e.amount ELSE -e.amount END), 0)::bigint
					FROM ledger_wallet.ledgers e WHERE e.account_id = a.id AND e.id >= $2)
				FROM ledger_wallet.accounts a WHERE a.id >= $1 ORDER BY a.id LIMIT $3`, from, c.end, chunkSize)
		})
		if err != nil {
			return err
		}
		c.report.Accounts += int64(read)
		from, more = following(a.ID), read == chunkSize
	}
	for account := range c.totals {
		c.object(ledgerapi.StrayEntry, account, "it has entries, but does not exist")
	}
	return nil
}

func (c *check) checkBalance(a ledgerapi.Account, since money.Balance) {
	walked, hasEntries := c.totals[a.ID]
	delete(c.totals, a.ID)
	switch {
	case a.Balance != walked.sum+since:
		c.object(ledgerapi.BalanceMismatch, a.ID, "its balance is %d, but its entries add up to %d", a.Balance, walked.sum+since)
	case a.Balance != a.Available+a.Frozen:
		c.object(ledgerapi.BalanceMismatch, a.ID, "its balance of %d is not %d available plus %d frozen", a.Balance, a.Available, a.Frozen)
	case a.Available < 0 && a.Type != ledgerapi.AccountTreasury:
		c.object(ledgerapi.BalanceMismatch, a.ID, "it is overdrawn by %d", -a.Available)
	case hasEntries && money.Currencies[walked.currency] != a.Currency:
		c.object(ledgerapi.Unbalanced, a.ID, "it is in %s, but its entries are in %s", a.Currency, money.Currencies[walked.currency])
	}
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
