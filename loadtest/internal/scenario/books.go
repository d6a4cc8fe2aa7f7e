package scenario

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ledgerway/ledgerway/loadtest/internal/history"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/loop"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/simulator/control"
)

// line is as much of a ledgerapi.StatementLine as the checker uses.
type line struct {
	ID            ledgerapi.EntryID         `json:"id"`
	TransactionID string                    `json:"transactionId"`
	Direction     ledgerapi.Direction       `json:"direction"`
	Purpose       ledgerapi.Purpose         `json:"purpose"`
	Amount        money.Amount              `json:"amount"`
	BalanceAfter  money.Balance             `json:"balanceAfter"`
	Reference     string                    `json:"reference"`
	Type          ledgerapi.TransactionType `json:"type"`
	Description   string                    `json:"description"`
	IntentID      string                    `json:"intentId"`
	HoldID        string                    `json:"holdId"`
}

func (l line) entry() history.Entry {
	entry := history.Entry{
		Tag: cmp.Or(l.IntentID, l.HoldID, l.Description), Reference: l.Reference, After: l.BalanceAfter,
		Amount: ledgerapi.Entry{Direction: l.Direction, Amount: l.Amount}.Signed(), Fee: l.Purpose == ledgerapi.PurposeFee,
	}
	if l.Type == "SANDBOX_FUNDING" || l.Type == ledgerapi.TypeMoneyIn {
		entry.Tag = history.FundingTag
	}
	return entry
}

// readBooks copies the ledger's and Lemonway's books for the trial's accounts.
func (t *trial) readBooks() error {
	wanted := t.wantTransactions()
	accounts := t.record.Accounts
	faults := make([]error, len(accounts))
	t.race(len(accounts), func(n int) { faults[n] = t.readAccount(accounts[n]) })
	err := cmp.Or(faults...)
	if err == nil {
		err = t.readTransactions(wanted)
	}
	if err == nil && t.record.FeesFollowed {
		err = t.readFeeEntries()
	}
	if err != nil {
		return fmt.Errorf("read the ledger: %w", err)
	}
	for _, account := range accounts {
		if account.Wallet == "" || t.Reach.NoSimulator != nil || slices.ContainsFunc(t.record.Wallets, func(w history.Wallet) bool { return w.ID == account.Wallet }) {
			continue
		}
		if err := t.atSimulator(func(ctx context.Context) error { return t.readWallet(ctx, account.Wallet) }); err != nil {
			return fmt.Errorf("read Lemonway's books: %w", err)
		}
	}
	t.record.BooksRead = true
	return nil
}

// readBook takes the shorter way to the books if there is one.
func (t *trial) readBook(path string) request {
	if t.Reach.NoLedger == nil {
		return request{replicas: t.Reach.Ledgers, token: t.Reach.ServiceToken(), path: ledgerapi.Prefix + path}
	}
	return t.get(t.Reach.Token, "/v1/sandbox"+path)
}

// readEntries visits an account's entries from a cursor on, oldest first, for as long as visit wants more.
func (t *trial) readEntries(account ledgerapi.AccountID, cursor string, visit func(line) (more bool)) error {
	for {
		query := httpapi.PageQuery{Limit: httpapi.MaxPageSize, Cursor: cursor}.Values()
		if t.Reach.NoLedger == nil {
			query.Set("oldestFirst", "true") // as the sandbox API always gives them
		}
		page, err := fetch[httpapi.Page[line]](t, t.readBook("/accounts/"+account.String()+"/entries?"+query.Encode()))
		if err != nil {
			return err
		}
		for _, line := range page.Items {
			if !visit(line) {
				return nil
			}
		}
		if cursor = page.NextCursor; cursor == "" {
			return nil
		}
	}
}

func (t *trial) readAccount(account *history.Account) error {
	if err := t.readEntries(account.ID, "", func(line line) bool {
		entry := line.entry()
		account.Entries = append(account.Entries, entry)
		t.noteTransaction(entry.Tag, line.TransactionID)
		return true
	}); err != nil {
		return err
	}
	path := "/accounts/" + account.ID.String()
	stated, err := fetch[ledgerapi.Account](t, t.readBook(path))
	if err != nil {
		return err
	}
	account.Balance, account.Frozen = stated.Balance, stated.Frozen
	holds, err := fetch[httpapi.Page[ledgerapi.Hold]](t, t.readBook(path+"/holds"))
	for _, hold := range holds.Items {
		account.OpenHolds = append(account.OpenHolds, cmp.Or(ledgerapi.HoldID(hold.IntentID), hold.ID).String())
	}
	return err
}

func (t *trial) readWallet(ctx context.Context, walletID string) error {
	wallet, err := t.Reach.Simulator.Wallet(ctx, walletID)
	if err != nil {
		return err
	}
	transactions, err := t.Reach.Simulator.Transactions(ctx, control.TransactionFilter{Wallet: walletID})
	if err != nil {
		return err
	}
	t.record.Wallets = append(t.record.Wallets, history.Wallet{
		ID: walletID, Balance: money.Balance(wallet.Balance),
		Transfers: slices.DeleteFunc(transactions, func(x control.Transaction) bool {
			return x.Kind != control.KindP2P || x.Status != control.StatusSucceeded
		}),
	})
	return nil
}

// atSimulator repeats a call until it works, since the simulator may be away for a while.
func (t *trial) atSimulator(call func(context.Context) error) error {
	for began := time.Now(); ; loop.Sleep(t.ctx, 250*time.Millisecond) {
		ctx, cancel := context.WithTimeout(t.ctx, attemptTimeout)
		err := call(ctx)
		cancel()
		if err == nil || time.Since(began) > t.Patience || t.ctx.Err() != nil {
			return err
		}
	}
}
