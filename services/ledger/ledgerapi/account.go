// Package ledgerapi is the ledger's HTTP API: its requests, its replies and a client.
package ledgerapi

import (
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

type (
	walletKind      struct{}
	accountKind     struct{}
	transactionKind struct{}
	entryKind       struct{}
	intentKind      struct{}
	holdKind        struct{}
)

// The ids of the ledger's records.
type (
	WalletID      = id.Of[walletKind]
	AccountID     = id.Of[accountKind]
	TransactionID = id.Of[transactionKind]
	EntryID       = id.Of[entryKind]
	IntentID      = id.Of[intentKind]
	HoldID        = id.Of[holdKind]
)

// OwnerType is the kind of party that owns a wallet.
type OwnerType string

// The kinds of owner.
const (
	OwnerUser         OwnerType = "user"
	OwnerAgent        OwnerType = "agent"
	OwnerOrganization OwnerType = "organization"
	OwnerSystem       OwnerType = "system"
)

// Schema describes the type to OpenAPI and to request validation.
func (OwnerType) Schema(huma.Registry) *huma.Schema {
	return httpapi.Enum(OwnerUser, OwnerAgent, OwnerOrganization, OwnerSystem)
}

// AccountType is what an account is for. A wallet has at most one of each in a currency.
type AccountType string

// Any wallet may have the first three; only a system wallet has the others.
const (
	AccountMain       AccountType = "main" // in EUR, the withdrawable balance
	AccountGift       AccountType = "gift"
	AccountCommission AccountType = "commission"

	AccountTreasury      AccountType = "treasury" // the only type that may go below zero
	AccountFeeCollection AccountType = "fee_collection"
	AccountSuspense      AccountType = "suspense"
	AccountBlack         AccountType = "black" // destroyed money, which only a reversal brings back
)

// Schema describes the type to OpenAPI and to request validation.
func (AccountType) Schema(huma.Registry) *huma.Schema {
	return httpapi.Enum(AccountMain, AccountGift, AccountCommission, AccountTreasury, AccountFeeCollection, AccountSuspense, AccountBlack)
}

// AccountStatus says whether an account takes part in payments.
type AccountStatus string

// A blocked account neither sends nor receives payments; captures, bookings,
// reversals and adjustments still reach it. Closing is final.
const (
	AccountActive  AccountStatus = "active"
	AccountBlocked AccountStatus = "blocked"
	AccountClosed  AccountStatus = "closed"
)

// Schema describes the type to OpenAPI and to request validation.
func (AccountStatus) Schema(huma.Registry) *huma.Schema {
	return httpapi.Enum(AccountActive, AccountBlocked, AccountClosed)
}

// Account holds one currency for one wallet.
type Account struct {
	ID        AccountID      `json:"id"`
	WalletID  WalletID       `json:"walletId"`
	Type      AccountType    `json:"type" gorm:"column:account_type"`
	Currency  money.Currency `json:"currency"`
	Status    AccountStatus  `json:"status"`
	Balance   money.Balance  `json:"balance" doc:"availableBalance plus frozenBalance"`
	Available money.Balance  `json:"availableBalance" gorm:"column:available_balance"`
	Frozen    money.Balance  `json:"frozenBalance" gorm:"column:frozen_balance" doc:"The sum of open holds on the account"`
	Incoming  money.Balance  `json:"incomingBalance" gorm:"column:incoming_balance" doc:"The sum of open holds in its favour"`
}

// Wallet is one party's accounts.
type Wallet struct {
	ID        WalletID  `json:"id"`
	OwnerType OwnerType `json:"ownerType"`
	OwnerID   string    `json:"ownerId"`
	CreatedAt time.Time `json:"createdAt"`
	Accounts  []Account `json:"accounts" gorm:"-"`
}

// Account finds one of the wallet's accounts.
func (w Wallet) Account(accountType AccountType, currency money.Currency) (Account, bool) {
	for _, account := range w.Accounts {
		if account.Type == accountType && account.Currency == currency {
			return account, true
		}
	}
	return Account{}, false
}

// WalletRequest makes sure that an owner has a wallet with these accounts. What exists is kept.
type WalletRequest struct {
	OwnerType OwnerType     `json:"ownerType"`
	OwnerID   string        `json:"ownerId" minLength:"1" maxLength:"255"`
	Accounts  []AccountSpec `json:"accounts" minItems:"1" maxItems:"21"`
}

// AccountSpec names an account within a wallet.
type AccountSpec struct {
	Type     AccountType    `json:"type"`
	Currency money.Currency `json:"currency"`
}

// StatusRequest blocks, unblocks or closes an account. Only an empty account
// with no open hold in either direction can be closed.
type StatusRequest struct {
	Status AccountStatus `json:"status"`
	Reason string        `json:"reason,omitempty" maxLength:"500"`
}

// PastBalance is an account's balance at a moment.
type PastBalance struct {
	AccountID AccountID      `json:"accountId"`
	Currency  money.Currency `json:"currency"`
	Balance   money.Balance  `json:"balance"`
	At        time.Time      `json:"at"`
}

// TrialBalanceLine totals the accounts of one type and currency. A currency's lines sum to zero.
type TrialBalanceLine struct {
	Currency    money.Currency `json:"currency"`
	AccountType AccountType    `json:"accountType"`
	Accounts    int64          `json:"accounts"`
	Balance     money.Balance  `json:"balance"`
	Frozen      money.Balance  `json:"frozenBalance"`
}
