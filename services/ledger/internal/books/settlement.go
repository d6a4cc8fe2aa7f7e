package books

import (
	"cmp"
	"net/http"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// wantHold asks for all that ending a hold may change.
func (b *Books) wantHold(holdID ledgerapi.HoldID) {
	hold := b.Holds.Want(holdID)
	if hold == nil || hold.Status != ledgerapi.HoldOpen {
		return
	}
	b.Intents.Want(hold.IntentID)
	b.Originals.Want(hold.ReversesID)
	b.wantLegs(hold.principals())
	for _, counted := range hold.Counted {
		b.Usage.Want(counted.Counter)
	}
}

func (h *Hold) principals() (legs []leg) {
	for _, l := range h.Legs {
		legs = append(legs, leg{l, ledgerapi.PurposePrincipal})
	}
	return legs
}

// CaptureHold pays what a hold froze. Nothing about the accounts can refuse it,
// because the provider may have moved the money already.
type CaptureHold struct {
	plain
	ID ledgerapi.HoldID
}

// Want implements Command.
func (c CaptureHold) Want(b *Books) { b.wantHold(c.ID) }

// Apply implements Command.
func (c CaptureHold) Apply(b *Books, by Requester) (int, any, *problem.Problem) {
	hold, refusal := c.capture(b, by)
	return http.StatusOK, hold, refusal
}

func (c CaptureHold) capture(b *Books, by Requester) (*ledgerapi.Hold, *problem.Problem) {
	hold := b.Holds.get(c.ID)
	switch {
	case hold == nil:
		return nil, problem.Missing("hold")
	case hold.Status == ledgerapi.HoldCaptured:
		return new(hold.Hold), nil
	case hold.Status != ledgerapi.HoldOpen:
		return nil, conflict(ledgerapi.CodeIllegalTransition, "The hold was %s, so it cannot be captured.", hold.Status)
	case hold.Legs[0].To.IsZero():
		return nil, conflict(ledgerapi.CodeIllegalTransition, "The hold has no payee, so it can only be released.")
	}
	receipt := b.settle(ledgerapi.Transaction{
		Type: hold.Type, Currency: hold.Currency, Amount: hold.Amount, Note: hold.Note,
		IntentID: hold.IntentID, HoldID: hold.ID, ReversesID: hold.ReversesID, CreatedBy: hold.CreatedBy, InitiatedAt: hold.CreatedAt,
	}, hold.principals())
	hold = b.Holds.edit(b, c.ID)
	hold.Status, hold.TransactionID, hold.Reference, hold.UpdatedAt = ledgerapi.HoldCaptured, receipt.ID, receipt.Reference, b.Head.Now
	b.record(ledgerapi.EventHoldCaptured, c.ID, by, "")
	if !hold.IntentID.IsZero() {
		b.succeed(hold.IntentID, receipt, by, nil)
	}
	return new(hold.Hold), nil
}

// ReleaseHold gives back what a hold froze.
type ReleaseHold struct {
	plain
	ledgerapi.HoldRelease
}

// Want implements Command.
func (c ReleaseHold) Want(b *Books) { b.wantHold(c.ID) }

// Apply implements Command.
func (c ReleaseHold) Apply(b *Books, by Requester) (int, any, *problem.Problem) {
	hold, refusal := c.release(b, by)
	return http.StatusOK, hold, refusal
}

func (c ReleaseHold) release(b *Books, by Requester) (*ledgerapi.Hold, *problem.Problem) {
	known := b.Holds.get(c.ID)
	if known != nil && known.Status == ledgerapi.HoldCaptured {
		return nil, conflict(ledgerapi.CodeIllegalTransition, "The hold was captured, so it cannot be released. Reverse its transaction instead.")
	}
	if known != nil && known.Status != ledgerapi.HoldOpen {
		return new(known.Hold), nil
	}

	hold := b.Holds.edit(b, c.ID)
	if known == nil {
		hold.ID, hold.CreatedBy, hold.CreatedAt = c.ID, by.Actor, b.Head.Now
	}
	hold.Status, hold.UpdatedAt = ledgerapi.HoldReleased, b.Head.Now
	for _, l := range hold.Legs {
		b.unreserve(l)
	}
	b.uncount(hold.Counted, hold.Amount)
	b.record(ledgerapi.EventHoldReleased, c.ID, by, string(c.FailureCode))
	if !hold.IntentID.IsZero() {
		b.fail(hold.IntentID, cmp.Or(c.FailureCode, ledgerapi.CodeHoldReleased), by, nil)
	}
	if !hold.ReversesID.IsZero() {
		b.Originals.edit(b, hold.ReversesID).Reversed = false
	}
	return new(hold.Hold), nil
}
