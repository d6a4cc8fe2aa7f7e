package orchestratorapi

import (
	"context"
	"net/url"
	"strconv"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
)

// Resolve finds a client by phone number or QR code.
func (c *Client) Resolve(ctx context.Context, request ResolveRequest) (Recipient, error) {
	return Post[Recipient](ctx, c, "/v1/recipients/resolve", "", request)
}

// Quote tells what a payment would cost, or why it would be refused.
func (c *Client) Quote(ctx context.Context, request QuoteRequest) (Quote, error) {
	return Get[Quote](ctx, c, "/v1/quote", url.Values{
		"type": {string(request.Type)}, "counterpartyId": {request.CounterpartyID.String()},
		"currency": {string(request.Currency)}, "amount": {strconv.FormatInt(int64(request.Amount), 10)},
	})
}

// CreateIntent starts a payment. Its key is in the request.
func (c *Client) CreateIntent(ctx context.Context, request IntentRequest) (Intent, error) {
	return Post[Intent](ctx, c, "/v1/intents", "", request)
}

// SendOTP sends the customer of a cash-out their code.
func (c *Client) SendOTP(ctx context.Context, key idempotency.Key, intent ledgerapi.IntentID) (Intent, error) {
	return Post[Intent](ctx, c, "/v1/intents/"+intent.String()+"/send-otp", key, nil)
}

// VerifyOTP presents the customer's code.
func (c *Client) VerifyOTP(ctx context.Context, key idempotency.Key, intent ledgerapi.IntentID, code string) (Intent, error) {
	return Post[Intent](ctx, c, "/v1/intents/"+intent.String()+"/verify-otp", key, OTP{Code: code})
}

// VerifyPIN presents the initiator's PIN.
func (c *Client) VerifyPIN(ctx context.Context, key idempotency.Key, intent ledgerapi.IntentID, pin PIN) (Intent, error) {
	return Post[Intent](ctx, c, "/v1/intents/"+intent.String()+"/verify-pin", key, PINRequest{PIN: pin})
}

// Confirm makes the payment. In EUR, the intent is then PROCESSING until the provider answers.
func (c *Client) Confirm(ctx context.Context, key idempotency.Key, intent ledgerapi.IntentID) (Intent, error) {
	return Post[Intent](ctx, c, "/v1/intents/"+intent.String()+"/confirm", key, nil)
}

// Cancel ends an intent that is not yet confirmed.
func (c *Client) Cancel(ctx context.Context, key idempotency.Key, intent ledgerapi.IntentID) (Intent, error) {
	return Post[Intent](ctx, c, "/v1/intents/"+intent.String()+"/cancel", key, nil)
}

// Pay creates an intent, verifies the PIN and confirms. Called again with the same
// request, it takes up where it stopped.
func (c *Client) Pay(ctx context.Context, request IntentRequest, pin PIN) (Intent, error) {
	intent, err := c.CreateIntent(ctx, request)
	if err != nil {
		return intent, err
	}
	stepKey := idempotency.Key(intent.ID.String())
	if _, err := c.VerifyPIN(ctx, stepKey+"/verify-pin", intent.ID, pin); err != nil {
		return intent, err
	}
	confirmed, err := c.Confirm(ctx, stepKey+"/confirm", intent.ID)
	if err != nil {
		return intent, err
	}
	return confirmed, nil
}

// Intent reads an intent.
func (c *Client) Intent(ctx context.Context, intent ledgerapi.IntentID) (Intent, error) {
	return Get[Intent](ctx, c, "/v1/intents/"+intent.String(), nil)
}

// IntentsByKey finds the intents created with a key: the caller's one, or anyone's for an operator.
func (c *Client) IntentsByKey(ctx context.Context, key idempotency.Key) (httpapi.Page[Intent], error) {
	return Get[httpapi.Page[Intent]](ctx, c, "/v1/intents", url.Values{"idempotencyKey": {string(key)}})
}

// IntentEvents lists an intent's transitions in order.
func (c *Client) IntentEvents(ctx context.Context, intent ledgerapi.IntentID) (httpapi.Page[ledgerapi.IntentEvent], error) {
	return Get[httpapi.Page[ledgerapi.IntentEvent]](ctx, c, "/v1/intents/"+intent.String()+"/events", nil)
}

// ReceivingCode reads the QR code that identifies the caller.
func (c *Client) ReceivingCode(ctx context.Context) (QRCode, error) {
	return Get[QRCode](ctx, c, "/v1/me/qr-code", nil)
}

// CashOutCode makes a QR code that consents to one cash-out.
func (c *Client) CashOutCode(ctx context.Context, key idempotency.Key, request CashOutCodeRequest) (QRCode, error) {
	return Post[QRCode](ctx, c, "/v1/me/cash-out-codes", key, request)
}
