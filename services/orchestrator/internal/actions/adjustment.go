package actions

import (
	"context"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/approvals"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Adjustment moves money between two accounts to correct the books.
func (d *Desk) Adjustment() approvals.Kind[orchestratorapi.Adjust] {
	return approvals.Kind[orchestratorapi.Adjust]{
		Summary: "Correct the books by moving money between two accounts", Roles: auth.Operators, Plan: d.planAdjustment,
		Run: func(ctx context.Context, job approvals.Job, p orchestratorapi.Adjust) (result, error) {
			if !job.Effect.Movements[0].Currency.Backed() {
				return d.post(ctx, job, ledgerapi.TypeAdjustment, p.Description)
			}
			return d.postEUR(ctx, job, p2papi.TransferRequest{
				Type: ledgerapi.TypeAdjustment, PayerAccountID: p.FromAccountID, PayeeAccountID: p.ToAccountID, Amount: p.Amount, Note: job.Note(p.Description),
			})
		},
	}
}

func (d *Desk) planAdjustment(ctx context.Context, p orchestratorapi.Adjust) (effect, error) {
	from, err := d.Account(ctx, "parameters.fromAccountId", p.FromAccountID)
	if err != nil {
		return effect{}, err
	}
	to, err := d.Account(ctx, "parameters.toAccountId", p.ToAccountID)
	switch {
	case err != nil:
		return effect{}, err
	case from.Type == ledgerapi.AccountSuspense || to.Type == ledgerapi.AccountSuspense:
		// The top-up would still be listed as waiting, and be paid again with another's money.
		return effect{}, problem.Invalid("parameters", "suspense holds only top-ups; assign or return one, or reverse its credit")
	case !from.Currency.Backed():
	case d.Worker == nil:
		return effect{}, users.NoEUR()
	case from.Type.SystemOnly() || to.Type.SystemOnly() || from.WalletID == to.WalletID:
		return effect{}, problem.Invalid("parameters", "euros move only between two Lemonway wallets; use a technical wallet's account for the platform's side")
	case p.Amount > p2papi.MaxAmount:
		return effect{}, problem.Invalid("parameters.amount", "Lemonway moves at most %s at once", from.Format(p2papi.MaxAmount))
	}
	return Move("Adjust", from, to, p.Amount)
}
