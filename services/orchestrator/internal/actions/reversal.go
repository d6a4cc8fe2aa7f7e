package actions

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/approvals"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Reversal undoes a transaction by new entries, at most once. undone is then told of it, perhaps more than once.
func (d *Desk) Reversal(undone func(context.Context, ledgerapi.Transaction) error) approvals.Kind[orchestratorapi.Reverse] {
	return approvals.Kind[orchestratorapi.Reverse]{
		Summary: "Reverse a transaction, with its fee and commissions", Roles: auth.Operators, Plan: d.planReversal,
		Run: func(ctx context.Context, job approvals.Job, p orchestratorapi.Reverse) (result, error) {
			original, err := d.Transaction(ctx, p.Transaction)
			if err != nil {
				return result{}, err
			}
			made, err := d.reverse(ctx, job, original)
			if err != nil {
				return result{}, explainSpent(err)
			}
			return made, undone(ctx, original)
		},
	}
}

func (d *Desk) planReversal(ctx context.Context, p orchestratorapi.Reverse) (effect, error) {
	original, err := d.Transaction(ctx, p.Transaction)
	if problem.Is(err, problem.NotFound) {
		err = problem.Invalid("parameters.transaction", "there is no transaction with this reference or id")
	}
	if err == nil {
		err = d.checkReversible(ctx, original)
	}
	if err != nil {
		return effect{}, err
	}
	var ids []ledgerapi.AccountID
	for _, entry := range original.Entries {
		ids = append(ids, entry.AccountID)
	}
	accounts, err := d.Accounts(ctx, ids...)
	if err != nil {
		return effect{}, err
	}
	planned := effect{Summary: fmt.Sprintf("Reverse %s %s of %s.", original.Type, original.Reference, accounts[ids[0]].Format(original.Amount))}
	for pair := range slices.Chunk(original.Entries, 2) {
		debit, credit := pair[0], pair[1]
		from := accounts[credit.AccountID]
		if err := Covers(from, credit.Amount); err != nil {
			return effect{}, explainSpent(err)
		}
		planned.Movements = append(planned.Movements, movement(from, accounts[debit.AccountID], credit.Amount, credit.Purpose))
	}
	return planned, nil
}

func (d *Desk) checkReversible(ctx context.Context, original ledgerapi.Transaction) error {
	irreversible := func(instead string) error {
		return problem.New(http.StatusConflict, ledgerapi.CodeIllegalTransition, "%s is a %s, which cannot be reversed. %s", original.Reference, original.Type, instead)
	}
	switch {
	case !original.ReversedBy.IsZero():
		return problem.New(http.StatusConflict, ledgerapi.CodeAlreadyReversed, "Transaction %s is reversed already.", original.Reference)
	case original.Type == ledgerapi.TypeReversal:
		return irreversible("Make an adjustment.")
	case original.Type == orchestratorapi.TypeTopUpReceipt:
		// It would take whichever top-up happens to wait in suspense.
		return irreversible("Return the top-up, after reversing its credit if it has one.")
	case !original.Currency.Backed():
		return nil
	case d.Worker == nil:
		return users.NoEUR()
	case original.HoldID.IsZero():
		return irreversible("It records what happened at Lemonway.")
	}
	transfer, err := d.Worker.WalletTransaction(ctx, p2papi.WalletTransactionID(original.HoldID))
	if problem.Is(err, problem.NotFound) || err == nil && transfer.Kind != p2papi.KindTransfer {
		return irreversible("Use its own refund, or make an adjustment.")
	}
	return err
}

func (d *Desk) reverse(ctx context.Context, job approvals.Job, original ledgerapi.Transaction) (result, error) {
	note := job.Note("Reversal of " + original.Reference)
	if original.Currency.Backed() {
		return d.postEUR(ctx, job, p2papi.TransferRequest{ReversesID: original.ID, Note: note})
	}
	// An earlier try's key may have expired, so the reversal itself says whose it is.
	if !original.ReversedBy.IsZero() {
		if reversal, err := d.Ledger.Transaction(ctx, original.ReversedBy); err != nil || job.Made(reversal.Note) {
			return result{References: []string{reversal.Reference}}, err
		}
	}
	receipt, err := d.Ledger.Reverse(ctx, job.Origin(), original.ID, ledgerapi.ReversalRequest{Note: note})
	return result{References: []string{receipt.Reference}}, err
}

func explainSpent(err error) error {
	if !problem.Is(err, ledgerapi.CodeInsufficientFunds) {
		return err
	}
	return problem.New(http.StatusUnprocessableEntity, orchestratorapi.CodeMoneySpent,
		"The money has been spent or is frozen. %s Reverse it once the account can pay, or recover a part with an adjustment.", problem.Refusal(err).Detail)
}
