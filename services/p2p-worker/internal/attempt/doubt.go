package attempt

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/lemonway"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// doubt notes that a send may have moved the money, and waits for that to become visible.
func (p *Player) doubt(r *Result, why string) {
	sends := 1
	if r.P2P.Doubt != nil {
		sends += r.P2P.Doubt.Sends
	}
	r.P2P.Doubt, r.Error, r.Wait = &p2papi.Doubt{Sends: sends}, why, max(p.Window, p.Delay(sends))
}

// search looks for a P2P in doubt, and reports whether it should be sent again.
func (p *Player) search(ctx context.Context, job Job, r *Result) (resend bool) {
	doubt, started := r.P2P.Doubt, time.Now()
	undecided := func(why string, needsOperator bool) {
		doubt.Searches++
		r.Error, r.Wait, r.NeedsOperator = why, p.Delay(doubt.Searches), needsOperator || doubt.Searches >= p.Patience
	}
	found, err := p.provider.Search(ctx, job.Reference)
	if err != nil {
		failure := lemonway.FailureOf(err)
		p.record(ctx, "search", failure.Outcome, started)
		r.Misconfigured = failure.Outcome == lemonway.Misconfigured
		undecided("search by reference: "+failure.Text, doubt.Sends >= p.Patience && !doubt.ResendApproved)
		return false
	}
	p.record(ctx, "search", lemonway.Succeeded, started)

	paid := payment(found, job.order())
	open := slices.IndexFunc(found, func(t lemonway.Transaction) bool { return t.Status != lemonway.StatusFailed })
	switch {
	case paid != 0:
		succeed(&r.P2P, paid)
	case open >= 0 && found[open].Fulfils(job.order()):
		undecided(describe(found[open]), false)
	case open >= 0:
		undecided(fmt.Sprintf("Lemonway has P2P %d under this reference, on other terms", found[open].ID), true)
	case doubt.Refusal != "" || len(found) > 0:
		r.Error = "Lemonway refused it, and shows no payment under this reference"
		fail(&r.P2P, cmp.Or(doubt.Refusal, p2papi.ErrorRefused))
	case doubt.ResendApproved || !p.ManualResend && doubt.Sends < p.Patience:
		return true
	default:
		undecided("Lemonway shows nothing under this reference; sending it again needs an operator", true)
	}
	return false
}

// payment returns the id of the P2P that paid the order, or 0.
func payment(found []lemonway.Transaction, order lemonway.Order) int64 {
	for _, transaction := range found {
		if transaction.Status == lemonway.StatusPaid && transaction.Fulfils(order) {
			return transaction.ID
		}
	}
	return 0
}

// Witness is what Lemonway shows under a reference when an operator resolves it.
type Witness []lemonway.Transaction

// Witness searches for a reference. An operator can overrule a Lemonway that does not answer, so a failure shows nothing.
func (p *Player) Witness(ctx context.Context, reference string) Witness {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	found, _ := p.provider.Search(ctx, reference)
	return found
}

// Decide applies an operator's decision to a P2P in doubt, unless Lemonway contradicts it.
func Decide(p2p *p2papi.P2P, decision p2papi.ResolveRequest, witness Witness) error {
	paid := payment(witness, Job{P2P: *p2p}.order())
	switch {
	case decision.Outcome == p2papi.ActionDismissed:
		return problem.Invalid("outcome", "must be succeeded or failed, since the money may have moved")
	case decision.Outcome == p2papi.ActionRetried:
		p2p.Doubt.ResendApproved, p2p.Doubt.Searches = true, 0
	case decision.Outcome == p2papi.ActionSucceeded && decision.LemonwayP2PID == 0:
		return problem.Invalid("lemonwayP2PId", "is required when the outcome is succeeded")
	case paid != 0 && (decision.Outcome == p2papi.ActionFailed || decision.LemonwayP2PID != paid):
		return problem.New(http.StatusConflict, p2papi.CodeIllegalTransition, "Lemonway shows this as paid, by P2P %d.", paid)
	case paid == 0 && slices.ContainsFunc(witness, func(t lemonway.Transaction) bool {
		return t.Status != lemonway.StatusPaid && t.Status != lemonway.StatusFailed
	}):
		return problem.New(http.StatusConflict, p2papi.CodeIllegalTransition,
			"Lemonway has not finished this P2P, so it may still pay or fail. Ask Lemonway to end it; it then settles by itself.")
	case decision.Outcome == p2papi.ActionSucceeded:
		succeed(p2p, decision.LemonwayP2PID)
	default:
		fail(p2p, cmp.Or(p2p.Doubt.Refusal, p2papi.ErrorRefused))
	}
	return nil
}

// InProgress refuses an operator's decision while a call is under way.
func InProgress() error {
	return problem.New(http.StatusConflict, p2papi.CodeAttemptInProgress, "Lemonway is being asked about it right now. Try again shortly.")
}
