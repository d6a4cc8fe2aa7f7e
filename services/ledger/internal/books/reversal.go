package books

import (
	"net/http"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Original is a transaction that a command wants to reverse.
type Original struct {
	ledgerapi.Transaction
	// Reversed is also true while a hold that reverses it is open.
	Reversed bool
}

func (b *Books) wantOriginal(transaction ledgerapi.TransactionID) {
	if original := b.Originals.Want(transaction); original != nil {
		b.wantLegs(legsIn(&original.Transaction))
	}
}

// mirror returns the legs that undo a transaction, if it may be undone.
func (b *Books) mirror(transaction ledgerapi.TransactionID) ([]leg, *problem.Problem) {
	original := b.Originals.get(transaction)
	switch {
	case original == nil:
		return nil, problem.Missing("transaction")
	case reserved(original.Type):
		return nil, conflict(ledgerapi.CodeIllegalTransition, "A transaction of type %s cannot be reversed. Make an adjustment instead.", original.Type)
	case original.Reversed:
		return nil, conflict(ledgerapi.CodeAlreadyReversed, "Transaction %s is reversed already.", original.Reference)
	}
	legs := legsIn(&original.Transaction)
	for i, l := range legs {
		legs[i].From, legs[i].To = l.To, l.From
	}
	return legs, nil
}

// Reverse undoes an XAF or XOF transaction with new entries.
type Reverse struct {
	plain
	Transaction ledgerapi.TransactionID
	ledgerapi.ReversalRequest
}

// Want implements Command.
func (c Reverse) Want(b *Books) { b.wantOriginal(c.Transaction) }

// Apply implements Command.
func (c Reverse) Apply(b *Books, by Requester) (int, any, *problem.Problem) {
	legs, refusal := b.mirror(c.Transaction)
	if refusal != nil {
		return 0, nil, refusal
	}
	original := b.Originals.get(c.Transaction)
	if original.Currency.Backed() {
		return 0, nil, conflict(ledgerapi.CodeIllegalTransition, "%s moves only with the provider. Place a hold with reversesId.", original.Currency)
	}
	receipt, refusal := b.post(ledgerapi.Transaction{
		Type: ledgerapi.TypeReversal, Currency: original.Currency, Amount: original.Amount, Fee: original.Fee, Note: c.Note,
		ReversesID: original.ID, CreatedBy: by.Actor, InitiatedAt: by.ReceivedAt,
	}, legs, nil)
	if refusal == nil {
		b.Originals.edit(b, c.Transaction).Reversed = true
	}
	return http.StatusCreated, receipt, refusal
}
