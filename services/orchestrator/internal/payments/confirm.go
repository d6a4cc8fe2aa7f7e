package payments

import (
	"cmp"
	"context"
	"net/http"

	"github.com/jackc/pgx/v5"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/deal"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/keys"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/risk"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

// Confirm runs the risk rules, then makes the payment: at once in XAF and XOF, through PROCESSING in EUR.
func (s *Service) Confirm(ctx context.Context, call auth.Call, intentID ledgerapi.IntentID) (idempotency.Reply, error) {
	intent, remembered := s.verified.Peek(intentID)
	if remembered && intent.Initiator == call.Actor() {
		s.verified.Remove(intentID)
		if reply, err := s.settle(ctx, call, intent); !problem.Is(err, orchestratorapi.CodeRiskUnavailable) || !s.movedOn(ctx, intentID) {
			return reply, err
		}
	}
	intent, err := s.own(ctx, call, intentID)
	switch {
	case err != nil:
		return idempotency.Reply{}, err
	case intent.Currency.Backed():
		return s.startProcessing(ctx, call, intent)
	case intent.Status == ledgerapi.IntentPINVerified:
		return s.settle(ctx, call, intent)
	}
	return s.replay(ctx, call, intent)
}

// movedOn reports whether an intent is known to be past PIN_VERIFIED, and so to need no risk check.
func (s *Service) movedOn(ctx context.Context, intentID ledgerapi.IntentID) bool {
	intent, err := s.Ledger.Intent(ctx, intentID)
	return err == nil && intent.Status != ledgerapi.IntentPINVerified
}

// settle ends a PIN_VERIFIED intent in XAF or XOF.
func (s *Service) settle(ctx context.Context, call auth.Call, intent ledgerapi.Intent) (idempotency.Reply, error) {
	key := call.Request(nil)
	assessed, step, err := s.assess(ctx, call, key, intent)
	if err != nil {
		return idempotency.Reply{}, err
	}
	reply, err := outcome(s.Ledger.Transition(ctx, call.Origin(key), intent.ID, step))
	if problem.Refusal(err) != nil && s.cameToNothing(ctx, intent) {
		s.Risk.Forget(ctx, assessed)
	}
	return reply, err
}

// replay answers for an intent that is not PIN_VERIFIED: with the key's first reply, or a refusal.
// It never asks for SUCCEEDED, which would skip risk and limits if the intent had moved on meanwhile.
func (s *Service) replay(ctx context.Context, call auth.Call, intent ledgerapi.Intent) (idempotency.Reply, error) {
	key := call.Request(nil)
	if _, err := s.Keys.Replay(ctx, key); err != nil || key.Key == "" || intent.Status.Pending() {
		return idempotency.Reply{}, cmp.Or(err, illegal(intent, "confirm"))
	}
	// The ledger matches a replay by the client's fingerprint, whatever the step.
	reply, err := outcome(s.Ledger.Transition(ctx, call.Origin(key), intent.ID,
		ledgerapi.TransitionRequest{To: ledgerapi.IntentFailed, FailureCode: ledgerapi.CodeIntentExpired}))
	if problem.Is(err, ledgerapi.CodeIllegalTransition) {
		err = illegal(intent, "confirm")
	}
	return reply, err
}

func outcome(ended ledgerapi.Intent, err error) (idempotency.Reply, error) {
	if err == nil && ended.Status == ledgerapi.IntentFailed {
		err = failure(ended)
	}
	return answer(ended, err)
}

// cameToNothing reports whether a cash operation has ended unpaid. A refusal alone
// does not show that: another confirmation may have paid it.
func (s *Service) cameToNothing(ctx context.Context, intent ledgerapi.Intent) bool {
	if intent.Type == ledgerapi.TypeP2P {
		return false
	}
	intent, err := s.Ledger.Intent(ctx, intent.ID)
	return err == nil && !intent.Status.Pending() && intent.Status != ledgerapi.IntentSucceeded
}

// assess returns the intent's next step: to succeed within its limits, or to fail for a risk.
func (s *Service) assess(ctx context.Context, call auth.Call, key idempotency.Request, intent ledgerapi.Intent) (*risk.Case, ledgerapi.TransitionRequest, error) {
	assessed := &risk.Case{Call: call, Intent: intent.ID, Deal: deal.Deal{Type: rules.PaymentType(intent.Type), Currency: intent.Currency, Amount: intent.Amount}}
	payer, payee := assessed.Deal.Sides()
	var batch pgx.Batch
	users.QueueOwners(&batch, intent.Payment, payer, payee)
	keys.QueueCheck(&batch, key)
	s.Risk.QueueVelocity(&batch, assessed)
	if err := s.Users.DB.Pool.SendBatch(ctx, &batch).Close(); err != nil {
		return nil, ledgerapi.TransitionRequest{}, err
	}
	if err := users.Admit(call, assessed.Deal.Initiator.User); err != nil {
		return nil, ledgerapi.TransitionRequest{}, err
	}
	verdict, err := s.Risk.Assess(ctx, assessed)
	if verdict != "" {
		return assessed, ledgerapi.TransitionRequest{To: ledgerapi.IntentFailed, FailureCode: verdict}, err
	}
	return assessed, ledgerapi.TransitionRequest{To: ledgerapi.IntentSucceeded, Limits: assessed.Deal.Limits(s.Rules)}, err
}

// failure is the answer to the confirmation of an intent that has failed.
func failure(intent ledgerapi.Intent) *problem.Problem {
	if refusal := risk.Refusal(intent.FailureCode); refusal != nil {
		return refusal
	}
	return problem.New(http.StatusUnprocessableEntity, intent.FailureCode, "The payment failed (%s), and no money moved.", intent.FailureCode)
}
