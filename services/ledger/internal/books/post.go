package books

import (
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/internal/chain"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Posted is a new transaction.
type Posted struct {
	ledgerapi.Transaction
	Hash chain.Hash
}

// leg becomes one pair of entries.
type leg struct {
	ledgerapi.Leg
	purpose ledgerapi.Purpose
}

func principal(from, to ledgerapi.AccountID, amount money.Amount) leg {
	return leg{ledgerapi.Leg{From: from, To: to, Amount: amount}, ledgerapi.PurposePrincipal}
}

// reachesBlocked says whether a type of transaction corrects the books or records
// what has already happened, which blocking an account must not prevent.
func reachesBlocked(t ledgerapi.TransactionType) bool {
	return t == ledgerapi.TypeAdjustment || reserved(t)
}

// reserved says whether a type has a command of its own, and so cannot be claimed by another.
func reserved(t ledgerapi.TransactionType) bool {
	return t == ledgerapi.TypeReversal || t == ledgerapi.TypeMoneyIn || t == ledgerapi.TypeMoneyOut || t == ledgerapi.TypeChargeback
}

// admit refuses an account that may take no part in a transaction of this type.
func (b *Books) admit(accountID ledgerapi.AccountID, t ledgerapi.TransactionType) *problem.Problem {
	switch status := b.Accounts.get(accountID).Status; {
	case status == ledgerapi.AccountClosed:
		return refuse(ledgerapi.CodeAccountClosed, "Account %s is closed.", accountID)
	case status == ledgerapi.AccountBlocked && !reachesBlocked(t):
		return refuse(ledgerapi.CodeAccountBlocked, "Account %s is blocked.", accountID)
	}
	return nil
}

// reserve is the first half of every movement: it checks a leg and freezes its
// money. Once it has passed, nothing can stand in the way of settling the leg.
func (b *Books) reserve(l ledgerapi.Leg, t ledgerapi.TransactionType) *problem.Problem {
	if refusal := b.admit(l.From, t); refusal != nil {
		return refusal
	}
	amount := money.Balance(l.Amount)
	from := b.Accounts.edit(b, l.From)
	switch {
	case from.Type == ledgerapi.AccountBlack && t != ledgerapi.TypeReversal:
		return refuse(ledgerapi.CodeAccountBlocked, "Money in the black account is destroyed; only a reversal brings it back.")
	case from.Type != ledgerapi.AccountTreasury && from.Available < amount:
		return insufficient(l.From)
	case from.Available-amount < -money.MaxBalance || from.Frozen+amount > money.MaxBalance:
		return overflow(l.From)
	}
	from.Available -= amount
	from.Frozen += amount
	if l.To.IsZero() {
		return nil
	}

	if refusal := b.admit(l.To, t); refusal != nil {
		return refusal
	}
	to := b.Accounts.edit(b, l.To)
	to.Incoming += amount
	if max(to.Balance, 0)+to.Incoming > money.MaxBalance {
		return overflow(l.To)
	}
	return nil
}

// unreserve gives back what reserve froze.
func (b *Books) unreserve(l ledgerapi.Leg) {
	amount := money.Balance(l.Amount)
	from := b.Accounts.edit(b, l.From)
	from.Available += amount
	from.Frozen -= amount
	if !l.To.IsZero() {
		b.Accounts.edit(b, l.To).Incoming -= amount
	}
}

// settle is the second half: it moves the reserved legs and adds t to history, with their entries.
func (b *Books) settle(t ledgerapi.Transaction, legs []leg) ledgerapi.Receipt {
	t.ID = chain.TransactionID(b.Head.Now, len(b.Posted))
	t.Seq, t.CompletedAt = b.nextSeq(), b.Head.Now
	t.Reference = chain.Reference(t.Seq, t.CompletedAt)
	// The request was timed by another machine's clock.
	if t.InitiatedAt = t.InitiatedAt.Truncate(time.Microsecond); t.InitiatedAt.After(t.CompletedAt) {
		t.InitiatedAt = t.CompletedAt
	}

	t.Entries = make([]ledgerapi.Entry, 0, 2*len(legs))
	for _, l := range legs {
		amount := money.Balance(l.Amount)
		from, to := b.Accounts.edit(b, l.From), b.Accounts.edit(b, l.To)
		from.Frozen -= amount
		from.Balance -= amount
		to.Incoming -= amount
		to.Available += amount
		to.Balance += amount

		debit, credit := chain.EntryID(t.ID, len(t.Entries)), chain.EntryID(t.ID, len(t.Entries)+1)
		t.Entries = append(t.Entries, ledgerapi.Entry{
			ID: debit, CounterpartyEntryID: credit, TransactionID: t.ID, AccountID: l.From,
			Direction: ledgerapi.Debit, Purpose: l.purpose, Amount: l.Amount, BalanceAfter: from.Balance,
		}, ledgerapi.Entry{
			ID: credit, CounterpartyEntryID: debit, TransactionID: t.ID, AccountID: l.To,
			Direction: ledgerapi.Credit, Purpose: l.purpose, Amount: l.Amount, BalanceAfter: to.Balance,
		})
	}
	b.Head.Hash = chain.Next(b.Head.Hash, &t)
	b.Posted = append(b.Posted, &Posted{t, b.Head.Hash})
	return t.Receipt
}

// post moves money at once, or refuses and changes nothing.
func (b *Books) post(t ledgerapi.Transaction, legs []leg, limits []ledgerapi.Limit) (receipt ledgerapi.Receipt, refusal *problem.Problem) {
	refusal = b.atomically(func() *problem.Problem {
		for _, l := range legs {
			if refusal := b.reserve(l.Leg, t.Type); refusal != nil {
				return refusal
			}
		}
		receipt = b.settle(t, legs)
		_, refusal := b.count(limits, t.Amount)
		return refusal
	})
	return receipt, refusal
}

func insufficient(account ledgerapi.AccountID) *problem.Problem {
	return refuse(ledgerapi.CodeInsufficientFunds, "Account %s does not have enough available money.", account)
}

func overflow(account ledgerapi.AccountID) *problem.Problem {
	return refuse(ledgerapi.CodeBalanceOverflow, "The balance of account %s would pass the largest that the books keep.", account)
}
