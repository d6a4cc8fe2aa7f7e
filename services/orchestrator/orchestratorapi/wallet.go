package orchestratorapi

import (
	"net/url"
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// Balances is the accounts of one wallet.
type Balances struct {
	Accounts []ledgerapi.Account `json:"accounts"`
}

// Main returns the main account in a currency, or the zero Account.
func (b Balances) Main(currency money.Currency) ledgerapi.Account {
	account, _ := ledgerapi.Wallet{Accounts: b.Accounts}.Account(ledgerapi.AccountMain, currency)
	return account
}

// HistoryQuery selects a page of one account's history, newest first.
type HistoryQuery struct {
	httpapi.PageQuery
	Currency    money.Currency        `query:"currency" required:"true"`
	AccountType ledgerapi.AccountType `query:"accountType" doc:"main if absent"`
}

// Values returns the query that a client sends.
func (q HistoryQuery) Values() url.Values {
	values := q.PageQuery.Values()
	values.Set("currency", string(q.Currency))
	values.Set("accountType", string(q.AccountType))
	return values
}

// HistoryLine is one change to a balance. A payment with a fee makes two.
type HistoryLine struct {
	Reference    string                    `json:"reference"`
	Type         ledgerapi.TransactionType `json:"type"`
	Purpose      ledgerapi.Purpose         `json:"purpose" enum:"principal,fee,commission"`
	Direction    ledgerapi.Direction       `json:"direction" enum:"DEBIT,CREDIT"`
	Currency     money.Currency            `json:"currency"`
	Amount       money.Amount              `json:"amount"`
	BalanceAfter money.Balance             `json:"balanceAfter"`
	Counterparty string                    `json:"counterparty,omitempty" doc:"The other person's masked name"`
	Description  string                    `json:"description,omitempty"`
	IntentID     ledgerapi.IntentID        `json:"intentId,omitzero"`
	CreatedAt    time.Time                 `json:"createdAt"`
}

// Allowance is one of a user's limits, and how much of it is used.
type Allowance struct {
	Kind     ledgerapi.LimitKind `json:"kind"`
	Name     string              `json:"name"`
	Max      money.Amount        `json:"max"`
	Used     money.Balance       `json:"used"`
	ResetsAt time.Time           `json:"resetsAt,omitzero"`
}

// Allowances is a user's limits in one currency.
type Allowances struct {
	Limits []Allowance `json:"limits"`
}
