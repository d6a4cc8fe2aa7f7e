// Package risk decides, just before confirmation, whether a payment may go ahead.
package risk

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/jackc/pgx/v5"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/deal"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/hook"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/throttle"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/postgres"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

var explanations = map[problem.Code]string{
	orchestratorapi.CodeVelocityExceeded: "You have made too many payments in a short time. Start again later.",
	orchestratorapi.CodeSplitDeposits:    "This client has had too many separate deposits here. Start again later, with one deposit.",
	orchestratorapi.CodeRoundTrip:        "This client has just made the opposite operation here. Start again later.",
	orchestratorapi.CodeRiskRefused:      "The payment was refused by a risk check. Contact support.",
}

// Refusal explains a verdict of Assess. It returns nil for any other code.
func Refusal(code problem.Code) *problem.Problem {
	if explanation, ok := explanations[code]; ok {
		return problem.New(http.StatusUnprocessableEntity, code, "%s", explanation)
	}
	return nil
}

// Engine runs the built-in rules, then the outside service if there is one.
type Engine struct {
	DB      *postgres.DB
	Rules   *rules.Rules
	Outside *hook.Hook
}

// Case is one intent under assessment. However often it is assessed, it counts once.
type Case struct {
	Call   auth.Call
	Intent ledgerapi.IntentID
	Deal   deal.Deal

	velocity throttle.Standing
}

// QueueVelocity counts the payment within the caller's round trip. It comes before Assess,
// and needs only the deal's type.
func (e *Engine) QueueVelocity(batch *pgx.Batch, c *Case) {
	throttle.Counter{Name: "payments", Subject: string(c.Call.Subject)}.
		QueueCount(batch, throttle.Event(c.Intent), velocity(e.Rules.Risk, c.Deal.Type).Window, &c.velocity)
}

func velocity(risk rules.Risk, paymentType rules.PaymentType) rules.Rate {
	if paymentType == rules.P2P {
		return risk.ClientVelocity
	}
	return risk.AgentVelocity
}

// Assess returns why the payment must fail, or "" if it may go ahead.
func (e *Engine) Assess(ctx context.Context, c *Case) (problem.Code, error) {
	if c.velocity.Rank > velocity(e.Rules.RiskFor(c.Deal.Initiator.Tier), c.Deal.Type).Max {
		return orchestratorapi.CodeVelocityExceeded, nil
	}
	if c.Deal.Type != rules.P2P {
		if verdict, err := e.farming(ctx, c); verdict != "" || err != nil {
			return verdict, err
		}
	}
	if e.Outside != nil {
		return e.askOutside(ctx, c)
	}
	return "", nil
}

// farming finds cash operations that are made for their commission.
func (e *Engine) farming(ctx context.Context, c *Case) (problem.Code, error) {
	risk, opposite := e.Rules.RiskFor(c.Deal.Client().Tier), rules.CashIn
	if c.Deal.Type == rules.CashIn {
		opposite = rules.CashOut
	}
	// The count is committed before the look, so of two opposite operations at once, at least one sees the other.
	var count, look pgx.Batch
	var standing throttle.Standing
	c.cashCounter(c.Deal.Type).QueueCount(&count, throttle.Event(c.Intent), risk.SplitDeposits.Window, &standing)
	if err := e.DB.Pool.SendBatch(ctx, &count).Close(); err != nil {
		return "", err
	}
	if c.Deal.Type == rules.CashIn && standing.Rank > risk.SplitDeposits.Max {
		return orchestratorapi.CodeSplitDeposits, nil
	}
	if risk.RoundTripWindow == 0 {
		return "", nil
	}
	var roundTrip bool
	c.cashCounter(opposite).QueueSeen(&look, risk.RoundTripWindow, &roundTrip)
	if err := e.DB.Pool.SendBatch(ctx, &look).Close(); err != nil || !roundTrip {
		return "", err
	}
	return orchestratorapi.CodeRoundTrip, nil
}

// cashCounter follows one client at one counter. An organization's agents count as one, since they share its commission.
func (c *Case) cashCounter(paymentType rules.PaymentType) throttle.Counter {
	counter := c.Deal.Initiator.ID.String()
	if organization := c.Deal.Initiator.OrganizationID; !organization.IsZero() {
		counter = organization.String()
	}
	return throttle.Counter{Name: string(paymentType), Subject: counter + " " + c.Deal.Counterparty.ID.String()}
}

// Forget takes back a cash operation that failed, so that it is not held against the next one.
func (e *Engine) Forget(ctx context.Context, c *Case) {
	if c.Deal.Type == rules.P2P {
		return
	}
	if err := c.cashCounter(c.Deal.Type).Uncount(ctx, e.DB, throttle.Event(c.Intent)); err != nil {
		slog.WarnContext(ctx, "a failed cash operation stays counted", "intent", c.Intent, "error", err)
	}
}
