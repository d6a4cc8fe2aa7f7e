package p2papi

import (
	"time"

	"github.com/ledgerway/ledgerway/services/platform/money"
)

// P2PStatus is where a P2P stands at Lemonway.
type P2PStatus string

// Only a pending P2P changes.
const (
	P2PPending   P2PStatus = "pending"
	P2PSucceeded P2PStatus = "succeeded"
	P2PFailed    P2PStatus = "failed"
)

// BusinessErrorType is why a P2P failed. In lower case, it is the failureCode of its intent.
type BusinessErrorType string

// The causes of failure.
const (
	ErrorInsufficientFunds BusinessErrorType = "INSUFFICIENT_FUNDS"
	ErrorWalletNotFound    BusinessErrorType = "WALLET_NOT_FOUND"
	ErrorWalletBlocked     BusinessErrorType = "WALLET_BLOCKED"
	ErrorKYCRequired       BusinessErrorType = "KYC_REQUIRED"
	ErrorLimitExceeded     BusinessErrorType = "LIMIT_EXCEEDED"
	ErrorInvalidRequest    BusinessErrorType = "INVALID_REQUEST"
	ErrorRefused           BusinessErrorType = "REFUSED"
)

// P2P is a wallet-to-wallet transfer at Lemonway: a union on its status.
type P2P struct {
	Status              P2PStatus           `json:"status" enum:"pending,succeeded,failed"`
	DebitAccountID      LemonwayID          `json:"debitAccountId"`
	CreditAccountID     LemonwayID          `json:"creditAccountId"`
	Amount              money.Amount        `json:"amount"`
	Comment             string              `json:"comment"`
	WalletTransactionID WalletTransactionID `json:"walletTransactionId,omitzero" doc:"Absent for a scheduled payment"`
	AttemptNumber       int                 `json:"attemptNumber" doc:"Of the next attempt while pending, and otherwise of the last"`
	AttemptAfter        time.Time           `json:"attemptAfter"`
	Attempts            []Attempt           `json:"attempts" doc:"Up to the last hundred"`
	Doubt               *Doubt              `json:"doubt,omitempty" doc:"While pending, if an attempt may have moved the money"`
	LemonwayP2PID       int64               `json:"lemonwayP2PId,omitzero" doc:"If succeeded"`
	BusinessErrorType   BusinessErrorType   `json:"businessErrorType,omitempty" doc:"If failed"`
}

// Attempt is one try at sending a P2P, or at finding out what became of it.
type Attempt struct {
	AttemptedAt  time.Time `json:"attemptedAt"`
	RawError     string    `json:"rawError,omitempty"`
	AttemptAfter time.Time `json:"attemptAfter" doc:"When the next attempt became due"`
}

// Doubt is what is remembered about a P2P whose outcome is unknown.
type Doubt struct {
	Sends          int               `json:"sends" doc:"Calls whose outcome is unknown"`
	Searches       int               `json:"searches" doc:"Searches since the last of them that settled nothing"`
	Refusal        BusinessErrorType `json:"refusal,omitempty" doc:"Of a resend. It stands once another search finds no payment"`
	ResendApproved bool              `json:"resendApproved,omitzero"`
}
