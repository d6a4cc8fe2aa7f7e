package payments

import (
	"cmp"
	"context"
	"net/http"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/deal"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/keys"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/risk"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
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
	if err != nil {
		return idempotency.Reply{}, err
	}
	if intent.Currency.Backed() {
		return s.startProcessing(ctx, call, intent)
	}
	return s.settle(ctx, call, intent)
}

// movedOn reports whether an intent is known to be past PIN_VERIFIED, and so to need no risk check.
func (s *Service) movedOn(ctx context.Context, intentID ledgerapi.IntentID) bool {
	intent, err := s.Ledger.Intent(ctx, intentID)
	return err == nil && intent.Status != ledgerapi.IntentPINVerified
}

func (s *Service) settle(ctx context.Context, call auth.Call, intent ledgerapi.Intent) (none idempotency.Reply, _ error) {
	key := call.Request(nil)
	step := ledgerapi.TransitionRequest{To: ledgerapi.IntentSucceeded}
	var assessed *risk.Case
	var err error
	switch {
	case intent.Status == ledgerapi.IntentPINVerified:
		assessed, step, err = s.assess(ctx, call, key, intent)
	case intent.Status.Pending():
		// The PIN could be verified before the ledger heard of this, and the payment would have had no risk check and no limits.
		_, err = s.Keys.Replay(ctx, key)
		err = cmp.Or(err, illegal(intent, "confirm"))
	default:
		// The intent has ended, so the ledger can only replay or refuse.
		err = s.Keys.Check(ctx, key)
	}
	if err != nil {
		return none, err
	}

	ended, err := s.Ledger.Transition(ctx, call.Origin(key), intent.ID, step)
	if err == nil && ended.Status == ledgerapi.IntentFailed {
		err = failure(ended)
	}
	if assessed != nil && problem.Refusal(err) != nil && s.cameToNothing(ctx, intent) {
		s.Risk.Forget(ctx, assessed)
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

// startProcessing hands a EUR intent to the worker. That spans two services, so the key is kept here,
// and the answer is read from the intent: a retry finds it as the lost attempt left it.
func (s *Service) startProcessing(ctx context.Context, call auth.Call, intent ledgerapi.Intent) (idempotency.Reply, error) {
	key := call.Request(nil)
	if intent.Status == ledgerapi.IntentPINVerified {
		if reply, err := s.Keys.Bind(ctx, key); err != nil || reply.Status != 0 {
			return reply, err
		}
	}
	var refusal *problem.Problem
	return s.Keys.DoAfter(ctx, key, func() (err error) {
		if intent.Status == ledgerapi.IntentPINVerified {
			err = s.pay(ctx, call, key, intent)
			if refusal = problem.Refusal(err); err != nil && refusal == nil {
				return err
			}
			if intent, err = s.Ledger.Intent(ctx, intent.ID); err != nil {
				return problem.Unknown()
			}
		}
		switch {
		case intent.Status == ledgerapi.IntentProcessing, intent.Status == ledgerapi.IntentSucceeded, intent.Status == ledgerapi.IntentFailed:
			return nil
		case refusal != nil:
			return refusal
		}
		return illegal(intent, "confirm")
	}, func(*gorm.DB) (idempotency.Reply, error) {
		if intent.Status != ledgerapi.IntentFailed {
			return answer(intent, nil)
		}
		if refusal == nil || refusal.Code != intent.FailureCode {
			refusal = failure(intent)
		}
		return idempotency.Refuse(refusal), nil
	})
}

func (s *Service) pay(ctx context.Context, call auth.Call, key idempotency.Request, intent ledgerapi.Intent) error {
	if s.Worker == nil {
		return users.NoEUR()
	}
	_, step, err := s.assess(ctx, call, key, intent)
	if err != nil {
		return err
	}
	if step.To == ledgerapi.IntentFailed {
		_, err = s.Ledger.Transition(ctx, call.Unkeyed(), intent.ID, step)
		return err
	}
	_, err = s.Worker.PayIntent(ctx, call.Unkeyed(), p2papi.IntentPaymentRequest{IntentID: intent.ID, Limits: step.Limits})
	return err
}
