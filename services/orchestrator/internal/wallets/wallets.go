// Package wallets shows a wallet's balances, history and limits.
package wallets

import (
	"cmp"
	"context"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/deal"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

// Viewer reads wallets. Its callers decide who may see which.
type Viewer struct {
	Ledger *ledgerapi.Client
	Users  *users.Directory
	Rules  *rules.Rules
}

// Balances reads a wallet's accounts.
func (v *Viewer) Balances(ctx context.Context, walletID ledgerapi.WalletID) (orchestratorapi.Balances, error) {
	wallet, err := v.Ledger.Wallet(ctx, walletID)
	return orchestratorapi.Balances{Accounts: wallet.Accounts}, err
}

// Account returns the id of one of a wallet's accounts, or a 404 problem.
func (v *Viewer) Account(ctx context.Context, wallet ledgerapi.WalletID, accountType ledgerapi.AccountType, currency money.Currency) (ledgerapi.AccountID, error) {
	accountType = cmp.Or(accountType, ledgerapi.AccountMain)
	account, err := v.Users.Account(ctx, wallet, accountType, currency)
	if err == nil && account.IsZero() {
		err = problem.Missing(string(accountType) + " account in " + string(currency))
	}
	return account, err
}

// History lists the changes to one account, newest first.
func (v *Viewer) History(ctx context.Context, wallet ledgerapi.WalletID, query orchestratorapi.HistoryQuery) (page httpapi.Page[orchestratorapi.HistoryLine], _ error) {
	account, err := v.Account(ctx, wallet, query.AccountType, query.Currency)
	if err != nil {
		return page, err
	}
	entries, err := v.Ledger.Entries(ctx, account, ledgerapi.EntriesQuery{PageQuery: query.PageQuery})
	if err != nil {
		return page, err
	}
	counterparties := make([]ledgerapi.AccountID, len(entries.Items))
	for i, entry := range entries.Items {
		counterparties[i] = entry.CounterpartyAccountID
	}
	names, err := v.Users.MaskedNames(ctx, counterparties)
	page.NextCursor = entries.NextCursor
	for _, entry := range entries.Items {
		page.Items = append(page.Items, orchestratorapi.HistoryLine{
			Reference: entry.Reference, Type: entry.Type, Purpose: entry.Purpose, Direction: entry.Direction,
			Currency: entry.Currency, Amount: entry.Amount, BalanceAfter: entry.BalanceAfter,
			Counterparty: names[entry.CounterpartyAccountID], Description: entry.Description, IntentID: entry.IntentID, CreatedAt: entry.CreatedAt,
		})
	}
	return page, err
}

// Limits tells a user's limits in a currency, and how much of each is used.
func (v *Viewer) Limits(ctx context.Context, user orchestratorapi.User, currency money.Currency) (allowances orchestratorapi.Allowances, _ error) {
	accountID, err := v.Account(ctx, user.WalletID, ledgerapi.AccountMain, currency)
	if err != nil {
		return allowances, err
	}
	account, err := v.Ledger.Account(ctx, accountID)
	if err != nil {
		return allowances, err
	}
	usage, err := v.Ledger.LimitUsage(ctx, accountID)
	party := users.Party{User: user, Account: accountID}
	for _, limit := range append(deal.Paying(v.Rules, party, currency), deal.Paid(v.Rules, party, currency)...) {
		used := deal.UsageOf(limit, usage)
		if limit.Kind == ledgerapi.LimitBalance {
			used.Used = account.Balance + account.Incoming
		}
		allowances.Limits = append(allowances.Limits,
			orchestratorapi.Allowance{Kind: limit.Kind, Name: limit.Name, Max: limit.Max, Used: used.Used, ResetsAt: used.ResetsAt})
	}
	return allowances, err
}
