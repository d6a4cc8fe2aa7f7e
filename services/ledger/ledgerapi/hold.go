package ledgerapi

import (
	"time"

	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// HoldStatus is where a hold stands.
type HoldStatus string

// Only an open hold changes. Holds never expire.
const (
	HoldOpen     HoldStatus = "open"
	HoldCaptured HoldStatus = "captured"
	HoldReleased HoldStatus = "released"
	HoldRefused  HoldStatus = "refused"
)

// HoldRequest freezes money. Everything is checked now, so that capture cannot be refused.
// The id is unique for ever: the same request sent again gets the hold as it now stands,
// or the same refusal.
type HoldRequest struct {
	ID       HoldID          `json:"id"`
	Type     TransactionType `json:"type,omitempty" doc:"Of the transaction that capture makes; TRANSFER if absent. An intent or a reversal sets its own"`
	Currency money.Currency  `json:"currency"`
	Amount   money.Amount    `json:"amount"`
	From     []AccountID     `json:"from" minItems:"1" maxItems:"8" doc:"Each is emptied before the next is drawn on"`
	To       []Share         `json:"to,omitempty" maxItems:"8" doc:"Sums to the amount. With none, the hold only freezes, and cannot be captured"`
	Note
	Limits []Limit `json:"limits,omitempty" maxItems:"16"`
	// The hold's actor must be the intent's initiator. The intent becomes PROCESSING,
	// or FAILED if the hold is refused; capture or release then ends it.
	IntentID   IntentID      `json:"intentId,omitzero" doc:"The PIN_VERIFIED EUR intent that this pays, on the same terms"`
	ReversesID TransactionID `json:"reversesId,omitzero" doc:"The EUR transaction that this undoes, at most once; from, to and amount must mirror it"`
}

// Leg is money going from one account to another.
type Leg struct {
	From   AccountID    `json:"from"`
	To     AccountID    `json:"to,omitzero"`
	Amount money.Amount `json:"amount"`
}

// Hold is money frozen until it is captured or released. One that was released
// before it was placed has only an id, a status and times.
type Hold struct {
	ID       HoldID          `json:"id"`
	Status   HoldStatus      `json:"status" enum:"open,captured,released,refused"`
	Type     TransactionType `json:"type,omitempty"`
	Currency money.Currency  `json:"currency,omitempty"`
	Amount   money.Amount    `json:"amount,omitzero"`
	Legs     []Leg           `json:"legs,omitempty" gorm:"serializer:json"`
	Note
	IntentID      IntentID         `json:"intentId,omitzero"`
	ReversesID    TransactionID    `json:"reversesId,omitzero"`
	TransactionID TransactionID    `json:"transactionId,omitzero"`
	Reference     string           `json:"reference,omitempty" gorm:"column:reference_id" doc:"Its transaction's"`
	Refusal       *problem.Problem `json:"refusal,omitempty" gorm:"serializer:json"`
	CreatedBy     httpapi.Actor    `json:"createdBy"`
	CreatedAt     time.Time        `json:"createdAt"`
	UpdatedAt     time.Time        `json:"updatedAt"`
}

// ReleaseRequest gives a hold's money back. Releasing again, or releasing a refused
// hold, changes nothing. Releasing an unknown id bars it from being placed.
type ReleaseRequest struct {
	FailureCode problem.Code `json:"failureCode,omitempty" maxLength:"64" doc:"Why, for the hold's intent"`
}

// HoldBatchRequest places, then captures, then releases holds, each on its own.
type HoldBatchRequest struct {
	Place   []HoldPlacement `json:"place,omitempty" maxItems:"10000"`
	Capture []HoldID        `json:"capture,omitempty" maxItems:"10000"`
	Release []HoldRelease   `json:"release,omitempty" maxItems:"10000"`
}

// HoldPlacement is one hold to place in a batch.
type HoldPlacement struct {
	HoldRequest
	Actor httpapi.Actor `json:"actor,omitempty" maxLength:"255" doc:"The batch's actor if absent"`
}

// HoldRelease is one hold to release in a batch.
type HoldRelease struct {
	ID HoldID `json:"id"`
	ReleaseRequest
}

// HoldBatchReply has one result for each item, in order.
type HoldBatchReply struct {
	Place   []HoldResult `json:"place"`
	Capture []HoldResult `json:"capture"`
	Release []HoldResult `json:"release"`
}

// HoldResult has either the hold or a refusal.
type HoldResult struct {
	Hold    *Hold            `json:"hold,omitempty"`
	Refusal *problem.Problem `json:"refusal,omitempty"`
}
