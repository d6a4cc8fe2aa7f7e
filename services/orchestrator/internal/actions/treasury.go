package actions

import (
	"context"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/approvals"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/holders"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Issuance creates e-money, within the balance cap of whoever gets it.
func (d *Desk) Issuance() approvals.Kind[orchestratorapi.Issue] {
	return approvals.Kind[orchestratorapi.Issue]{
		Summary: "Issue e-money from the treasury", Roles: auth.Finance,
		Plan: func(ctx context.Context, p orchestratorapi.Issue) (effect, error) {
			account, treasury, err := d.Facing(ctx, p.AccountID, ledgerapi.AccountTreasury)
			if err != nil {
				return effect{}, err
			}
			if account.Type != ledgerapi.AccountMain {
				return effect{}, problem.Invalid("parameters.accountId", "must be a main account")
			}
			return Move("Issue", treasury, account, p.Amount)
		},
		Run: func(ctx context.Context, job approvals.Job, p orchestratorapi.Issue) (result, error) {
			account, err := d.Account(ctx, "parameters.accountId", p.AccountID)
			if err != nil {
				return result{}, err
			}
			return d.post(ctx, job, orchestratorapi.TypeIssuance, "", account.Cap(d.Rules)...)
		},
	}
}

// Recall takes money back to the treasury.
func (d *Desk) Recall() approvals.Kind[orchestratorapi.Recall] {
	return withdrawal[orchestratorapi.Recall](d, "Recall", "funds to the treasury", ledgerapi.AccountTreasury, orchestratorapi.TypeTreasuryRecall)
}

// Destruction takes money out of circulation.
func (d *Desk) Destruction() approvals.Kind[orchestratorapi.Destroy] {
	return withdrawal[orchestratorapi.Destroy](d, "Destroy", "e-money into the black account", ledgerapi.AccountBlack, orchestratorapi.TypeDestruction)
}

func withdrawal[P interface {
	orchestratorapi.Recall | orchestratorapi.Destroy
	orchestratorapi.Action
}](d *Desk, verb, what string, to ledgerapi.AccountType, as ledgerapi.TransactionType,
) approvals.Kind[P] {
	return approvals.Kind[P]{
		Summary: verb + " " + what, Roles: auth.Finance,
		Plan: func(ctx context.Context, p P) (effect, error) {
			sum := orchestratorapi.AccountSum(p)
			account, system, err := d.Facing(ctx, sum.AccountID, to)
			if err != nil {
				return effect{}, err
			}
			if account.Type == ledgerapi.AccountSuspense {
				return effect{}, problem.Invalid("parameters.accountId", "money in suspense is someone's top-up; assign or return it")
			}
			return Move(verb, account, system, sum.Amount)
		},
		Run: func(ctx context.Context, job approvals.Job, _ P) (result, error) { return d.post(ctx, job, as, "") },
	}
}

// Facing reads an account in XAF or XOF, and the platform's account of a type in the same currency.
func (d *Desk) Facing(ctx context.Context, id ledgerapi.AccountID, other ledgerapi.AccountType) (account, system holders.Account, err error) {
	const field = "parameters.accountId"
	if account, err = d.Account(ctx, field, id); err != nil {
		return account, system, err
	}
	if account.Currency.Backed() {
		return account, system, problem.Invalid(field, "is in %s, which enters and leaves only through Lemonway", account.Currency)
	}
	system, err = d.Account(ctx, field, ledgerapi.SystemAccount(other, account.Currency))
	return account, system, err
}
