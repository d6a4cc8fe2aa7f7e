package books

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/metadata"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Hold is a hold's row.
type Hold struct {
	ledgerapi.Hold
	// Fingerprint is zero for a hold that was released before it was placed.
	Fingerprint idempotency.Fingerprint
	Counted     []Counted
}

// PlaceHold freezes money.
type PlaceHold struct {
	plain
	ledgerapi.HoldRequest
	fingerprint idempotency.Fingerprint
}

// NewPlaceHold returns the command for a request.
func NewPlaceHold(request ledgerapi.HoldRequest) PlaceHold {
	// Limits and notes are left out: they may change between two tries, and move no money.
	terms := request
	terms.Limits, terms.Note = nil, ledgerapi.Note{}
	return PlaceHold{HoldRequest: request, fingerprint: idempotency.FingerprintOf("", "", terms)}
}

// Check implements Command.
func (c PlaceHold) Check() *problem.Problem {
	var total money.Amount
	for i, share := range c.To {
		if slices.Contains(c.From, share.AccountID) {
			return problem.Invalid(toField(i), "is also in from")
		}
		total += share.Amount
	}
	switch {
	case len(c.To) > 0 && total != c.Amount:
		return problem.Invalid("to", "must sum to amount")
	case !c.IntentID.IsZero() && !c.ReversesID.IsZero():
		return problem.Invalid("reversesId", "cannot go with intentId")
	case reserved(c.Type) && c.ReversesID.IsZero():
		return problem.Invalid("type", "%s has a route of its own", c.Type)
	}
	return cmp.Or(checkDistinct("from", c.From), checkLimits(c.Limits))
}

func toField(i int) string { return fmt.Sprintf("to[%d].accountId", i) }

// Want implements Command.
func (c PlaceHold) Want(b *Books) {
	b.Holds.Want(c.ID)
	b.Intents.Want(c.IntentID)
	b.wantOriginal(c.ReversesID)
	b.wantLimits(c.Limits)
	for _, account := range c.From {
		b.Accounts.Want(account)
	}
	for _, share := range c.To {
		b.Accounts.Want(share.AccountID)
	}
}

// Apply implements Command.
func (c PlaceHold) Apply(b *Books, by Requester) (int, any, *problem.Problem) {
	hold, refusal := c.place(b, by)
	return http.StatusCreated, hold, refusal
}

func (c PlaceHold) place(b *Books, by Requester) (*ledgerapi.Hold, *problem.Problem) {
	if earlier := b.Holds.get(c.ID); earlier != nil {
		return c.repeat(earlier)
	}
	hold := Hold{Fingerprint: c.fingerprint, Hold: ledgerapi.Hold{
		ID: c.ID, Status: ledgerapi.HoldOpen, Type: cmp.Or(c.Type, ledgerapi.TypeTransfer), Currency: c.Currency, Amount: c.Amount,
		Note: c.Note, IntentID: c.IntentID, ReversesID: c.ReversesID, CreatedBy: by.Actor, CreatedAt: b.Head.Now, UpdatedAt: b.Head.Now,
	}}
	refusal := c.plan(b, &hold.Hold, by)
	if refusal == nil {
		refusal = b.atomically(func() *problem.Problem { return c.freeze(b, &hold) })
	}
	if refusal != nil && (refusal.Code == problem.InvalidRequest || refusal.Code == problem.NotFound) {
		return nil, refusal
	}

	if refusal != nil {
		hold.Status, hold.Refusal, hold.Legs = ledgerapi.HoldRefused, refusal, nil
		*b.Holds.edit(b, c.ID) = hold
		b.record(ledgerapi.EventHoldRefused, c.ID, by, string(refusal.Code))
		if !c.IntentID.IsZero() && refusal.IsVerdict() {
			b.fail(c.IntentID, refusal.Code, by, nil)
		}
		return nil, refusal
	}
	*b.Holds.edit(b, c.ID) = hold
	b.record(ledgerapi.EventHoldPlaced, c.ID, by, "")
	if !c.IntentID.IsZero() {
		b.move(c.IntentID, ledgerapi.IntentProcessing, by, metadata.Object(nil).With("holdId", c.ID.String())).HoldID = c.ID
	}
	if !c.ReversesID.IsZero() {
		b.Originals.edit(b, c.ReversesID).Reversed = true
	}
	return &hold.Hold, nil
}

func (c PlaceHold) repeat(earlier *Hold) (*ledgerapi.Hold, *problem.Problem) {
	switch {
	case earlier.Fingerprint.IsZero():
		return nil, conflict(ledgerapi.CodeHoldReleased, "This hold was released before it was placed.")
	case earlier.Fingerprint != c.fingerprint:
		return nil, conflict(ledgerapi.CodeHoldIDReused, "This id belongs to a different hold. Use a new id.")
	case earlier.Refusal != nil:
		return nil, earlier.Refusal
	}
	return new(earlier.Hold), nil
}

// plan works out the hold's legs, and takes the terms of its intent or its original.
func (c PlaceHold) plan(b *Books, hold *ledgerapi.Hold, by Requester) *problem.Problem {
	if refusal := b.expectAll("from", c.From, c.Currency); refusal != nil {
		return refusal
	}
	for i, share := range c.To {
		if refusal := b.expect(toField(i), share.AccountID, c.Currency); refusal != nil {
			return refusal
		}
	}
	if !c.ReversesID.IsZero() {
		return c.planReversal(b, hold)
	}
	hold.Legs = pair(b.draw(c.From, c.Amount), c.To)
	if c.IntentID.IsZero() {
		return nil
	}

	intent, refusal := b.permit(c.IntentID, ledgerapi.IntentProcessing, by)
	if refusal != nil {
		return refusal
	}
	if !slices.Equal(hold.Legs, []ledgerapi.Leg{{From: intent.PayerAccountID, To: intent.PayeeAccountID, Amount: intent.Amount}}) {
		return problem.Invalid("intentId", "from, to and amount must be the intent's")
	}
	hold.Type, hold.Note = intent.Type, intent.Note
	return nil
}

func (c PlaceHold) planReversal(b *Books, hold *ledgerapi.Hold) *problem.Problem {
	legs, refusal := b.mirror(c.ReversesID)
	if refusal != nil {
		return refusal
	}
	mirrors := c.Currency.Backed() && b.Originals.get(c.ReversesID).Amount == c.Amount
	for _, l := range legs {
		hold.Legs = append(hold.Legs, l.Leg)
		mirrors = mirrors && slices.Contains(c.From, l.From) &&
			slices.ContainsFunc(c.To, func(share ledgerapi.Share) bool { return share.AccountID == l.To })
	}
	if !mirrors {
		return problem.Invalid("reversesId", "must be a transaction in EUR, mirrored by from, to and amount")
	}
	hold.Type = ledgerapi.TypeReversal
	return nil
}

func (c PlaceHold) freeze(b *Books, hold *Hold) (refusal *problem.Problem) {
	as := hold.Type
	if len(c.To) == 0 {
		as = ledgerapi.TypeAdjustment // funds can be frozen on an account that is blocked too
	}
	for _, l := range hold.Legs {
		if refusal := b.reserve(l, as); refusal != nil {
			return refusal
		}
	}
	hold.Counted, refusal = b.count(c.Limits, c.Amount)
	return refusal
}

// pair matches sources with destinations, both in order. They have the same sum, or there is no destination.
func pair(from, to []ledgerapi.Share) (legs []ledgerapi.Leg) {
	to = slices.Clone(to)
	for _, source := range from {
		if len(to) == 0 {
			legs = append(legs, ledgerapi.Leg{From: source.AccountID, Amount: source.Amount})
			continue
		}
		for source.Amount > 0 {
			part := min(source.Amount, to[0].Amount)
			legs = append(legs, ledgerapi.Leg{From: source.AccountID, To: to[0].AccountID, Amount: part})
			source.Amount -= part
			if to[0].Amount -= part; to[0].Amount == 0 {
				to = to[1:]
			}
		}
	}
	return legs
}
