package books

import (
	"time"

	"github.com/ledgerway/ledgerway/simulator/control"
)

// BalanceQuery selects wallets. Zero fields select everything.
type BalanceQuery struct {
	ChangedSince    time.Time
	FirstID, LastID int64 // Internal ids, inclusive.
	Paging          Paging
}

// Balances lists the customers' wallets, in order of internal id.
func (b *Books) Balances(query BalanceQuery) Page[control.Wallet] {
	b.lock()
	defer b.mu.Unlock()
	var matches []*account
	for _, a := range b.accounts {
		inRange := a.InternalID >= query.FirstID && (query.LastID == 0 || a.InternalID <= query.LastID)
		if inRange && a.Status != control.WalletPartner && !a.balanceChangedAt.Before(query.ChangedSince) {
			matches = append(matches, a)
		}
	}
	return cut(len(matches), query.Paging, b.Settings(), func(i int) control.Wallet { return matches[i].Wallet })
}

// BalanceAt is what a wallet held at a moment or, for the zero time, holds now.
func (b *Books) BalanceAt(id string, at time.Time) (control.Cents, error) {
	b.lock()
	defer b.mu.Unlock()
	a := b.byID[id]
	switch {
	case a == nil:
		return 0, CodeWalletNotFound
	case at.IsZero():
		return a.Balance, nil
	case at.Before(a.openedAt):
		return 0, nil
	}
	return a.opening + a.credits.until(at).total() - a.debits.until(at).total(), nil
}
