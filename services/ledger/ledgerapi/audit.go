package ledgerapi

import (
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
)

// EventType is what an event reports. An intent's is "intent." and its new status in lower case.
type EventType string

// The events other than an intent's.
const (
	EventTransactionPosted EventType = "transaction.posted"
	EventAccountOpened     EventType = "account.opened"
	EventAccountBlocked    EventType = "account.blocked"
	EventAccountUnblocked  EventType = "account.unblocked"
	EventAccountClosed     EventType = "account.closed"
	EventHoldPlaced        EventType = "hold.placed"
	EventHoldRefused       EventType = "hold.refused"
	EventHoldCaptured      EventType = "hold.captured"
	EventHoldReleased      EventType = "hold.released"
)

// SubjectKind is what an event is about.
type SubjectKind string

// Each kind names the member of Event that holds the subject.
const (
	SubjectTransaction SubjectKind = "transaction"
	SubjectIntent      SubjectKind = "intent"
	SubjectHold        SubjectKind = "hold"
	SubjectAccount     SubjectKind = "account"
)

// Subject says what events of this type are about.
func (t EventType) Subject() SubjectKind {
	kind, _, _ := strings.Cut(string(t), ".")
	return SubjectKind(kind)
}

// Event is one committed fact. Events are numbered from 1 in commit order, with no gap.
// Its subject is shown as it stands now, which may be later than the event.
type Event struct {
	Seq         int64         `json:"seq"`
	Type        EventType     `json:"type"`
	Actor       httpapi.Actor `json:"actor"`
	Reason      string        `json:"reason,omitempty"`
	CreatedAt   time.Time     `json:"createdAt"`
	Transaction *Transaction  `json:"transaction,omitempty"`
	Intent      *Intent       `json:"intent,omitempty"`
	Hold        *Hold         `json:"hold,omitempty"`
	Account     *Account      `json:"account,omitempty"`
}

// List is a short list that needs no cursor.
type List[Item any] struct {
	Items []Item `json:"items"`
}

// StoredReply is what an idempotency key was answered. Finding none proves nothing
// about a request in flight; only sending it again does.
type StoredReply struct {
	Actor       httpapi.Actor           `json:"actor"`
	Key         idempotency.Key         `json:"key"`
	Fingerprint idempotency.Fingerprint `json:"requestHash"`
	Status      int                     `json:"status"`
	Body        jsontext.Value          `json:"body"`
	ExpiresAt   time.Time               `json:"expiresAt"`
}

// Deployment describes the books as a whole.
type Deployment struct {
	Sandbox bool  `json:"sandbox" doc:"Whether the books hold test money"`
	Seq     int64 `json:"seq" doc:"The latest event"`
}
