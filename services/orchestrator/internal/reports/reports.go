// Package reports shows the books to operators, and statements to accounts' owners too.
package reports

import (
	"context"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/holders"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/wallets"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Service reads the books.
type Service struct {
	*holders.Finder
	Wallets *wallets.Viewer
}

// TrialBalance totals every account.
func (s *Service) TrialBalance(ctx context.Context) (orchestratorapi.TrialBalance, error) {
	lines, err := s.Ledger.TrialBalance(ctx)
	sums := map[money.Currency]money.Balance{}
	for _, line := range lines {
		sums[line.Currency] += line.Balance
	}
	trial := orchestratorapi.TrialBalance{Lines: lines, Balanced: true}
	for _, sum := range sums {
		trial.Balanced = trial.Balanced && sum == 0
	}
	return trial, err
}

// TransactionDetail reads a transaction, by its reference or its id, with its intent's steps.
func (s *Service) TransactionDetail(ctx context.Context, name string) (detail orchestratorapi.TransactionDetail, err error) {
	if detail.Transaction, err = s.Transaction(ctx, name); err == nil && !detail.IntentID.IsZero() {
		detail.IntentEvents, err = s.Ledger.IntentEvents(ctx, detail.IntentID)
	}
	return detail, err
}

// AccountDetail reads an account with its limits and a page of its holds.
func (s *Service) AccountDetail(ctx context.Context, id ledgerapi.AccountID, holds httpapi.PageQuery) (detail orchestratorapi.AccountDetail, _ error) {
	account, err := s.existing(ctx, id)
	if err != nil {
		return detail, err
	}
	detail.Account, detail.Name = account.Account, account.Name
	if detail.Holds, err = s.Ledger.OpenHolds(ctx, id, holds); err != nil || account.User.ID.IsZero() || account.Type != ledgerapi.AccountMain {
		return detail, err
	}
	allowances, err := s.Wallets.Limits(ctx, account.User, account.Currency)
	detail.Limits = allowances.Limits
	return detail, err
}

func (s *Service) existing(ctx context.Context, id ledgerapi.AccountID) (holders.Account, error) {
	accounts, err := s.Accounts(ctx, id)
	account, found := accounts[id]
	if err == nil && !found {
		err = problem.Missing("account")
	}
	return account, err
}
