package topups

import (
	"context"
	"fmt"
	"net/http"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/actions"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/approvals"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/records"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Assignment credits money that waits in suspense, within its payee's balance cap.
func (s *Service) Assignment() approvals.Kind[orchestratorapi.AssignTopUp] {
	return approvals.Kind[orchestratorapi.AssignTopUp]{
		Summary: "Credit an unmatched top-up to an account", Roles: auth.Operators,
		Plan: func(ctx context.Context, p orchestratorapi.AssignTopUp) (orchestratorapi.Effect, error) {
			return s.plan(ctx, p.TopUpID, p.AccountID)
		},
		Run: func(ctx context.Context, job approvals.Job, p orchestratorapi.AssignTopUp) (orchestratorapi.ActionResult, error) {
			return s.settle(ctx, job, p.TopUpID, orchestratorapi.TypeTopUp, orchestratorapi.TopUpCredited)
		},
	}
}

// Return takes money that waits in suspense back out of circulation.
func (s *Service) Return() approvals.Kind[orchestratorapi.ReturnTopUp] {
	return approvals.Kind[orchestratorapi.ReturnTopUp]{
		Summary: "Book an unmatched top-up as returned to its provider", Roles: auth.Operators,
		Plan: func(ctx context.Context, p orchestratorapi.ReturnTopUp) (orchestratorapi.Effect, error) {
			return s.plan(ctx, p.TopUpID, ledgerapi.AccountID{})
		},
		Run: func(ctx context.Context, job approvals.Job, p orchestratorapi.ReturnTopUp) (orchestratorapi.ActionResult, error) {
			return s.settle(ctx, job, p.TopUpID, orchestratorapi.TypeTopUpReturn, orchestratorapi.TopUpReturned)
		},
	}
}

// plan moves a top-up to an account, or to the treasury if there is none.
func (s *Service) plan(ctx context.Context, id orchestratorapi.TopUpID, account ledgerapi.AccountID) (none orchestratorapi.Effect, _ error) {
	topUp, err := s.find(ctx, id)
	if err != nil {
		return none, err
	}
	if exit, _, err := s.lastExit(ctx, topUp); err != nil {
		return none, err
	} else if !exit.ID.IsZero() || topUp.Status == orchestratorapi.TopUpReceived {
		return none, settled()
	}
	verb, wanted := "Assign", ledgerapi.AccountMain
	if account.IsZero() {
		verb, wanted, account = "Return", ledgerapi.AccountTreasury, ledgerapi.SystemAccount(ledgerapi.AccountTreasury, topUp.Currency)
	}
	payee, suspense, err := s.Facing(ctx, account, ledgerapi.AccountSuspense)
	if err != nil {
		return none, err
	}
	if payee.Type != wanted || payee.Currency != topUp.Currency {
		return none, problem.Invalid("parameters.accountId", "must be a main account in %s", topUp.Currency)
	}
	return actions.Move(fmt.Sprintf("%s top-up %s of %s for %s:", verb, topUp.Reference, topUp.Provider, topUp.Phone), suspense, payee, topUp.Amount)
}

func (s *Service) settle(ctx context.Context, job approvals.Job, id orchestratorapi.TopUpID, as ledgerapi.TransactionType, status orchestratorapi.TopUpStatus) (none orchestratorapi.ActionResult, _ error) {
	topUp, err := s.find(ctx, id)
	if err != nil {
		return none, err
	}
	move := job.Effect.Movements[0]
	exit, externalID, err := s.lastExit(ctx, topUp)
	if err == nil && exit.ID.IsZero() {
		request := transfer(topUp, as, move.From.AccountID, move.To.AccountID, externalID)
		request.Metadata = job.Note("").Metadata.With("topUpId", id.String())
		if _, err = s.pay(ctx, job.Origin(), request); err == nil || problem.Is(err, ledgerapi.CodeExternalIDReused) {
			exit, err = s.Ledger.TransactionByExternalID(ctx, externalID)
		}
	}
	if err != nil {
		return none, err
	}
	if !job.Made(exit.Note) {
		return none, settled()
	}
	topUp.Status, topUp.ApprovalID = status, job.ID
	if status == orchestratorapi.TopUpCredited {
		topUp.AccountID = move.To.AccountID
	}
	err = s.table(ctx).Select("status", "approval_id", "account_id").Updates(&topUp).Error
	return orchestratorapi.ActionResult{References: []string{exit.Reference}}, err
}

// exitID is the external id of a top-up's way out of suspense: its first, or the one after a reversal
// brought it back. All who try to take it out use the same, so only one can.
func exitID(topUp orchestratorapi.TopUp, reversal ledgerapi.TransactionID) string {
	name := "top-up:" + topUp.ID.String() + ":out"
	if !reversal.IsZero() {
		name += ":" + reversal.String()
	}
	return name
}

// lastExit returns the transaction that took a top-up out of suspense, which is zero while it is there, and its external id.
func (s *Service) lastExit(ctx context.Context, topUp orchestratorapi.TopUp) (exit ledgerapi.Transaction, externalID string, err error) {
	for {
		externalID = exitID(topUp, exit.ReversedBy)
		exit, err = s.Ledger.TransactionByExternalID(ctx, externalID)
		if problem.Is(err, problem.NotFound) {
			return ledgerapi.Transaction{}, externalID, nil
		}
		if err != nil || exit.ReversedBy.IsZero() {
			return exit, externalID, err
		}
	}
}

// Reopen lists a top-up as unmatched again, if the transaction that has just been reversed took it out of suspense.
func (s *Service) Reopen(ctx context.Context, reversed ledgerapi.Transaction) error {
	var id orchestratorapi.TopUpID
	if reversed.Type != orchestratorapi.TypeTopUp && reversed.Type != orchestratorapi.TypeTopUpReturn {
		return nil
	}
	if err := id.UnmarshalText([]byte(reversed.Metadata.Get("topUpId"))); err != nil {
		return fmt.Errorf("top-up of %s: %w", reversed.Reference, err)
	}
	// A late call must not reopen what another action has settled since.
	return s.table(ctx).Where("id = ? AND coalesce(approval_id::text, '') = ?", id, reversed.Metadata.Get("approvalId")).
		Updates(orchestratorapi.TopUp{Status: orchestratorapi.TopUpUnmatched, Obstacle: reversed.Reference + " was reversed."}).Error
}

func (s *Service) find(ctx context.Context, id orchestratorapi.TopUpID) (orchestratorapi.TopUp, error) {
	return records.One[orchestratorapi.TopUp](s.table(ctx).Where("id = ?", id), "top-up")
}

func settled() error {
	return problem.New(http.StatusConflict, orchestratorapi.CodeAlreadySettled, "This top-up does not wait in suspense.")
}
