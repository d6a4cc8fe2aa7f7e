package ledgerapi

import (
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/metadata"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// TransactionType says why money moved. Callers may use names of their own.
type TransactionType string

// The types that the ledger itself gives a meaning to.
const (
	TypeTransfer   TransactionType = "TRANSFER" // the default
	TypeP2P        TransactionType = "P2P"
	TypeCashIn     TransactionType = "CASH_IN"
	TypeCashOut    TransactionType = "CASH_OUT"
	TypeAdjustment TransactionType = "ADJUSTMENT" // reaches blocked accounts
	TypeReversal   TransactionType = "REVERSAL"   // made only by reversing a transaction
	TypeMoneyIn    TransactionType = "MONEY_IN"   // this and the next two are made only by a booking
	TypeMoneyOut   TransactionType = "MONEY_OUT"
	TypeChargeback TransactionType = "CHARGEBACK"
)

// Schema describes the type to OpenAPI and to request validation.
func (TransactionType) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, MaxLength: new(64), Pattern: `^[A-Z][A-Z0-9_]*$`, PatternDescription: "an UPPER_CASE name"}
}

// Share is part of a sum, and the account that gets it.
type Share struct {
	AccountID AccountID    `json:"accountId"`
	Amount    money.Amount `json:"amount"`
}

// Payment is who pays what to whom.
type Payment struct {
	PayerAccountID AccountID      `json:"payerAccountId"`
	PayeeAccountID AccountID      `json:"payeeAccountId"`
	Currency       money.Currency `json:"currency"`
	Amount         money.Amount   `json:"amount"`
	Fee            money.Amount   `json:"fee,omitzero" minimum:"0" doc:"Paid by the payer, on top of the amount, to fee collection"`
	Commissions    []Share        `json:"commissions,omitempty" maxItems:"8" gorm:"serializer:json" doc:"Paid by the treasury"`
}

// Note is what a caller says about a movement.
type Note struct {
	Description string          `json:"description,omitempty" maxLength:"500"`
	Metadata    metadata.Object `json:"metadata,omitzero"`
}

// TransferRequest moves XAF or XOF at once.
type TransferRequest struct {
	Type TransactionType `json:"type,omitempty" doc:"TRANSFER if absent"`
	Payment
	Note
	Limits     []Limit `json:"limits,omitempty" maxItems:"16"`
	ExternalID string  `json:"externalId,omitempty" maxLength:"255" doc:"Unique for ever and across callers. The same transfer sent again gets the first receipt"`
}

// Receipt says that a transaction is in the books.
type Receipt struct {
	ID          TransactionID `json:"id"`
	Reference   string        `json:"reference" gorm:"column:reference_id" example:"NXPTX2701020K3F9ZQ"`
	Seq         int64         `json:"seq" doc:"Its place in the event feed"`
	CompletedAt time.Time     `json:"completedAt"`
}

// MaxBatchItems is the most items that one batch holds.
const MaxBatchItems = 10_000

// BatchMode says what one refusal does to the rest of a batch.
type BatchMode string

// The batch modes.
const (
	BatchAtomic      BatchMode = "atomic" // all or nothing
	BatchIndependent BatchMode = "independent"
)

// Schema describes the type to OpenAPI and to request validation.
func (BatchMode) Schema(huma.Registry) *huma.Schema {
	return httpapi.Enum(BatchAtomic, BatchIndependent)
}

// BatchRequest makes transfers in order.
type BatchRequest struct {
	Mode      BatchMode         `json:"mode"`
	Transfers []TransferRequest `json:"transfers" minItems:"1" maxItems:"10000"`
}

// BatchReply has one result for each transfer, in order.
type BatchReply struct {
	Results []TransferResult `json:"results"`
}

// TransferResult has either a receipt or a refusal.
type TransferResult struct {
	Receipt *Receipt         `json:"receipt,omitempty"`
	Refusal *problem.Problem `json:"refusal,omitempty"`
}

// ReversalRequest undoes an XAF or XOF transaction, fee and commissions included, at most once.
type ReversalRequest struct {
	Note
}

// BookingRequest records EUR that the provider reports as having entered or left a wallet.
type BookingRequest struct {
	Type       TransactionType `json:"type" enum:"MONEY_IN,MONEY_OUT,CHARGEBACK"`
	ExternalID string          `json:"externalId" minLength:"1" maxLength:"255" doc:"The provider's name for the movement. It is booked once; sent again, it gets the first receipt"`
	Currency   money.Currency  `json:"currency"`
	Amount     money.Amount    `json:"amount"`
	AccountIDs []AccountID     `json:"accountIds" minItems:"1" maxItems:"8" doc:"Money comes in to the first, and goes out of each in turn"`
	// The receivable is a treasury account in a system wallet named after the debtor.
	ReceivableAccountID AccountID `json:"receivableAccountId,omitzero" doc:"Bears what the accounts cannot cover, and is repaid first when money comes in"`
	Note
}

// Direction is the side of an entry.
type Direction string

// A debit lowers a balance and a credit raises it.
const (
	Debit  Direction = "DEBIT"
	Credit Direction = "CREDIT"
)

// Purpose says which part of a payment a pair of entries is.
type Purpose string

// The parts of a payment.
const (
	PurposePrincipal  Purpose = "principal"
	PurposeFee        Purpose = "fee"
	PurposeCommission Purpose = "commission"
)

// Entry is one line of the books. Each has a counterpart, of the same amount on the other side.
type Entry struct {
	ID                  EntryID       `json:"id"`
	TransactionID       TransactionID `json:"transactionId"`
	AccountID           AccountID     `json:"accountId"`
	Direction           Direction     `json:"direction" enum:"DEBIT,CREDIT"`
	Purpose             Purpose       `json:"purpose" enum:"principal,fee,commission"`
	Amount              money.Amount  `json:"amount"`
	BalanceAfter        money.Balance `json:"balanceAfter"`
	CounterpartyEntryID EntryID       `json:"counterpartyLedgerId" gorm:"column:counterparty_ledger_id"`
}

// Signed is the entry's effect on its account's balance.
func (e Entry) Signed() money.Balance {
	if e.Direction == Debit {
		return -money.Balance(e.Amount)
	}
	return money.Balance(e.Amount)
}

// Transaction is one movement of money and its entries.
type Transaction struct {
	Receipt
	Type     TransactionType `json:"type"`
	Currency money.Currency  `json:"currency"`
	Amount   money.Amount    `json:"amount"`
	Fee      money.Amount    `json:"fee" minimum:"0"`
	Note
	IntentID    IntentID      `json:"intentId,omitzero"`
	HoldID      HoldID        `json:"holdId,omitzero"`
	ReversesID  TransactionID `json:"reversesId,omitzero"`
	ReversedBy  TransactionID `json:"reversedBy,omitzero" gorm:"->"`
	ExternalID  string        `json:"externalId,omitempty"`
	CreatedBy   httpapi.Actor `json:"createdBy"`
	InitiatedAt time.Time     `json:"initiatedAt"`
	Entries     []Entry       `json:"entries" gorm:"-" doc:"In pairs: a debit, then its credit"`
}

// StatementLine is an entry, with what an account's owner wants to know of its transaction.
type StatementLine struct {
	Entry
	CounterpartyAccountID AccountID       `json:"counterpartyAccountId"`
	Reference             string          `json:"reference"`
	Type                  TransactionType `json:"type"`
	Currency              money.Currency  `json:"currency"`
	Description           string          `json:"description,omitempty"`
	IntentID              IntentID        `json:"intentId,omitzero"`
	HoldID                HoldID          `json:"holdId,omitzero"`
	CreatedAt             time.Time       `json:"createdAt"`
}

// EntriesQuery selects a page of an account's entries.
type EntriesQuery struct {
	httpapi.PageQuery
	From        time.Time `query:"from" doc:"Inclusive"`
	To          time.Time `query:"to" doc:"Exclusive"`
	OldestFirst bool      `query:"oldestFirst" doc:"The newest come first otherwise"`
}
