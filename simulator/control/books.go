package control

import (
	"fmt"
	"time"
)

// Cents is an amount of euros, in cents.
type Cents int64

// Euros writes the amount with two decimals, such as "-10.05".
func (c Cents) Euros() string {
	if c < 0 {
		return "-" + (-c).Euros()
	}
	return fmt.Sprintf("%d.%02d", c/100, c%100)
}

// WalletStatus is Lemonway's account status.
type WalletStatus int

// The account statuses that the simulator gives a meaning to.
const (
	WalletPartner           WalletStatus = -1 // The partner's own wallet, "SC".
	WalletDocumentsMissing  WalletStatus = 2
	WalletDocumentsRejected WalletStatus = 3
	WalletKYC1              WalletStatus = 5
	WalletKYC2              WalletStatus = 6
	WalletKYC3              WalletStatus = 7
	WalletDocumentsExpired  WalletStatus = 8
	WalletBlocked           WalletStatus = 10
	WalletClosed            WalletStatus = 12
	WalletKYC3Pending       WalletStatus = 13
	WalletOneTime           WalletStatus = 14
	WalletCrowdlending      WalletStatus = 15
	WalletTechnical         WalletStatus = 16
)

// Wallet is a payment account.
type Wallet struct {
	ID      string       `json:"id" minLength:"1" maxLength:"100"`
	Balance Cents        `json:"balance" required:"false" minimum:"0" maximum:"1000000000000000" doc:"Cents. When seeding, an opening balance that no transaction explains."`
	Status  WalletStatus `json:"status,omitempty" enum:"-1,2,3,5,6,7,8,10,12,13,14,15,16" doc:"6 (KYC2) when left out."`
	Blocked bool         `json:"blocked,omitempty"`
	Legal   bool         `json:"legal,omitempty" doc:"The holder is a company."`
	Email   string       `json:"email,omitempty" maxLength:"256"`

	FirstName string `json:"firstName,omitempty" maxLength:"256"`
	LastName  string `json:"lastName,omitempty" maxLength:"256"`
}

// WalletChange is what Lemonway's compliance team can do to a wallet. Nil fields stay as they are.
type WalletChange struct {
	Status  *WalletStatus `json:"status,omitempty" enum:"2,3,5,6,7,8,10,12,13,14,15,16"`
	Blocked *bool         `json:"blocked,omitempty"`
}

// Seed is a starting state. It is also the shape of the YAML seed file.
type Seed struct {
	// Settings, when given, replace the world's.
	Settings *Settings `json:"settings,omitempty"`
	// Wallets are created unless they exist; an existing one is left as it is.
	Wallets []Wallet `json:"wallets,omitempty"`
}

// Books is a consistent view of one world's money.
// The wallets' balances always sum to Opening + MoneyIn - MoneyOut - Chargebacks.
type Books struct {
	Wallets     []Wallet `json:"wallets"`
	Opening     Cents    `json:"opening"`
	MoneyIn     Cents    `json:"moneyIn"`
	MoneyOut    Cents    `json:"moneyOut"`
	Chargebacks Cents    `json:"chargebacks"`
	P2Ps        int      `json:"p2ps" doc:"How many P2Ps have moved money."`
}

// Balances returns each wallet's balance by id.
func (b Books) Balances() map[string]Cents {
	balances := make(map[string]Cents, len(b.Wallets))
	for _, wallet := range b.Wallets {
		balances[wallet.ID] = wallet.Balance
	}
	return balances
}

// TransactionID is Lemonway's id for a transaction. Each world counts from 1.
type TransactionID int64

// Kind says how a transaction moves money.
type Kind string

// The kinds of transaction.
const (
	KindP2P        Kind = "p2p"
	KindWire       Kind = "wire"
	KindCard       Kind = "card"
	KindChargeback Kind = "chargeback"
	KindMoneyOut   Kind = "moneyOut"
)

// Status is a transaction's state, on the scale of Lemonway's /p2p routes.
type Status int

// The states of a transaction.
const (
	StatusPending   Status = 0
	StatusSucceeded Status = 3
	StatusFailed    Status = 4
)

// Transaction is a movement of money, or an attempt at one.
type Transaction struct {
	ID           TransactionID `json:"id"`
	Kind         Kind          `json:"kind"`
	Status       Status        `json:"status" doc:"0 pending, 3 succeeded, 4 failed."`
	From         string        `json:"from,omitempty" doc:"The debited wallet; empty for money coming in."`
	To           string        `json:"to,omitempty" doc:"The credited wallet; empty for money going out."`
	Amount       Cents         `json:"amount"`
	Commission   Cents         `json:"commission,omitempty" doc:"The part of the amount that goes to the SC wallet."`
	Reference    string        `json:"reference,omitempty"`
	Comment      string        `json:"comment,omitempty"`
	PrivateData  []string      `json:"privateData,omitempty"`
	OriginID     TransactionID `json:"originId,omitempty"`
	IBANID       int64         `json:"ibanId,omitempty"`
	RefusalCode  int           `json:"refusalCode,omitempty" doc:"The error that the attempt was answered with."`
	Hidden       bool          `json:"hidden,omitempty" doc:"A refused attempt that Lemonway's routes do not show."`
	CreatedAt    time.Time     `json:"createdAt"`
	ScheduledFor time.Time     `json:"scheduledFor,omitzero" required:"false"`
	ExecutedAt   time.Time     `json:"executedAt,omitzero" required:"false"`
}

// TransactionFilter narrows a list of transactions. Empty fields match everything.
type TransactionFilter struct {
	Wallet    string
	Reference string
}

// TransactionPage is one page of transactions, oldest first.
type TransactionPage struct {
	Transactions []Transaction `json:"transactions"`
	Next         TransactionID `json:"next,omitempty" doc:"Pass it as after for the next page; absent on the last."`
}

// MoneyIn is money that reaches a wallet from outside Lemonway.
type MoneyIn struct {
	Wallet    string `json:"wallet"`
	Amount    Cents  `json:"amount" minimum:"1" maximum:"2147483647"`
	Kind      Kind   `json:"kind,omitempty" enum:"wire,card" doc:"wire when left out."`
	Reference string `json:"reference,omitempty" maxLength:"50"`
	Comment   string `json:"comment,omitempty" maxLength:"140"`
}

// Chargeback is money that a bank takes back. It may leave the wallet below zero.
type Chargeback struct {
	Wallet   string        `json:"wallet"`
	Amount   Cents         `json:"amount" minimum:"1" maximum:"2147483647"`
	OriginID TransactionID `json:"originId,omitempty" doc:"The disputed money-in, if any."`
	Comment  string        `json:"comment,omitempty" maxLength:"140"`
}

// Outcome ends a pending transaction.
type Outcome struct {
	Status Status `json:"status" enum:"3,4"`
}
