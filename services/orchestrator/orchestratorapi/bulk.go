package orchestratorapi

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Refusals of a payment file.
const (
	CodeInvalidFile problem.Code = "invalid_file"
	CodeAlreadyPaid problem.Code = "already_paid"
)

// TypeBulkPayment is that of each row's transaction.
const TypeBulkPayment ledgerapi.TransactionType = "BULK_PAYMENT"

type bulkKind struct{}

// BulkID is the id of a bulk payment.
type BulkID = id.Of[bulkKind]

// BulkUpload says how to read a payment file, and who pays it.
type BulkUpload struct {
	PayerAccountID ledgerapi.AccountID `query:"payerAccountId" required:"true" doc:"An organization's or a person's main account. It sets the currency"`
	Country        Country             `query:"country" required:"true" doc:"The payer's. Phone numbers are read in it"`
	Name           string              `query:"name" maxLength:"200" doc:"A label, such as the file's name"`
	Charset        string              `query:"charset" maxLength:"40" pattern:"^[A-Za-z0-9_-]*$" doc:"For text that is neither UTF-8 nor Windows-1252"`
	Sheet          string              `query:"sheet" maxLength:"100" doc:"Needed if several sheets list payments"`
}

// BulkStatus is where a bulk payment stands.
type BulkStatus string

// A bulk payment is ready until it is approved. It is completed once each row is paid or has failed.
const (
	BulkReady     BulkStatus = "ready"
	BulkRunning   BulkStatus = "running"
	BulkCompleted BulkStatus = "completed"
)

// Bulk is a checked payment file: its preview, then its progress.
type Bulk struct {
	ID             BulkID               `json:"id"`
	Name           string               `json:"name,omitempty"`
	Status         BulkStatus           `json:"status" enum:"ready,running,completed"`
	PayerAccountID ledgerapi.AccountID  `json:"payerAccountId"`
	Country        Country              `json:"country"`
	Currency       money.Currency       `json:"currency"`
	Count          int                  `json:"count"`
	Total          money.Amount         `json:"total" doc:"What the payees get"`
	Fees           money.Amount         `json:"fees" minimum:"0" doc:"Paid by the payer, on top"`
	WarningCount   int                  `json:"warningCount"`
	Warnings       []problem.FieldError `json:"warnings" gorm:"serializer:json" doc:"The first thousand"`
	DuplicateOf    BulkID               `json:"duplicateOf,omitzero" doc:"An earlier bulk payment that paid the same people the same sums from this account"`
	Paid           int                  `json:"paid"`
	PaidTotal      money.Amount         `json:"paidTotal" minimum:"0"`
	Failed         int                  `json:"failed"`
	ApprovalID     ApprovalID           `json:"approvalId,omitzero"`
	ApprovedBy     Subject              `json:"approvedBy,omitempty"`
	UploadedBy     Subject              `json:"uploadedBy"`
	CreatedAt      time.Time            `json:"createdAt"`
	CompletedAt    *time.Time           `json:"completedAt,omitempty"`
}

// RowStatus is where one row of a bulk payment stands.
type RowStatus string

// A row in EUR is processing while it waits for Lemonway.
const (
	RowPending    RowStatus = "pending"
	RowProcessing RowStatus = "processing"
	RowPaid       RowStatus = "paid"
	RowFailed     RowStatus = "failed"
)

// BulkRow is one payment of a file, and what became of it.
type BulkRow struct {
	Line        int                 `json:"line"`
	Phone       string              `json:"phone"`
	Name        string              `json:"name,omitempty" doc:"As the file has it"`
	Description string              `json:"description,omitempty"`
	AccountID   ledgerapi.AccountID `json:"accountId"`
	Amount      money.Amount        `json:"amount"`
	Fee         money.Amount        `json:"fee" minimum:"0"`
	Status      RowStatus           `json:"status" enum:"pending,processing,paid,failed"`
	Reference   string              `json:"reference,omitempty" doc:"Its transaction's; in EUR, its wallet transaction's id"`
	FailureCode problem.Code        `json:"failureCode,omitempty"`
	Failure     string              `json:"failure,omitempty"`
}

// PayBulk is the action that runs a bulk payment.
type PayBulk struct {
	BulkID   BulkID `json:"bulkPaymentId"`
	PayAgain bool   `json:"payAgain,omitzero" doc:"Needed if the same payments were made before"`
}

// ActionKind implements Action.
func (PayBulk) ActionKind() ActionKind { return "bulk-payment" }

// UploadBulk checks a payment file in JSON, CSV or xlsx. It pays nothing: propose PayBulk for that.
func (c *Client) UploadBulk(ctx context.Context, key idempotency.Key, upload BulkUpload, file []byte) (Bulk, error) {
	query := url.Values{
		"payerAccountId": {upload.PayerAccountID.String()}, "country": {string(upload.Country)},
		"name": {upload.Name}, "charset": {upload.Charset}, "sheet": {upload.Sheet},
	}
	return decoded[Bulk](c.Send(ctx, http.MethodPost, "/v1/bulk-payments?"+query.Encode(), key, file))
}

// Bulk reads a bulk payment and its progress.
func (c *Client) Bulk(ctx context.Context, bulk BulkID) (Bulk, error) {
	return Get[Bulk](ctx, c, "/v1/bulk-payments/"+bulk.String(), nil)
}

// BulkRows reads every row of a bulk payment.
func (c *Client) BulkRows(ctx context.Context, bulk BulkID) ([]BulkRow, error) {
	return Get[[]BulkRow](ctx, c, "/v1/bulk-payments/"+bulk.String()+"/result", url.Values{"format": {string(FormatJSON)}})
}
