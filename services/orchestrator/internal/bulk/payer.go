package bulk

import (
	"context"
	"net/http"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/deal"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/holders"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

// payer applies the rules of a P2P to each row. An organization has no tier, and so no sending limits.
type payer struct {
	holders.Account
	country orchestratorapi.Country
	rules   *rules.Rules
}

func (s *Service) payer(ctx context.Context, id ledgerapi.AccountID, country orchestratorapi.Country) (payer, error) {
	account, err := s.Account(ctx, "payerAccountId", id)
	if account.User.Country != "" {
		country = account.User.Country
	}
	return payer{account, country, s.Rules}, err
}

// check refuses a row that the rules forbid whatever the balances.
func (p payer) check(payee users.Party, amount money.Amount) *problem.Problem {
	refuse := func(format string, args ...any) *problem.Problem {
		return problem.New(http.StatusUnprocessableEntity, problem.InvalidRequest, format, args...)
	}
	switch {
	case payee.Role != orchestratorapi.RoleClient:
		return refuse("no client has this number")
	case payee.Account.IsZero():
		return refuse("this client has no account in %s", p.Currency)
	case payee.Account == p.ID:
		return refuse("this is the payer's own number")
	}
	sender := p.Person()
	sender.Role, sender.Country = orchestratorapi.RoleClient, p.country
	payment := deal.Deal{Type: rules.P2P, Currency: p.Currency, Amount: amount, Initiator: sender, Counterparty: payee}
	// Sending limits come last in the check, and are left to the ledger.
	if err := payment.Check(p.rules); !problem.Is(err, ledgerapi.CodeLimitExceeded) {
		return problem.Refusal(err)
	}
	return nil
}

// limits is what the ledger counts when it pays a row.
func (p payer) limits(payee users.Party) []ledgerapi.Limit {
	limits := deal.Paid(p.rules, payee, p.Currency)
	if !p.User.ID.IsZero() {
		limits = append(limits, deal.Paying(p.rules, p.Person(), p.Currency)...)
	}
	return limits
}

func (s *Service) payees(ctx context.Context, currency money.Currency, rows []orchestratorapi.BulkRow) (map[string]users.Party, error) {
	phones := make([]string, len(rows))
	for i, row := range rows {
		phones[i] = row.Phone
	}
	return s.ByPhone(ctx, currency, phones...)
}
