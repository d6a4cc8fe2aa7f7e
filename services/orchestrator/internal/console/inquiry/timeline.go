package inquiry

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Step is one thing that happened to a payment.
type Step struct {
	At time.Time
	// Event names it, under "step." in the catalogues.
	Event   string
	Failed  bool
	Actor   httpapi.Actor
	Address netip.Addr
	// Code is why it failed, and Detail is someone else's own words.
	Code   problem.Code
	Detail string
	Pairs  []Pair
	// Related is the id of another payment.
	Related string
}

// Pair is a debit and its credit.
type Pair struct{ Debit, Credit ledgerapi.Entry }

// Timeline puts a payment's steps in order.
func (d *Desk) Timeline(ctx context.Context, p Payment) ([]Step, error) {
	// Steps that were committed together stay in the order in which they are added here.
	steps := slices.Concat(holdSteps(p.Hold), transferSteps(p.Transfer))
	if t := p.Transaction; t != nil {
		posted := Step{At: t.CompletedAt, Event: "posted", Actor: t.CreatedBy}
		for i := 1; i < len(t.Entries); i += 2 {
			posted.Pairs = append(posted.Pairs, Pair{t.Entries[i-1], t.Entries[i]})
		}
		if steps = append(steps, posted); !t.ReversedBy.IsZero() {
			reversal, err := d.Ledger.Transaction(ctx, t.ReversedBy)
			if err != nil {
				return nil, err
			}
			steps = append(steps, Step{At: reversal.CompletedAt, Event: "reversed", Actor: reversal.CreatedBy, Detail: reversal.Reference, Related: reversal.ID.String()})
		}
	}
	if p.Intent != nil {
		events, err := d.Ledger.IntentEvents(ctx, p.Intent.ID)
		if err != nil {
			return nil, err
		}
		for _, event := range events {
			step := Step{At: event.CreatedAt, Event: string(event.Event), Actor: event.Actor, Address: event.IP}
			if event.ToStatus == ledgerapi.IntentFailed {
				step.Failed, step.Code = true, p.Intent.FailureCode
			}
			steps = append(steps, step)
		}
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return a.At.Compare(b.At) })
	return steps, nil
}

func holdSteps(hold *ledgerapi.Hold) []Step {
	if hold == nil {
		return nil
	}
	if hold.Refusal != nil {
		return []Step{{At: hold.CreatedAt, Event: "hold_refused", Actor: hold.CreatedBy, Failed: true, Code: hold.Refusal.Code}}
	}
	var steps []Step
	if hold.Amount > 0 {
		steps = append(steps, Step{At: hold.CreatedAt, Event: "hold_placed", Actor: hold.CreatedBy})
	}
	if hold.Status != ledgerapi.HoldOpen {
		steps = append(steps, Step{At: hold.UpdatedAt, Event: "hold_" + string(hold.Status)})
	}
	return steps
}

func transferSteps(transfer *p2papi.WalletTransaction) []Step {
	if transfer == nil {
		return nil
	}
	steps := []Step{{At: transfer.CreatedAt, Event: "queued", Actor: transfer.CreatedBy}}
	if p2p := transfer.LemonwayP2P; p2p != nil {
		last := transfer.CreatedAt
		for _, attempt := range p2p.Attempts {
			last = attempt.AttemptedAt
			steps = append(steps, Step{At: last, Event: "attempt", Failed: attempt.RawError != "", Detail: attempt.RawError})
		}
		switch played := cmp.Or(transfer.PlayedAt, last); p2p.Status {
		case p2papi.P2PSucceeded:
			steps = append(steps, Step{At: played, Event: "lemonway_paid", Detail: fmt.Sprint("P2P ", p2p.LemonwayP2PID)})
		case p2papi.P2PFailed:
			steps = append(steps, Step{At: played, Event: "lemonway_refused", Failed: true, Code: problem.Code(p2p.BusinessErrorType)})
		case p2papi.P2PPending:
		}
	}
	for _, done := range transfer.Interventions {
		step := Step{At: done.At, Event: "operator_" + string(done.Action), Actor: done.Actor, Detail: done.Reason}
		if !done.SuccessorID.IsZero() {
			step.Related = done.SuccessorID.String()
		}
		steps = append(steps, step)
	}
	return steps
}
