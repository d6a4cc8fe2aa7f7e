package books

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// External is the transaction that has an external id.
type External = ledgerapi.Transaction

// postExternal is post for a transaction that may have an external id. If that is
// in the books already, same says whether it names this movement or another.
func (b *Books) postExternal(t ledgerapi.Transaction, legs []leg, limits []ledgerapi.Limit, same func([]leg) bool) (ledgerapi.Receipt, *problem.Problem) {
	if earlier := b.Externals.get(t.ExternalID); earlier != nil {
		if earlier.Type != t.Type || earlier.Amount != t.Amount || !same(legsIn(earlier)) {
			return ledgerapi.Receipt{}, conflict(ledgerapi.CodeExternalIDReused, "This external id belongs to transaction %s, which is different.", earlier.Reference)
		}
		return earlier.Receipt, nil
	}
	receipt, refusal := b.post(t, legs, limits)
	if refusal == nil && t.ExternalID != "" {
		*b.Externals.edit(b, t.ExternalID) = b.Posted[len(b.Posted)-1].Transaction
	}
	return receipt, refusal
}

// legsIn reads a transaction's legs back from its entries.
func legsIn(t *ledgerapi.Transaction) (legs []leg) {
	for pair := range slices.Chunk(t.Entries, 2) {
		debit, credit := pair[0], pair[1]
		legs = append(legs, leg{ledgerapi.Leg{From: debit.AccountID, To: credit.AccountID, Amount: debit.Amount}, debit.Purpose})
	}
	return legs
}

// Transfer moves XAF or XOF at once.
type Transfer struct {
	plain
	*ledgerapi.TransferRequest
}

// Check implements Command.
func (c Transfer) Check() *problem.Problem {
	switch {
	case c.Currency.Backed():
		return problem.Invalid("currency", "%s moves only with the provider, by a hold or a booking", c.Currency)
	case reserved(c.Type):
		return problem.Invalid("type", "%s has a route of its own", c.Type)
	}
	return cmp.Or(checkPayment(c.Payment), checkLimits(c.Limits))
}

// Want implements Command.
func (c Transfer) Want(b *Books) {
	b.wantLegs(legsOf(c.Payment))
	b.wantLimits(c.Limits)
	b.Externals.Want(c.ExternalID)
}

// Apply implements Command.
func (c Transfer) Apply(b *Books, by Requester) (int, any, *problem.Problem) {
	receipt, refusal := c.pay(b, by)
	return http.StatusCreated, receipt, refusal
}

func (c Transfer) pay(b *Books, by Requester) (ledgerapi.Receipt, *problem.Problem) {
	if refusal := b.expectPayment(c.Payment); refusal != nil {
		return ledgerapi.Receipt{}, refusal
	}
	legs := legsOf(c.Payment)
	// Fees are not compared: the rules may have changed between two tries.
	same := func(earlier []leg) bool { return earlier[0] == legs[0] }
	return b.postExternal(ledgerapi.Transaction{
		Type: cmp.Or(c.Type, ledgerapi.TypeTransfer), Currency: c.Currency, Amount: c.Amount, Fee: c.Fee, Note: c.Note,
		ExternalID: c.ExternalID, CreatedBy: by.Actor, InitiatedAt: by.ReceivedAt,
	}, legs, c.Limits, same)
}

// Batch makes transfers in order.
type Batch struct{ ledgerapi.BatchRequest }

func (c Batch) item(i int) Transfer { return Transfer{TransferRequest: &c.Transfers[i]} }

// Check implements Command.
func (c Batch) Check() *problem.Problem {
	for i := range c.Transfers {
		if refusal := c.item(i).Check(); refusal != nil {
			return within("transfers", i, refusal)
		}
	}
	return nil
}

// Weight implements Command.
func (c Batch) Weight() int { return len(c.Transfers) }

// Want implements Command.
func (c Batch) Want(b *Books) {
	for i := range c.Transfers {
		c.item(i).Want(b)
	}
}

// Apply implements Command.
func (c Batch) Apply(b *Books, by Requester) (int, any, *problem.Problem) {
	results := make([]ledgerapi.TransferResult, len(c.Transfers))
	refusal := b.atomically(func() *problem.Problem {
		for i := range c.Transfers {
			switch receipt, refusal := c.item(i).pay(b, by); {
			case refusal == nil:
				results[i].Receipt = &receipt
			case c.Mode == ledgerapi.BatchAtomic:
				return within("transfers", i, refusal)
			default:
				results[i].Refusal = refusal
			}
		}
		return nil
	})
	return http.StatusOK, ledgerapi.BatchReply{Results: results}, refusal
}
