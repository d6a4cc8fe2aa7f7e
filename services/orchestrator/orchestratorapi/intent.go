package orchestratorapi

import (
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

// ResolveRequest finds a client by exactly one of its fields.
type ResolveRequest struct {
	Phone   string `json:"phone,omitempty" maxLength:"40" doc:"As typed; read in the caller's country unless it begins with + or 00"`
	QRToken string `json:"qrToken,omitempty" maxLength:"255"`
}

// Recipient is as much as a stranger may know of a client.
type Recipient struct {
	ID         UserID `json:"id"`
	MaskedName string `json:"maskedName" example:"Hélène N."`
}

// QuoteRequest asks what a payment would cost.
type QuoteRequest struct {
	Type           rules.PaymentType `query:"type" required:"true"`
	CounterpartyID UserID            `query:"counterpartyId" required:"true"`
	Currency       money.Currency    `query:"currency" required:"true"`
	Amount         money.Amount      `query:"amount" required:"true"`
}

// Quote is what a payment costs its payer.
type Quote struct {
	Currency   money.Currency `json:"currency"`
	Amount     money.Amount   `json:"amount" doc:"What the payee gets"`
	Fee        money.Amount   `json:"fee" minimum:"0"`
	Total      money.Balance  `json:"total" doc:"What the payer pays: amount plus fee"`
	Commission money.Amount   `json:"commission,omitzero" doc:"What the agent and their organization earn"`
}

// IntentRequest starts a payment.
type IntentRequest struct {
	IdempotencyKey idempotency.Key   `json:"idempotencyKey,omitempty" doc:"Required, here or as X-Idempotency-Key"`
	Type           rules.PaymentType `json:"type"`
	CounterpartyID UserID            `json:"counterpartyId,omitzero" doc:"The resolved client: the recipient of a P2P, or an agent's customer"`
	QRToken        string            `json:"qrToken,omitempty" maxLength:"255" doc:"The client's QR code, in place of counterpartyId"`
	Currency       money.Currency    `json:"currency"`
	Amount         money.Amount      `json:"amount"`
	ledgerapi.Note
}

// Intent is a payment, from its creation to its end.
type Intent struct {
	ID             ledgerapi.IntentID     `json:"id"`
	Type           rules.PaymentType      `json:"type"`
	Status         ledgerapi.IntentStatus `json:"status"`
	Initiator      Subject                `json:"initiator"`
	IdempotencyKey idempotency.Key        `json:"idempotencyKey"`
	PayerAccountID ledgerapi.AccountID    `json:"payerAccountId"`
	PayeeAccountID ledgerapi.AccountID    `json:"payeeAccountId"`
	Quote
	ledgerapi.Note
	RequiresOTP   bool                    `json:"requiresOtp" doc:"Whether send-otp and verify-otp come before verify-pin"`
	TransactionID ledgerapi.TransactionID `json:"transactionId,omitzero"`
	Reference     string                  `json:"reference,omitempty"`
	FailureCode   problem.Code            `json:"failureCode,omitempty"`
	CreatedAt     time.Time               `json:"createdAt"`
	UpdatedAt     time.Time               `json:"updatedAt"`
	ExpiresAt     time.Time               `json:"expiresAt"`
}

// OTP is a one-time code that a customer gets by SMS.
type OTP struct {
	Code string `json:"otp" pattern:"^[0-9]{6}$" patternDescription:"6 digits"`
}

// QRCode is a token, and its picture.
type QRCode struct {
	Token     string    `json:"token"`
	PNG       []byte    `json:"png"`
	ExpiresAt time.Time `json:"expiresAt,omitzero" doc:"When a cash-out code stops waiving the OTP"`
}

// CashOutCodeRequest is a customer's consent to one cash-out.
type CashOutCodeRequest struct {
	Currency money.Currency `json:"currency"`
	Amount   money.Amount   `json:"amount"`
	PIN      PIN            `json:"pin"`
}
