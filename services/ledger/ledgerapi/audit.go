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

// CheckStatus is an integrity check's verdict.
type CheckStatus string

// The verdicts.
const (
	CheckRunning CheckStatus = "running"
	CheckPassed  CheckStatus = "passed"
	CheckFailed  CheckStatus = "failed"
)

// IntegrityCheck is one verification of the books.
type IntegrityCheck struct {
	ID               int64         `json:"id"`
	Status           CheckStatus   `json:"status" enum:"running,passed,failed"`
	StartedAt        time.Time     `json:"startedAt"`
	FinishedAt       time.Time     `json:"finishedAt,omitzero"`
	Head             string        `json:"head,omitempty" doc:"The hash chain's head, as SEQ:HASH"`
	Accounts         int64         `json:"accounts"`
	Transactions     int64         `json:"transactions"`
	Entries          int64         `json:"entries"`
	DiscrepancyCount int64         `json:"discrepancyCount"`
	Discrepancies    []Discrepancy `json:"discrepancies" gorm:"serializer:json" doc:"The first thousand"`
}

// DiscrepancyKind names the rule that the books break.
type DiscrepancyKind string

// What an integrity check can find.
const (
	BalanceMismatch DiscrepancyKind = "balance_mismatch"
	HoldMismatch    DiscrepancyKind = "hold_mismatch"
	Unbalanced      DiscrepancyKind = "unbalanced"
	StrayEntry      DiscrepancyKind = "stray_entry"
	ChainBroken     DiscrepancyKind = "chain_broken"
	HeadMismatch    DiscrepancyKind = "head_mismatch"
	SequenceGap     DiscrepancyKind = "sequence_gap"
	GuardMissing    DiscrepancyKind = "guard_missing"
)

// Discrepancy is one finding of an integrity check.
type Discrepancy struct {
	Kind    DiscrepancyKind `json:"kind"`
	Subject string          `json:"subject" doc:"The account, transaction or guard concerned"`
	Detail  string          `json:"detail"`
}
