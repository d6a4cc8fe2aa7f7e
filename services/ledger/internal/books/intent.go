package books

import (
	"cmp"
	"net/http"
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Intent is an intent's row.
type Intent struct {
	ledgerapi.Intent
	Fingerprint idempotency.Fingerprint
}

// CreateIntent freezes the terms of a payment.
type CreateIntent struct {
	plain
	Key      CallerKey
	Terms    ledgerapi.IntentTerms
	Lifetime time.Duration
}

// Check implements Command.
func (c CreateIntent) Check() *problem.Problem {
	if c.Terms.Type == ledgerapi.TypeCashOut && !c.Terms.RequiresOTP && c.Terms.QRToken == "" {
		return problem.Invalid("requiresOtp", "a cash-out needs the customer's consent: an OTP, or a qrToken")
	}
	return checkPayment(c.Terms.Payment)
}

// Want implements Command.
func (c CreateIntent) Want(b *Books) {
	b.wantLegs(legsOf(c.Terms.Payment))
	for _, found := range []*ledgerapi.IntentID{b.IntentKeys.Want(c.Key), b.QRTokens.Want(c.Terms.QRToken)} {
		if found != nil {
			b.Intents.Want(*found)
		}
	}
}

// Apply implements Command.
func (c CreateIntent) Apply(b *Books, by Requester) (int, any, *problem.Problem) {
	// The stored reply has expired by now, but the key still belongs to its intent.
	if earlier := b.IntentKeys.get(c.Key); earlier != nil {
		intent := b.Intents.get(*earlier)
		if intent.Fingerprint != by.Fingerprint {
			return 0, nil, idempotency.Reused()
		}
		return http.StatusCreated, intent.Intent, nil
	}
	if refusal := b.expectPayment(c.Terms.Payment); refusal != nil {
		return 0, nil, refusal
	}
	if refusal := cmp.Or(b.admit(c.Terms.PayerAccountID, c.Terms.Type), b.admit(c.Terms.PayeeAccountID, c.Terms.Type)); refusal != nil {
		return 0, nil, refusal
	}
	if refusal := b.freeQRCode(c.Terms.QRToken); refusal != nil {
		return 0, nil, refusal
	}

	intentID := id.New[ledgerapi.IntentID]()
	intent := b.Intents.edit(b, intentID)
	*intent = Intent{ledgerapi.Intent{
		ID: intentID, Initiator: c.Key.Caller, IdempotencyKey: c.Key.Key, IntentTerms: c.Terms,
		CreatedAt: b.Head.Now, ExpiresAt: b.Head.Now.Add(c.Lifetime).Truncate(time.Microsecond),
	}, by.Fingerprint}
	b.move(intentID, ledgerapi.IntentCreated, by, nil)
	*b.IntentKeys.edit(b, c.Key) = intentID
	if c.Terms.QRToken != "" {
		*b.QRTokens.edit(b, c.Terms.QRToken) = intentID
	}
	return http.StatusCreated, intent.Intent, nil
}

// freeQRCode refuses a code that another intent has spent or still holds.
func (b *Books) freeQRCode(token string) *problem.Problem {
	holder := b.QRTokens.get(token)
	if holder == nil {
		return nil
	}
	b.expireIfDue(*holder)
	switch status := b.Intents.get(*holder).Status; {
	case status == ledgerapi.IntentSucceeded:
		return conflict(ledgerapi.CodeQRCodeSpent, "This QR code has been used. Ask for a new one.")
	case status.Pending() || status == ledgerapi.IntentProcessing:
		return conflict(ledgerapi.CodeQRCodeLocked, "This QR code is in use by another payment. Finish or cancel that one first.")
	}
	return nil
}

// Expire ends the intents, among those named, whose deadline has passed.
type Expire struct {
	plain
	Intents []ledgerapi.IntentID
}

// Weight implements Command.
func (c Expire) Weight() int { return len(c.Intents) }

// Want implements Command.
func (c Expire) Want(b *Books) {
	for _, intent := range c.Intents {
		b.Intents.Want(intent)
	}
}

// Apply implements Command.
func (c Expire) Apply(b *Books, _ Requester) (int, any, *problem.Problem) {
	for _, intent := range c.Intents {
		b.expireIfDue(intent)
	}
	return 0, nil, nil
}

func (b *Books) expireIfDue(intentID ledgerapi.IntentID) {
	if intent := b.Intents.get(intentID); intent.Status.Pending() && !intent.ExpiresAt.After(b.Head.Now) {
		b.move(intentID, ledgerapi.IntentExpired, system, nil)
	}
}
