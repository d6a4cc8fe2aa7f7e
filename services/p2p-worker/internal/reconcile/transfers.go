package reconcile

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/lemonway"
	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/schedule"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

func holdOf(reference string) (hold ledgerapi.HoldID) {
	if hold.UnmarshalText([]byte(reference)) != nil {
		return ledgerapi.HoldID(schedule.PaymentOf(reference))
	}
	return hold
}

func (t transfer) order() lemonway.Order {
	return lemonway.Order{Debit: t.DebitWalletID, Credit: t.CreditWalletID, Amount: t.Amount}
}

func (c *walletCheck) againstLemonway(ctx context.Context) error {
	seen := map[int64]bool{}
	err := c.Wallets.Provider.History(ctx, c.wallet.LemonwayID, c.since, func(items []lemonway.HistoryItem) error {
		var p2ps []lemonway.Transaction
		var ids []ledgerapi.HoldID
		for _, item := range items {
			if item.P2P != nil && !seen[item.P2P.ID] {
				seen[item.P2P.ID], p2ps, ids = true, append(p2ps, *item.P2P), append(ids, holdOf(item.P2P.Reference))
			}
		}
		known, err := transfers(c.db.Where("id IN ?", ids))
		for i := 0; i < len(p2ps) && err == nil; i++ {
			err = c.explain(ctx, p2ps[i], known[ids[i]])
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, ours := range c.expected {
		if seen[ours.LemonwayP2PID] || time.Since(ours.PlayedAt) < c.Window {
			continue
		}
		found, err := c.Wallets.Provider.Search(ctx, ours.Reference)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(found, func(t lemonway.Transaction) bool {
			return t.ID == ours.LemonwayP2PID && t.Status == lemonway.StatusPaid
		}) {
			c.flag(p2papi.MissingAtLemonway, ours.Reference, "It is confirmed, but Lemonway shows no paid P2P %d under its reference.", ours.LemonwayP2PID)
		}
	}
	return nil
}

// explain flags a P2P of Lemonway's that our records do not account for.
func (c *walletCheck) explain(ctx context.Context, theirs lemonway.Transaction, ours transfer) error {
	var kind p2papi.DiscrepancyKind
	var why string
	switch {
	case ours.ID.IsZero():
		kind, why = p2papi.UnknownTransfer, "was not asked for by this platform"
	case theirs.Sender != c.wallet.LemonwayID && theirs.Sender == ours.DebitWalletID:
		return nil // it is judged with the wallet that it left
	case !theirs.Fulfils(ours.order()):
		kind, why = p2papi.TransferMismatch, "has other wallets or another amount than were asked for"
	case ours.P2PStatus == p2papi.P2PPending && ours.Status == p2papi.StatusWaiting, theirs.ID == ours.LemonwayP2PID:
		return nil
	case ours.P2PStatus == p2papi.P2PSucceeded:
		kind, why = p2papi.DuplicateReference, "repeats a reference that another P2P has paid"
	default:
		kind, why = p2papi.DeclinedButMoved, "is recorded here as failed"
	}
	// A history may also list attempts that failed, and its statuses cannot be relied on.
	paid, err := c.Wallets.Provider.Paid(ctx, theirs.ID)
	if paid {
		c.flag(kind, theirs.Reference, "P2P %d moved %s from %s to %s, and %s.",
			theirs.ID, money.EUR.Format(money.Balance(theirs.DebitAmount)), theirs.Sender, theirs.Receiver, why)
	}
	return err
}

func eachPage[Item any](read func(httpapi.PageQuery) (httpapi.Page[Item], error), visit func([]Item) error) error {
	for query := (httpapi.PageQuery{Limit: httpapi.MaxPageSize}); ; {
		page, err := read(query)
		if err == nil {
			err = visit(page.Items)
		}
		if query.Cursor = page.NextCursor; err != nil || query.Cursor == "" {
			return err
		}
	}
}

func (c *walletCheck) againstLedger(ctx context.Context) error {
	captured := map[ledgerapi.HoldID]money.Amount{}
	for _, account := range []ledgerapi.AccountID{c.wallet.MainAccountID, c.wallet.GiftAccountID} {
		err := eachPage(func(page httpapi.PageQuery) (httpapi.Page[ledgerapi.StatementLine], error) {
			// The ledger's clock may be a little behind.
			return c.Wallets.Ledger.Entries(ctx, account, ledgerapi.EntriesQuery{PageQuery: page, From: c.since.Add(-time.Hour)})
		}, func(lines []ledgerapi.StatementLine) error {
			for _, line := range lines {
				if line.Direction == ledgerapi.Debit && !line.HoldID.IsZero() {
					captured[line.HoldID] += line.Amount
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for hold, ours := range c.expected {
		if captured[hold] != ours.Amount {
			c.flag(p2papi.LedgerMismatch, ours.Reference, "It is confirmed for %d cents, but the ledger moved %d.", ours.Amount, captured[hold])
		}
		delete(captured, hold)
	}
	for holds := range slices.Chunk(slices.Collect(maps.Keys(captured)), httpapi.MaxPageSize) {
		known, err := transfers(c.db.Where("id IN ?", holds))
		if err != nil {
			return err
		}
		for _, hold := range holds {
			if known[hold].P2PStatus != p2papi.P2PSucceeded {
				c.flag(p2papi.LedgerMismatch, hold.String(), "The ledger moved %d cents, but no P2P has succeeded for them.", captured[hold])
			}
		}
	}
	return nil
}

// holds flags money that is frozen for a payment which nothing will ever end.
func (c *walletCheck) holds(ctx context.Context, account ledgerapi.AccountID) error {
	return eachPage(func(page httpapi.PageQuery) (httpapi.Page[ledgerapi.Hold], error) {
		return c.Wallets.Ledger.OpenHolds(ctx, account, page)
	}, func(holds []ledgerapi.Hold) error {
		var ids []ledgerapi.HoldID
		for _, hold := range holds {
			if hold.Legs[0].From == account && !hold.Legs[0].To.IsZero() {
				ids = append(ids, hold.ID)
			}
		}
		known, err := transfers(c.db.Where("id IN ?", ids))
		if err != nil {
			return err
		}
		for _, id := range ids {
			if known[id].Status == p2papi.StatusWaiting {
				continue
			}
			// It may have been settled since it was listed.
			hold, err := c.Wallets.Ledger.Hold(ctx, id)
			if err != nil {
				return err
			}
			if hold.Status == ledgerapi.HoldOpen {
				c.flag(p2papi.OrphanHold, id.String(), "%d cents are held for a payment that is not waiting.", hold.Amount)
			}
		}
		return nil
	})
}
