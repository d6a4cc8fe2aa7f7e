package ledgerapi

import (
	"net/netip"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/metadata"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// IntentStatus is where an intent stands.
type IntentStatus string

// An intent goes CREATED, then OTP_SENT and OTP_VERIFIED if it requires an OTP, then
// PIN_VERIFIED and SUCCEEDED. In EUR a hold takes it through PROCESSING first.
const (
	IntentCreated     IntentStatus = "CREATED"
	IntentOTPSent     IntentStatus = "OTP_SENT"
	IntentOTPVerified IntentStatus = "OTP_VERIFIED"
	IntentPINVerified IntentStatus = "PIN_VERIFIED"
	IntentProcessing  IntentStatus = "PROCESSING"
	IntentSucceeded   IntentStatus = "SUCCEEDED"
	IntentFailed      IntentStatus = "FAILED"
	IntentExpired     IntentStatus = "EXPIRED"
	IntentCanceled    IntentStatus = "CANCELED"
)

// Schema describes the type to OpenAPI and to request validation.
func (IntentStatus) Schema(huma.Registry) *huma.Schema {
	return httpapi.Enum(IntentCreated, IntentOTPSent, IntentOTPVerified, IntentPINVerified,
		IntentProcessing, IntentSucceeded, IntentFailed, IntentExpired, IntentCanceled)
}

// Pending reports whether the intent still waits for its initiator, and so can expire or be cancelled.
func (s IntentStatus) Pending() bool {
	return s == IntentCreated || s == IntentOTPSent || s == IntentOTPVerified || s == IntentPINVerified
}

// IntentTerms are frozen when an intent is created.
type IntentTerms struct {
	Type TransactionType `json:"type" enum:"P2P,CASH_IN,CASH_OUT"`
	Payment
	Note
	RequiresOTP bool   `json:"requiresOtp,omitzero" gorm:"column:requires_otp" doc:"A cash-out needs this or a qrToken"`
	QRToken     string `json:"qrToken,omitempty" maxLength:"255" gorm:"column:qr_token" doc:"Identifies the payer's one-time consent. It locks one intent at a time, and is spent when that intent succeeds"`
}

// IntentRequest creates an intent, whose initiator is the request's actor.
type IntentRequest struct {
	IdempotencyKey idempotency.Key `json:"idempotencyKey"`
	IntentTerms
	LifetimeSeconds int `json:"lifetimeSeconds,omitzero" minimum:"1" maximum:"86400" doc:"The ledger's setting if absent"`
}

// Intent is a payment that someone means to make.
type Intent struct {
	ID             IntentID        `json:"id"`
	Status         IntentStatus    `json:"status"`
	Initiator      httpapi.Actor   `json:"initiator"`
	IdempotencyKey idempotency.Key `json:"idempotencyKey"`
	IntentTerms
	TransactionID TransactionID `json:"transactionId,omitzero"`
	Reference     string        `json:"reference,omitempty" gorm:"column:reference_id" doc:"Its transaction's"`
	HoldID        HoldID        `json:"holdId,omitzero"`
	FailureCode   problem.Code  `json:"failureCode,omitempty"`
	CreatedAt     time.Time     `json:"createdAt"`
	UpdatedAt     time.Time     `json:"updatedAt"`
	ExpiresAt     time.Time     `json:"expiresAt"`
}

// TransitionRequest moves an intent on. Only its initiator may; to any other actor it does not exist.
// SUCCEEDED makes the payment; if that is refused, the intent becomes FAILED and the refusal is the reply.
type TransitionRequest struct {
	To          IntentStatus    `json:"to" enum:"OTP_SENT,OTP_VERIFIED,PIN_VERIFIED,SUCCEEDED,FAILED,CANCELED"`
	FailureCode problem.Code    `json:"failureCode,omitempty" maxLength:"64" doc:"Required with FAILED"`
	Limits      []Limit         `json:"limits,omitempty" maxItems:"16" doc:"Checked with SUCCEEDED"`
	Metadata    metadata.Object `json:"metadata,omitzero" doc:"Kept with the event"`
}

// IntentEventName is what happened to an intent.
type IntentEventName string

// IntentEventNames names the event that leads to each status.
var IntentEventNames = map[IntentStatus]IntentEventName{
	IntentCreated:     "intent_created",
	IntentOTPSent:     "otp_sent",
	IntentOTPVerified: "otp_ok",
	IntentPINVerified: "pin_ok",
	IntentProcessing:  "funds_held",
	IntentSucceeded:   "transaction_completed",
	IntentFailed:      "transaction_failed",
	IntentExpired:     "intent_expired",
	IntentCanceled:    "intent_canceled",
}

// IntentEvent records one transition.
type IntentEvent struct {
	Seq        int64           `json:"seq"`
	IntentID   IntentID        `json:"intentId"`
	FromStatus IntentStatus    `json:"fromStatus,omitempty"`
	ToStatus   IntentStatus    `json:"toStatus"`
	Event      IntentEventName `json:"event"`
	Actor      httpapi.Actor   `json:"actor"`
	IP         netip.Addr      `json:"ipAddress,omitzero"`
	UserAgent  string          `json:"userAgent,omitempty"`
	Metadata   metadata.Object `json:"metadata,omitzero"`
	CreatedAt  time.Time       `json:"createdAt"`
}
