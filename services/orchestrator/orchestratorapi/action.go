package orchestratorapi

import (
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Refusals of an action.
const (
	CodeMoneySpent     problem.Code = "money_spent"
	CodeNothingToDo    problem.Code = "nothing_to_do"
	CodeAlreadySettled problem.Code = "already_settled"
)

// The types of the transactions and holds that actions make, besides the ledger's REVERSAL and ADJUSTMENT.
const (
	TypeIssuance               ledgerapi.TransactionType = "ISSUANCE"
	TypeTreasuryRecall         ledgerapi.TransactionType = "TREASURY_RECALL"
	TypeDestruction            ledgerapi.TransactionType = "DESTRUCTION"
	TypeCommissionDistribution ledgerapi.TransactionType = "COMMISSION_DISTRIBUTION"
	TypeFreeze                 ledgerapi.TransactionType = "FREEZE"
)

// AccountSum is an amount on an account, in that account's currency.
type AccountSum struct {
	AccountID ledgerapi.AccountID `json:"accountId"`
	Amount    money.Amount        `json:"amount"`
}

// Issue pays new e-money from the treasury to a main account.
type Issue AccountSum

// Recall takes money from an account back to the treasury.
type Recall AccountSum

// Destroy moves money to the black account.
type Destroy AccountSum

// FreezeFunds makes part of a balance unavailable.
type FreezeFunds AccountSum

// ReleaseFunds ends a freeze.
type ReleaseFunds struct {
	HoldID ledgerapi.HoldID `json:"holdId"`
}

// BlockAccount stops an account from paying and being paid.
type BlockAccount struct {
	AccountID ledgerapi.AccountID `json:"accountId"`
}

// UnblockAccount undoes BlockAccount.
type UnblockAccount BlockAccount

// DistributeCommissions moves earned commissions to their owners' main accounts.
type DistributeCommissions struct {
	Currency       money.Currency `json:"currency"`
	OrganizationID OrganizationID `json:"organizationId,omitzero" doc:"Only this organization and its agents; everyone if absent"`
}

// Reverse undoes a transaction with its fee and commissions.
type Reverse struct {
	Transaction string `json:"transaction" minLength:"1" maxLength:"64" doc:"Its reference or its id"`
}

// Adjust corrects the books by moving money between two accounts, whatever their limits and even if they are blocked.
type Adjust struct {
	FromAccountID ledgerapi.AccountID `json:"fromAccountId"`
	ToAccountID   ledgerapi.AccountID `json:"toAccountId"`
	Amount        money.Amount        `json:"amount"`
	Description   string              `json:"description,omitempty" maxLength:"500" doc:"Shown on the accounts' statements"`
}

// ActionKind implements Action.
func (Issue) ActionKind() ActionKind { return "issuance" }

// ActionKind implements Action.
func (Recall) ActionKind() ActionKind { return "recall" }

// ActionKind implements Action.
func (Destroy) ActionKind() ActionKind { return "destruction" }

// ActionKind implements Action.
func (FreezeFunds) ActionKind() ActionKind { return "freeze-funds" }

// ActionKind implements Action.
func (ReleaseFunds) ActionKind() ActionKind { return "release-funds" }

// ActionKind implements Action.
func (BlockAccount) ActionKind() ActionKind { return "block-account" }

// ActionKind implements Action.
func (UnblockAccount) ActionKind() ActionKind { return "unblock-account" }

// ActionKind implements Action.
func (DistributeCommissions) ActionKind() ActionKind { return "commission-distribution" }

// ActionKind implements Action.
func (Reverse) ActionKind() ActionKind { return "reversal" }

// ActionKind implements Action.
func (Adjust) ActionKind() ActionKind { return "adjustment" }
