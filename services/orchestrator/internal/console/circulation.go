package console

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/reports"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

const (
	countLifetime = 5 * time.Second
	countPatience = 100 * time.Millisecond
)

// count is the money in circulation at one instant.
type count struct {
	At       time.Time
	Balanced bool
	Totals   []total
}

// total leaves out the treasury, which issued the money, and the black account, which holds what was destroyed.
type total struct {
	Currency        money.Currency
	Balance, Frozen money.Balance
	Accounts        int64
}

// circulation keeps the last trial balance, as a new one reads every account.
type circulation struct {
	counting singleflight.Group
	last     atomic.Pointer[count]
}

// read starts a new count if one is due. The function that it returns waits briefly for it, and
// otherwise gives the one before, or nil.
func (c *circulation) read(ctx context.Context, books *reports.Service) func() *count {
	if last := c.last.Load(); last != nil && time.Since(last.At) < countLifetime {
		return func() *count { return last }
	}
	patience := time.After(countPatience)
	counted := c.counting.DoChan("", func() (any, error) {
		// The ledger's client logs a failure, and the page shows how old its count is.
		trial, err := books.TrialBalance(context.WithoutCancel(ctx))
		if err == nil {
			c.last.Store(countOf(trial))
		}
		return nil, err
	})
	return func() *count {
		select {
		case <-counted:
		case <-patience:
		}
		return c.last.Load()
	}
}

func countOf(trial orchestratorapi.TrialBalance) *count {
	counted := &count{At: time.Now(), Balanced: trial.Balanced}
	for _, currency := range money.Currencies {
		sum := total{Currency: currency}
		for _, line := range trial.Lines {
			if line.Currency != currency || line.AccountType == ledgerapi.AccountTreasury || line.AccountType == ledgerapi.AccountBlack {
				continue
			}
			sum.Balance, sum.Frozen = sum.Balance+line.Balance, sum.Frozen+line.Frozen
			if !line.AccountType.SystemOnly() {
				sum.Accounts += line.Accounts
			}
		}
		counted.Totals = append(counted.Totals, sum)
	}
	return counted
}
