package orchestratorapi

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// CodeTooManyEndpoints refuses one webhook endpoint too many.
const CodeTooManyEndpoints problem.Code = "too_many_endpoints"

type endpointKind struct{}

// EndpointID is the id of a webhook endpoint.
type EndpointID = id.Of[endpointKind]

// EndpointRequest registers a webhook endpoint.
type EndpointRequest struct {
	URL         string   `json:"url" maxLength:"2000"`
	EventTypes  []string `json:"eventTypes,omitempty" maxItems:"50" gorm:"serializer:json" doc:"Such as transaction.posted or intent.*; all if absent"`
	Description string   `json:"description,omitempty" maxLength:"500"`
}

// Endpoint is sent the events that follow its creation.
type Endpoint struct {
	ID EndpointID `json:"id"`
	EndpointRequest
	Paused    bool      `json:"paused" doc:"Its events wait until it is resumed"`
	CreatedBy Subject   `json:"createdBy"`
	CreatedAt time.Time `json:"createdAt"`
}

// EndpointSecret verifies an endpoint's signatures.
type EndpointSecret struct {
	Secret string `json:"secret" doc:"whsec_ and 32 bytes in base64"`
}

// WebhookEvent is the body of a webhook.
type WebhookEvent[Data any] struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      Data      `json:"data"`
}

// DeliveryStatus is where a delivery stands.
type DeliveryStatus string

// A pending delivery is tried until it is delivered or has used all its attempts.
const (
	DeliveryPending   DeliveryStatus = "pending"
	DeliveryDelivered DeliveryStatus = "delivered"
	DeliveryFailed    DeliveryStatus = "failed"
)

// Delivery is one event on its way to one endpoint.
type Delivery struct {
	ID            int64             `json:"id"`
	EventID       string            `json:"eventId" doc:"The webhook-id header, which is the same at every attempt"`
	Payload       jsontext.Value    `json:"payload"`
	Status        DeliveryStatus    `json:"status" enum:"pending,delivered,failed"`
	Attempts      []DeliveryAttempt `json:"attempts" gorm:"serializer:json" doc:"The last twenty"`
	NextAttemptAt time.Time         `json:"nextAttemptAt" doc:"Meaningful while it is pending"`
	CreatedAt     time.Time         `json:"createdAt"`
}

// DeliveryAttempt has the endpoint's status, or why there was none.
type DeliveryAttempt struct {
	At     time.Time `json:"at"`
	Status int       `json:"status,omitzero"`
	Error  string    `json:"error,omitempty"`
}

// DeliveriesQuery selects a page of an endpoint's deliveries, newest first.
type DeliveriesQuery struct {
	httpapi.PageQuery
	Status  DeliveryStatus `query:"status" enum:"pending,delivered,failed"`
	EventID string         `query:"eventId" maxLength:"64"`
}

// ReplayRequest sends events again.
type ReplayRequest struct {
	EventIDs []string `json:"eventIds,omitempty" maxItems:"1000" doc:"If absent, the oldest 10,000 that failed"`
}

// Replay says how many deliveries are pending again.
type Replay struct {
	Count int64 `json:"count"`
}
