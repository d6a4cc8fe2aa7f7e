package p2papi

import (
	"math"
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// MaxAmount is the most that Lemonway moves in one P2P.
const MaxAmount money.Amount = math.MaxInt32

type (
	walletTransactionKind struct{}
	subjectKind           struct{}
)

// WalletTransactionID is also the id of its hold in the ledger, and its reference at
// Lemonway. For an intent it is the intent's id.
type WalletTransactionID = id.Of[walletTransactionKind]

// SubjectID is the id of the purchase, offer, gift card or coupon that a wallet transaction serves.
type SubjectID = id.Of[subjectKind]

// Kind is the business reason for a wallet transaction.
type Kind string

// The kinds.
const (
	KindTransfer              Kind = "TRANSFER"
	KindPrimaryPurchase       Kind = "PRIMARY_PURCHASE"
	KindPrimaryPurchaseRefund Kind = "PRIMARY_PURCHASE_REFUND"
	KindBuyingDeal            Kind = "BUYING_DEAL"
	KindTopUpCheckout         Kind = "TOPUP_CHECKOUT"
	KindGiftCardPurchase      Kind = "GIFT_CARD_PURCHASE"
	KindGiftCardCredit        Kind = "GIFT_CARD_CREDIT"
	KindGiftCardRefund        Kind = "GIFT_CARD_REFUND"
	KindRewardReferee         Kind = "REWARD_REFEREE"
	KindRewardReferrer        Kind = "REWARD_REFERRER"
	KindBoostedBalanceGain    Kind = "BOOSTED_BALANCE_GAIN"
	KindCoupon                Kind = "REVENUE_OBLIGATION_COUPON"
	KindWithholdingTax        Kind = "WITHHOLDING_TAX"
	KindRefundWithholdingTax  Kind = "REFUND_WITHHOLDING_TAX"
	KindAssetTransfer         Kind = "CREDIT_FOR_WALLET_ASSET_TRANSFER"
	KindAdjustmentNeg         Kind = "ADJUSTMENT_NEG"
)

// Status is where a wallet transaction stands.
type Status string

// Only a waiting wallet transaction changes.
const (
	StatusWaiting   Status = "waiting"
	StatusConfirmed Status = "confirmed"
	StatusDeclined  Status = "declined"
)

// Attention says why a wallet transaction needs an operator.
type Attention string

const (
	// AttentionOutcomeUnknown means that Lemonway may have paid. Retry it, or resolve it as succeeded or failed.
	AttentionOutcomeUnknown Attention = "outcome_unknown"
	// AttentionDeclined means that money which is owed was not paid. Retry it, or resolve it as dismissed.
	AttentionDeclined Attention = "declined"
	// AttentionStuck means that its hold or its settlement keeps failing. Remove the cause; it is tried again by itself.
	AttentionStuck Attention = "stuck"
)

// WalletTransaction is one business movement of euros, and the P2P that carries it out.
type WalletTransaction struct {
	ID             WalletTransactionID `json:"id"`
	Seq            int64               `json:"seq" doc:"A wallet's debits are played in this order"`
	Kind           Kind                `json:"kind"`
	Status         Status              `json:"status" enum:"waiting,confirmed,declined"`
	DebitWalletID  LemonwayID          `json:"debitWalletId"`
	CreditWalletID LemonwayID          `json:"creditWalletId"`
	DebitUserID    UserID              `json:"debitUserId,omitempty"`
	CreditUserID   UserID              `json:"creditUserId,omitempty"`
	Amount         money.Amount        `json:"amount"`
	Balances
	Comment               string                  `json:"comment"`
	SubjectID             SubjectID               `json:"subjectId,omitzero"`
	LemonwayP2P           *P2P                    `json:"lemonwayP2P,omitempty" gorm:"column:lemonwayP2P;serializer:json" doc:"Absent until the funds are held"`
	LemonwayTransactionID int64                   `json:"lemonwayTransactionId,omitzero" gorm:"column:lemonwayTransactionId"`
	LedgerTransactionID   ledgerapi.TransactionID `json:"ledgerTransactionId,omitzero" doc:"Once confirmed"`
	Refusal               *problem.Problem        `json:"refusal,omitempty" gorm:"serializer:json" doc:"Why the ledger would not hold the funds"`
	Attention             Attention               `json:"attention,omitempty" enum:"outcome_unknown,declined,stuck" doc:"Present while it needs an operator"`
	AttentionDetail       string                  `json:"attentionDetail,omitempty"`
	Interventions         []Intervention          `json:"interventions,omitempty" gorm:"serializer:json"`
	CreatedBy             httpapi.Actor           `json:"createdBy"`
	CreatedAt             time.Time               `json:"createdAt"`
	HeldAt                time.Time               `json:"heldAt,omitzero"`
	PlayedAt              time.Time               `json:"playedAt,omitzero" doc:"When its P2P succeeded or failed"`
	SettledAt             time.Time               `json:"settledAt,omitzero" doc:"When it was confirmed or declined"`
}

// Balances is the change to a customer's two balances: below zero when they pay. The two never have opposite signs.
type Balances struct {
	WithdrawableBalance money.Balance `json:"withdrawableBalance" required:"false" minimum:"-2147483647" maximum:"2147483647"`
	GiftBalance         money.Balance `json:"giftBalance" required:"false" minimum:"-2147483647" maximum:"2147483647"`
}

// Total is the amount of the P2P: both changes, without their signs.
func (b Balances) Total() money.Amount {
	return money.Amount(max(b.WithdrawableBalance, -b.WithdrawableBalance) + max(b.GiftBalance, -b.GiftBalance))
}

// IntentPaymentRequest pays a PIN_VERIFIED EUR intent. The origin's actor must be its initiator.
type IntentPaymentRequest struct {
	IntentID ledgerapi.IntentID `json:"intentId"`
	Limits   []ledgerapi.Limit  `json:"limits,omitempty" maxItems:"16" doc:"Counted by the ledger when it holds the funds"`
}

// TransferRequest is an operator's TRANSFER: an adjustment, a row of a payment file, or a reversal.
// It needs an id or an idempotency key. A reversal gives reversesId in place of accounts and amount.
type TransferRequest struct {
	ID             WalletTransactionID       `json:"id,omitzero" doc:"Unique for ever. The same transfer sent again gets the first one, as it now stands"`
	Type           ledgerapi.TransactionType `json:"type,omitempty" doc:"Of the ledger transaction; TRANSFER if absent"`
	PayerAccountID ledgerapi.AccountID       `json:"payerAccountId,omitzero" doc:"A main or gift account of a linked wallet"`
	PayeeAccountID ledgerapi.AccountID       `json:"payeeAccountId,omitzero"`
	Amount         money.Amount              `json:"amount,omitzero" maximum:"2147483647"`
	ReversesID     ledgerapi.TransactionID   `json:"reversesId,omitzero" doc:"The ledger transaction of a confirmed TRANSFER"`
	ledgerapi.Note
	Limits []ledgerapi.Limit `json:"limits,omitempty" maxItems:"16"`
}

// TransferBatchRequest makes transfers in order, each on its own. They yield to what users wait for.
type TransferBatchRequest struct {
	Transfers []TransferRequest `json:"transfers" minItems:"1" maxItems:"10000"`
}

// CreditRequest pays a user, for a kind that has no record of its own:
// TOPUP_CHECKOUT, BOOSTED_BALANCE_GAIN or CREDIT_FOR_WALLET_ASSET_TRANSFER.
type CreditRequest struct {
	Kind       Kind   `json:"kind" maxLength:"64"`
	UserID     UserID `json:"userId"`
	FromUserID UserID `json:"fromUserId,omitempty" doc:"Who pays an asset transfer"`
	Occasion   string `json:"occasion" minLength:"1" maxLength:"255" doc:"Paid once for ever: a top-up's card payment id, a gain's period (for each user), an asset transfer's case number"`
	Balances
	Comment string `json:"comment,omitempty" maxLength:"500" doc:"Lemonway gets its first 140 characters"`
}

// CreditBatchRequest makes credits in order, each on its own.
type CreditBatchRequest struct {
	Credits []CreditRequest `json:"credits" minItems:"1" maxItems:"10000"`
}

// BatchReply has one result for each item, in order.
type BatchReply struct {
	Results []Result `json:"results"`
}

// Result is what became of one item. One refused before it was stored has only a refusal.
type Result struct {
	ID      WalletTransactionID `json:"id,omitzero"`
	Status  Status              `json:"status,omitempty" enum:"waiting,confirmed,declined"`
	Refusal *problem.Problem    `json:"refusal,omitempty"`
}

// MaxIDsPerRead is how many wallet transactions one search may name.
const MaxIDsPerRead = 500

// Search selects wallet transactions, newest first. Every filter given must match.
type Search struct {
	httpapi.PageQuery
	IDs                   []string   `query:"ids" maxItems:"500" doc:"Separated by commas"`
	LemonwayTransactionID int64      `query:"lemonwayTransactionId" minimum:"1"`
	UserID                UserID     `query:"userId" doc:"On either side"`
	LemonwayID            LemonwayID `query:"lemonwayId" doc:"A wallet, on either side"`
	Status                Status     `query:"status" enum:"waiting,confirmed,declined"`
	NeedsOperator         bool       `query:"needsOperator"`
}
