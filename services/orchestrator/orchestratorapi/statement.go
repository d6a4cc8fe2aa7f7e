package orchestratorapi

import (
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// Format is that of a download.
type Format string

// The formats. JSON has amounts in minor units; CSV has them in francs or euros.
const (
	FormatJSON      Format = "json"
	FormatCSV       Format = "csv"
	FormatFrenchCSV Format = "csv-fr" // semicolons and decimal commas
)

// Schema describes the type to OpenAPI and to request validation.
func (Format) Schema(huma.Registry) *huma.Schema {
	return httpapi.Enum(FormatJSON, FormatCSV, FormatFrenchCSV)
}

// StatementQuery selects a statement's period and format.
type StatementQuery struct {
	From   time.Time `query:"from" doc:"Inclusive; the account's opening if absent"`
	To     time.Time `query:"to" doc:"Exclusive; now if absent"`
	Format Format    `query:"format" default:"json"`
}

// Statement is an account's entries over a period, oldest first.
type Statement struct {
	AccountID      ledgerapi.AccountID `json:"accountId"`
	Currency       money.Currency      `json:"currency"`
	Lines          []AccountLine       `json:"lines"`
	OpeningBalance money.Balance       `json:"openingBalance"`
	ClosingBalance money.Balance       `json:"closingBalance"`
}

// AccountLine is one entry of a statement.
type AccountLine struct {
	ledgerapi.StatementLine
	Counterparty string `json:"counterparty,omitempty" doc:"The other person's masked name"`
}

// TrialBalance totals every account at one instant.
type TrialBalance struct {
	Lines    []ledgerapi.TrialBalanceLine `json:"lines"`
	Balanced bool                         `json:"balanced" doc:"Whether each currency's lines sum to zero"`
}

// TransactionDetail is a transaction, with how it came about.
type TransactionDetail struct {
	ledgerapi.Transaction
	IntentEvents []ledgerapi.IntentEvent `json:"intentEvents,omitempty" doc:"Each step of its intent, with the actor and their address"`
}

// AccountDetail is an account as an operator sees it.
type AccountDetail struct {
	ledgerapi.Account
	Name   string                       `json:"name"`
	Holds  httpapi.Page[ledgerapi.Hold] `json:"holds" doc:"The open ones, on it or in its favour"`
	Limits []Allowance                  `json:"limits"`
}
