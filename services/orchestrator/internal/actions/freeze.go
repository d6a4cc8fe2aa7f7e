package actions

import (
	"context"
	"fmt"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/approvals"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/holders"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// FreezeFunds holds part of a balance. It cannot wait for a second operator, as the money would be gone.
func (d *Desk) FreezeFunds() approvals.Kind[orchestratorapi.FreezeFunds] {
	return approvals.Kind[orchestratorapi.FreezeFunds]{
		Summary: "Freeze part of a balance", Roles: auth.Compliance, Urgent: true,
		Plan: func(ctx context.Context, p orchestratorapi.FreezeFunds) (effect, error) {
			account, err := d.freezable(ctx, p.AccountID)
			if err != nil {
				return effect{}, err
			}
			return effect{Summary: fmt.Sprintf("Freeze %s of %s.", account.Format(p.Amount), account.Name)}, Covers(account, p.Amount)
		},
		Run: func(ctx context.Context, job approvals.Job, p orchestratorapi.FreezeFunds) (result, error) {
			account, err := d.Ledger.Account(ctx, p.AccountID)
			if err != nil {
				return result{}, err
			}
			hold, err := d.Ledger.PlaceHold(ctx, job.Origin(), ledgerapi.HoldRequest{
				ID: ledgerapi.HoldID(job.ID), Type: orchestratorapi.TypeFreeze, Currency: account.Currency, Amount: p.Amount,
				From: []ledgerapi.AccountID{account.ID}, Note: job.Note(""),
			})
			return result{ID: hold.ID.String()}, err
		},
	}
}

// ReleaseFunds ends a freeze. A payment's hold is only for the pipeline to end.
func (d *Desk) ReleaseFunds() approvals.Kind[orchestratorapi.ReleaseFunds] {
	return approvals.Kind[orchestratorapi.ReleaseFunds]{
		Summary: "Release frozen funds", Roles: auth.Compliance,
		Plan: func(ctx context.Context, p orchestratorapi.ReleaseFunds) (effect, error) {
			hold, err := d.Ledger.Hold(ctx, p.HoldID)
			switch {
			case err != nil && !problem.Is(err, problem.NotFound):
				return effect{}, err
			case hold.Type != orchestratorapi.TypeFreeze:
				return effect{}, problem.Invalid("parameters.holdId", "must be the hold that a freeze made")
			case hold.Status != ledgerapi.HoldOpen:
				return effect{}, nothingToDo("This hold is %s.", hold.Status)
			}
			account, err := d.Account(ctx, "parameters.holdId", hold.Legs[0].From)
			return effect{Summary: fmt.Sprintf("Release %s of %s.", account.Format(hold.Amount), account.Name)}, err
		},
		Run: func(ctx context.Context, job approvals.Job, p orchestratorapi.ReleaseFunds) (result, error) {
			_, err := d.Ledger.ReleaseHold(ctx, job.Origin(), p.HoldID, ledgerapi.ReleaseRequest{})
			return result{ID: p.HoldID.String()}, err
		},
	}
}

// BlockAccount freezes a whole account, at once.
func (d *Desk) BlockAccount() approvals.Kind[orchestratorapi.BlockAccount] {
	return statusChange[orchestratorapi.BlockAccount](d, "Block", ledgerapi.AccountActive, ledgerapi.AccountBlocked)
}

// UnblockAccount lets a blocked account pay and be paid again.
func (d *Desk) UnblockAccount() approvals.Kind[orchestratorapi.UnblockAccount] {
	return statusChange[orchestratorapi.UnblockAccount](d, "Unblock", ledgerapi.AccountBlocked, ledgerapi.AccountActive)
}

func statusChange[P interface {
	orchestratorapi.BlockAccount | orchestratorapi.UnblockAccount
	orchestratorapi.Action
}](d *Desk, verb string, from, to ledgerapi.AccountStatus,
) approvals.Kind[P] {
	return approvals.Kind[P]{
		Summary: verb + " an account", Roles: auth.Compliance, Urgent: to == ledgerapi.AccountBlocked,
		Plan: func(ctx context.Context, p P) (effect, error) {
			account, err := d.freezable(ctx, orchestratorapi.BlockAccount(p).AccountID)
			if err == nil && account.Status != from {
				err = nothingToDo("This account is %s.", account.Status)
			}
			return effect{Summary: verb + " " + account.Name + "."}, err
		},
		Run: func(ctx context.Context, job approvals.Job, p P) (result, error) {
			// The operator's reason stays here: the ledger's goes out in webhooks.
			_, err := d.Ledger.SetAccountStatus(ctx, job.Origin(), orchestratorapi.BlockAccount(p).AccountID, ledgerapi.StatusRequest{Status: to, Reason: job.Name()})
			return result{}, err
		},
	}
}

// freezable refuses the platform's accounts, through which one operator could stop every payment.
func (d *Desk) freezable(ctx context.Context, id ledgerapi.AccountID) (holders.Account, error) {
	account, err := d.Account(ctx, "parameters.accountId", id)
	if err == nil && account.Type.SystemOnly() {
		err = problem.Invalid("parameters.accountId", "the platform's own accounts cannot be frozen")
	}
	return account, err
}
