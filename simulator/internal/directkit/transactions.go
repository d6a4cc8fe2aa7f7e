package directkit

import (
	"strconv"

	"github.com/ledgerway/ledgerway/simulator/control"
)

// Lemonway's payment methods.
var methods = map[control.Kind]int{
	control.KindCard:       0,
	control.KindChargeback: 0,
	control.KindWire:       1,
	control.KindMoneyOut:   3,
	control.KindP2P:        4,
}

// Lemonway has two scales of status, on which 0 and 3 mean opposite things.
type scale map[control.Status]int

var (
	p2pScale     = scale{control.StatusPending: 0, control.StatusSucceeded: 3, control.StatusFailed: 4}
	moneyInScale = scale{control.StatusSucceeded: 0, control.StatusFailed: 3, control.StatusPending: 4}
)

type transaction struct {
	ID               control.TransactionID `json:"id"`
	Method           int                   `json:"method"`
	MethodDetails    int                   `json:"methodDetails"`
	Date             int64                 `json:"date"`
	ExecutionDate    int64                 `json:"executionDate,omitempty"`
	CommissionAmount control.Cents         `json:"commissionAmount"`
	Comment          string                `json:"comment"`
	Status           int                   `json:"status"`
	Reference        *string               `json:"reference"`
}

func (s scale) common(tx control.Transaction) transaction {
	common := transaction{
		ID: tx.ID, Method: methods[tx.Kind], Date: tx.CreatedAt.Unix(),
		CommissionAmount: tx.Commission, Comment: tx.Comment, Status: s[tx.Status],
	}
	if !tx.ExecutedAt.IsZero() {
		common.ExecutionDate = tx.ExecutedAt.Unix()
	}
	if reference := tx.Reference; reference != "" {
		common.Reference = &reference
	}
	return common
}

type transactionP2P struct {
	transaction
	SenderAccountID   string          `json:"senderAccountId"`
	ReceiverAccountID string          `json:"receiverAccountId"`
	DebitAmount       control.Cents   `json:"debitAmount"`
	CreditAmount      control.Cents   `json:"creditAmount"`
	IsFee             bool            `json:"isFee"`
	PrivateData       *values[string] `json:"privateData,omitempty"`
	ScheduledDate     string          `json:"scheduledDate,omitempty"`
}

func (s scale) p2p(tx control.Transaction) transactionP2P {
	p2p := transactionP2P{
		transaction:     s.common(tx),
		SenderAccountID: tx.From, ReceiverAccountID: tx.To, DebitAmount: tx.Amount, CreditAmount: tx.Amount,
	}
	if len(tx.PrivateData) > 0 {
		p2p.PrivateData = &values[string]{tx.PrivateData}
	}
	if !tx.ScheduledFor.IsZero() {
		p2p.ScheduledDate = strconv.FormatInt(tx.ScheduledFor.Unix(), 10)
	}
	return p2p
}

type transactionIn struct {
	transaction
	ReceiverAccountID string        `json:"receiverAccountId"`
	CreditAmount      control.Cents `json:"creditAmount"`
}

func (s scale) moneyIn(tx control.Transaction) transactionIn {
	if tx.Kind == control.KindChargeback {
		return transactionIn{s.common(tx), tx.From, -tx.Amount}
	}
	return transactionIn{s.common(tx), tx.To, tx.Amount - tx.Commission}
}

type transactionOut struct {
	transaction
	SenderAccountID string                `json:"senderAccountId"`
	DebitAmount     control.Cents         `json:"debitAmount"`
	IBANID          int64                 `json:"IbanId,omitempty"`
	OriginID        control.TransactionID `json:"originId,omitempty"`
}

func (s scale) moneyOut(tx control.Transaction) transactionOut {
	return transactionOut{s.common(tx), tx.From, tx.Amount, tx.IBANID, tx.OriginID}
}

type historyItem struct {
	In  *transactionIn  `json:"transactionIn,omitempty"`
	Out *transactionOut `json:"transactionOut,omitempty"`
	P2P *transactionP2P `json:"transactionP2P,omitempty"`
}

// historyItem uses its scale for P2Ps only.
func (s scale) historyItem(tx control.Transaction) historyItem {
	switch tx.Kind {
	case control.KindP2P:
		return historyItem{P2P: new(s.p2p(tx))}
	case control.KindWire, control.KindCard:
		return historyItem{In: new(moneyInScale.moneyIn(tx))}
	default:
		return historyItem{Out: new(moneyInScale.moneyOut(tx))}
	}
}
