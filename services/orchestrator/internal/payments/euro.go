package payments

import (
	"context"

	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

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
