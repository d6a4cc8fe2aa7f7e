package books

import (
	"fmt"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

func legsOf(p ledgerapi.Payment) []leg {
	legs := append(make([]leg, 0, 2+len(p.Commissions)), principal(p.PayerAccountID, p.PayeeAccountID, p.Amount))
	if p.Fee > 0 {
		fees := ledgerapi.SystemAccount(ledgerapi.AccountFeeCollection, p.Currency)
		legs = append(legs, leg{ledgerapi.Leg{From: p.PayerAccountID, To: fees, Amount: p.Fee}, ledgerapi.PurposeFee})
	}
	for _, share := range p.Commissions {
		treasury := ledgerapi.SystemAccount(ledgerapi.AccountTreasury, p.Currency)
		legs = append(legs, leg{ledgerapi.Leg{From: treasury, To: share.AccountID, Amount: share.Amount}, ledgerapi.PurposeCommission})
	}
	return legs
}

func (b *Books) wantLegs(legs []leg) {
	for _, l := range legs {
		b.Accounts.Want(l.From)
		b.Accounts.Want(l.To)
	}
}

func checkPayment(p ledgerapi.Payment) *problem.Problem {
	switch {
	case p.PayerAccountID == p.PayeeAccountID:
		return problem.Invalid("payeeAccountId", "must differ from payerAccountId")
	case p.Currency.Backed() && p.Fee > 0:
		return problem.Invalid("fee", "a payment in %s is one movement at the provider, so it has no fee", p.Currency)
	case p.Currency.Backed() && len(p.Commissions) > 0:
		return problem.Invalid("commissions", "a payment in %s is one movement at the provider, so it has no commission", p.Currency)
	case p.Fee > 0 && p.PayerAccountID == ledgerapi.SystemAccount(ledgerapi.AccountFeeCollection, p.Currency):
		return problem.Invalid("fee", "fee collection cannot pay itself a fee")
	}
	for i, share := range p.Commissions {
		if share.AccountID == ledgerapi.SystemAccount(ledgerapi.AccountTreasury, p.Currency) {
			return problem.Invalid(commissionField(i), "the treasury cannot pay itself a commission")
		}
	}
	return nil
}

// expectPayment refuses a payment that names the wrong accounts.
func (b *Books) expectPayment(p ledgerapi.Payment) *problem.Problem {
	if refusal := b.expect("payerAccountId", p.PayerAccountID, p.Currency); refusal != nil {
		return refusal
	}
	for i, share := range p.Commissions {
		if refusal := b.expect(commissionField(i), share.AccountID, p.Currency); refusal != nil {
			return refusal
		}
	}
	return b.expect("payeeAccountId", p.PayeeAccountID, p.Currency)
}

func commissionField(i int) string { return fmt.Sprintf("commissions[%d].accountId", i) }

// within names the list item that a refusal is about.
func within(list string, i int, refusal *problem.Problem) *problem.Problem {
	item := fmt.Sprintf("%s[%d]", list, i)
	if len(refusal.Errors) > 0 {
		return problem.Invalid(item+"."+refusal.Errors[0].Field, "%s", refusal.Errors[0].Message)
	}
	located := problem.New(refusal.Status, refusal.Code, "%s: %s", item, refusal.Detail)
	located.Errors = []problem.FieldError{{Field: item, Message: refusal.Detail}}
	return located
}
