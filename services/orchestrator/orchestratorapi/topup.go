package orchestratorapi

import (
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// CodeReferenceReused refuses a provider's reference that already names another payment.
const CodeReferenceReused problem.Code = "reference_reused"

// A top-up enters the suspense account, then leaves it for a client or back to the treasury.
const (
	TypeTopUpReceipt ledgerapi.TransactionType = "TOP_UP_RECEIPT"
	TypeTopUp        ledgerapi.TransactionType = "TOP_UP"
	TypeTopUpReturn  ledgerapi.TransactionType = "TOP_UP_RETURN"
)

type topUpKind struct{}

// TopUpID is the id of a mobile-money top-up.
type TopUpID = id.Of[topUpKind]

// TopUpNotice is a provider's word that it has collected money for someone.
type TopUpNotice struct {
	Reference string         `json:"reference" minLength:"1" maxLength:"200" doc:"The provider's own. It is credited once, for ever"`
	Phone     string         `json:"phone" maxLength:"40" doc:"In international form, with or without the +"`
	Currency  money.Currency `json:"currency"`
	Amount    money.Amount   `json:"amount"`
}

// TopUpStatus is where a top-up stands.
type TopUpStatus string

// A received top-up is credited, or else is unmatched until operators credit or return it.
const (
	TopUpReceived  TopUpStatus = "received"
	TopUpCredited  TopUpStatus = "credited"
	TopUpUnmatched TopUpStatus = "unmatched"
	TopUpReturned  TopUpStatus = "returned"
)

// TopUp is money that came from a mobile-money provider.
type TopUp struct {
	ID       TopUpID `json:"id"`
	Provider string  `json:"provider"`
	TopUpNotice
	Status     TopUpStatus         `json:"status" enum:"received,credited,unmatched,returned"`
	Obstacle   string              `json:"obstacle,omitempty" doc:"Why it was unmatched"`
	AccountID  ledgerapi.AccountID `json:"accountId,omitzero" doc:"The account that it was credited to, or meant for"`
	ApprovalID ApprovalID          `json:"approvalId,omitzero" doc:"The action that settled it"`
	CreatedAt  time.Time           `json:"createdAt"`
}

// TopUpAcknowledgement is what the provider is told.
type TopUpAcknowledgement struct {
	ID     TopUpID     `json:"id"`
	Status TopUpStatus `json:"status" enum:"credited,unmatched,returned"`
}

// TopUpsQuery selects a page of top-ups, newest first.
type TopUpsQuery struct {
	httpapi.PageQuery
	Status    TopUpStatus `query:"status" enum:"received,credited,unmatched,returned"`
	Reference string      `query:"reference" maxLength:"200" doc:"The provider's"`
}

// AssignTopUp credits an unmatched top-up to a main account.
type AssignTopUp struct {
	TopUpID   TopUpID             `json:"topUpId"`
	AccountID ledgerapi.AccountID `json:"accountId"`
}

// ReturnTopUp books an unmatched top-up back to the treasury, when the provider refunds its payer.
type ReturnTopUp struct {
	TopUpID TopUpID `json:"topUpId"`
}

// ActionKind implements Action.
func (AssignTopUp) ActionKind() ActionKind { return "top-up-assignment" }

// ActionKind implements Action.
func (ReturnTopUp) ActionKind() ActionKind { return "top-up-return" }
