package p2papi

import (
	"time"

	"github.com/ledgerway/ledgerway/services/platform/httpapi"
)

// ReasonRequest says why an operator acts.
type ReasonRequest struct {
	Reason string `json:"reason,omitempty" maxLength:"500"`
}

// Action is what an operator does about an item that needs one.
type Action string

// The actions. All but the first are resolutions.
const (
	ActionRetried   Action = "retried"
	ActionSucceeded Action = "succeeded" // Lemonway confirms that it paid
	ActionFailed    Action = "failed"    // Lemonway confirms that it did not and will not
	ActionDismissed Action = "dismissed" // a declined payment will not be made
)

// ResolveRequest ends an item that needs an operator.
type ResolveRequest struct {
	Outcome       Action `json:"outcome" enum:"succeeded,failed,dismissed"`
	LemonwayP2PID int64  `json:"lemonwayP2PId,omitzero" minimum:"1" doc:"Required with succeeded"`
	Reason        string `json:"reason" minLength:"1" maxLength:"500"`
}

// Intervention records an operator's action.
type Intervention struct {
	Action      Action              `json:"action" enum:"retried,succeeded,failed,dismissed"`
	Actor       httpapi.Actor       `json:"actor"`
	Reason      string              `json:"reason,omitempty"`
	SuccessorID WalletTransactionID `json:"successorId,omitzero" doc:"The wallet transaction that retries a declined one"`
	At          time.Time           `json:"at"`
}

// Pipeline says whether P2Ps are being sent. While it is paused, funds are still held and played P2Ps still settle.
type Pipeline struct {
	Paused    bool          `json:"paused"`
	Reason    string        `json:"reason,omitempty"`
	ChangedBy httpapi.Actor `json:"changedBy,omitempty"`
	ChangedAt time.Time     `json:"changedAt"`
}

// Stats is the state of the queue. Its counts are of wallet transactions.
type Stats struct {
	Pipeline      Pipeline  `json:"pipeline"`
	Waiting       int64     `json:"waiting" doc:"The sum of the next three"`
	ToHold        int64     `json:"toHold"`
	ToPlay        int64     `json:"toPlay"`
	ToSettle      int64     `json:"toSettle"`
	NeedsOperator int64     `json:"needsOperator" doc:"Scheduled payments included"`
	Confirmed     int64     `json:"confirmed"`
	Declined      int64     `json:"declined"`
	OldestWaiting time.Time `json:"oldestWaiting,omitzero"`
	LastEvent     int64     `json:"lastEvent" doc:"The seq of the latest event"`
}

// EventType is what an event reports.
type EventType string

// The events.
const (
	EventConfirmed                 EventType = "wallet_transaction.confirmed"
	EventDeclined                  EventType = "wallet_transaction.declined"
	EventNeedsOperator             EventType = "wallet_transaction.needs_operator"
	EventScheduledPaymentConfirmed EventType = "scheduled_payment.confirmed"
	EventScheduledPaymentDeclined  EventType = "scheduled_payment.declined"
	EventScheduledPaymentInDoubt   EventType = "scheduled_payment.needs_operator"
	EventPaused                    EventType = "pipeline.paused"
	EventResumed                   EventType = "pipeline.resumed"
	EventReconciliationPassed      EventType = "reconciliation.passed"
	EventReconciliationFailed      EventType = "reconciliation.failed"
)

// Event is one committed fact. Events are numbered from 1 in commit order, with no gap.
// Its wallet transaction is shown as it stands now, which may be later than the event.
type Event struct {
	Seq               int64              `json:"seq"`
	Type              EventType          `json:"type"`
	SubjectID         SubjectID          `json:"subjectId,omitzero" doc:"The wallet transaction or scheduled payment"`
	Detail            string             `json:"detail,omitempty"`
	CreatedAt         time.Time          `json:"createdAt"`
	WalletTransaction *WalletTransaction `json:"walletTransaction,omitempty" gorm:"-"`
}

// ReconciliationRequest starts a reconciliation.
type ReconciliationRequest struct {
	Since time.Time `json:"since,omitzero" doc:"How far back transfers are compared; five days if absent"`
}

// ReconciliationStatus is a reconciliation's verdict.
type ReconciliationStatus string

// An aborted reconciliation could not read one of the books, and proves nothing.
const (
	ReconciliationRunning ReconciliationStatus = "running"
	ReconciliationPassed  ReconciliationStatus = "passed"
	ReconciliationFailed  ReconciliationStatus = "failed"
	ReconciliationAborted ReconciliationStatus = "aborted"
)

// Reconciliation is one comparison of the ledger, the wallet transactions and Lemonway.
type Reconciliation struct {
	ID               int64                `json:"id"`
	Status           ReconciliationStatus `json:"status" enum:"running,passed,failed,aborted"`
	Since            time.Time            `json:"since"`
	StartedBy        httpapi.Actor        `json:"startedBy"`
	StartedAt        time.Time            `json:"startedAt"`
	FinishedAt       time.Time            `json:"finishedAt,omitzero"`
	Wallets          int64                `json:"wallets"`
	Transfers        int64                `json:"transfers"`
	DiscrepancyCount int64                `json:"discrepancyCount"`
	Discrepancies    []Finding            `json:"discrepancies" gorm:"serializer:json" doc:"The first thousand"`
	Error            string               `json:"error,omitempty" doc:"Why it was aborted"`
}

// DiscrepancyKind names a way in which the three books disagree.
type DiscrepancyKind string

// What a reconciliation can find.
const (
	BalanceMismatch    DiscrepancyKind = "balance_mismatch"
	WalletMissing      DiscrepancyKind = "wallet_missing"
	UnknownTransfer    DiscrepancyKind = "unknown_transfer"
	DuplicateReference DiscrepancyKind = "duplicate_reference"
	DeclinedButMoved   DiscrepancyKind = "declined_but_moved"
	TransferMismatch   DiscrepancyKind = "transfer_mismatch"
	MissingAtLemonway  DiscrepancyKind = "missing_at_lemonway"
	LedgerMismatch     DiscrepancyKind = "ledger_mismatch"
	OrphanHold         DiscrepancyKind = "orphan_hold"
)

// Finding is one discrepancy that a reconciliation found.
type Finding struct {
	Kind       DiscrepancyKind `json:"kind"`
	LemonwayID LemonwayID      `json:"lemonwayId"`
	Reference  string          `json:"reference,omitempty" doc:"Of the transfer concerned"`
	Detail     string          `json:"detail"`
}
