package books

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Book records money that entered or left the provider. The treasury is its other side.
type Book struct {
	plain
	ledgerapi.BookingRequest
}

func (c Book) treasury() ledgerapi.AccountID {
	return ledgerapi.SystemAccount(ledgerapi.AccountTreasury, c.Currency)
}

// Check implements Command.
func (c Book) Check() *problem.Problem {
	if !c.Currency.Backed() {
		return problem.Invalid("currency", "%s is not kept at the provider; make a transfer with the treasury", c.Currency)
	}
	return checkDistinct("accountIds", c.AccountIDs)
}

// Want implements Command.
func (c Book) Want(b *Books) {
	b.Externals.Want(c.ExternalID)
	b.Accounts.Want(c.treasury())
	b.Accounts.Want(c.ReceivableAccountID)
	for _, account := range c.AccountIDs {
		b.Accounts.Want(account)
	}
}

// Apply implements Command.
func (c Book) Apply(b *Books, by Requester) (int, any, *problem.Problem) {
	if refusal := b.expectAll("accountIds", c.AccountIDs, c.Currency); refusal != nil {
		return 0, nil, refusal
	}
	receivable := b.Accounts.get(c.ReceivableAccountID)
	if !c.ReceivableAccountID.IsZero() &&
		(receivable == nil || receivable.Type != ledgerapi.AccountTreasury || receivable.Currency != c.Currency || receivable.ID == c.treasury()) {
		return 0, nil, problem.Invalid("receivableAccountId", "must be a treasury account in %s, other than the platform's", c.Currency)
	}

	var legs []leg
	if c.Type == ledgerapi.TypeMoneyIn {
		legs = c.legsIn(receivable)
	} else {
		legs = c.legsOut(b)
	}
	same := func(earlier []leg) bool {
		return slices.ContainsFunc(append(slices.Clip(c.AccountIDs), c.ReceivableAccountID), func(account ledgerapi.AccountID) bool {
			return earlier[0].From == account || earlier[0].To == account
		})
	}
	receipt, refusal := b.postExternal(ledgerapi.Transaction{
		Type: c.Type, Currency: c.Currency, Amount: c.Amount, Note: c.Note,
		ExternalID: c.ExternalID, CreatedBy: by.Actor, InitiatedAt: by.ReceivedAt,
	}, legs, nil, same)
	return http.StatusCreated, receipt, refusal
}

func (c Book) legsIn(receivable *Account) (legs []leg) {
	rest := c.Amount
	if receivable != nil && receivable.Balance < 0 {
		repaid := min(rest, money.Amount(-receivable.Balance))
		legs, rest = append(legs, principal(c.treasury(), receivable.ID, repaid)), rest-repaid
	}
	if rest > 0 {
		legs = append(legs, principal(c.treasury(), c.AccountIDs[0], rest))
	}
	return legs
}

func (c Book) legsOut(b *Books) (legs []leg) {
	sources := c.AccountIDs
	if !c.ReceivableAccountID.IsZero() {
		sources = append(slices.Clip(sources), c.ReceivableAccountID)
	}
	for _, share := range b.draw(sources, c.Amount) {
		legs = append(legs, principal(share.AccountID, c.treasury(), share.Amount))
	}
	return legs
}

// draw takes what each account has available before going on to the next. The
// last is asked for all the rest, and reserve refuses if it cannot give that.
func (b *Books) draw(accounts []ledgerapi.AccountID, amount money.Amount) (shares []ledgerapi.Share) {
	for i, account := range accounts {
		part := amount
		if i < len(accounts)-1 {
			part = min(amount, money.Amount(b.Accounts.get(account).Available))
		}
		if part > 0 {
			shares, amount = append(shares, ledgerapi.Share{AccountID: account, Amount: part}), amount-part
		}
	}
	return shares
}

func checkDistinct(list string, accounts []ledgerapi.AccountID) *problem.Problem {
	for i, account := range accounts {
		if slices.Contains(accounts[:i], account) {
			return problem.Invalid(fmt.Sprintf("%s[%d]", list, i), "names an account twice")
		}
	}
	return nil
}

func (b *Books) expectAll(list string, accounts []ledgerapi.AccountID, currency money.Currency) *problem.Problem {
	for i, account := range accounts {
		if refusal := b.expect(fmt.Sprintf("%s[%d]", list, i), account, currency); refusal != nil {
			return refusal
		}
	}
	return nil
}
