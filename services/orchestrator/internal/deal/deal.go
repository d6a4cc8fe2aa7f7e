// Package deal applies the rules to a payment between two people. It touches no database.
package deal

import (
	"net/http"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

// Deal is a payment that an initiator proposes. Its counterparty is always a client.
type Deal struct {
	Type                    rules.PaymentType
	Currency                money.Currency
	Amount                  money.Amount
	Initiator, Counterparty users.Party
}

// Sides returns who pays and who is paid.
func (d *Deal) Sides() (payer, payee *users.Party) {
	if d.Type == rules.CashOut {
		return &d.Counterparty, &d.Initiator
	}
	return &d.Initiator, &d.Counterparty
}

// Client is the person whose tier the rules look at: the sender of a P2P, or an agent's customer.
func (d *Deal) Client() users.Party {
	if d.Type == rules.P2P {
		return d.Initiator
	}
	return d.Counterparty
}

// Check refuses a deal that the rules forbid whatever the balances.
func (d *Deal) Check(book *rules.Rules) error {
	switch {
	case (d.Type == rules.P2P) != (d.Initiator.Role == orchestratorapi.RoleClient):
		return problem.New(http.StatusForbidden, problem.Forbidden, "Clients start P2P payments; agents start CASH_IN and CASH_OUT.")
	case d.Counterparty.ID == d.Initiator.ID:
		return problem.Invalid("counterpartyId", "must be someone else")
	case d.Counterparty.Role != orchestratorapi.RoleClient:
		return problem.Invalid("counterpartyId", "there is no such client")
	case d.Initiator.Account.IsZero():
		return problem.Invalid("currency", "you have no %s account", d.Currency)
	case d.Counterparty.Account.IsZero():
		return problem.Invalid("currency", "the counterparty has no %s account", d.Currency)
	}
	if err := d.checkAmount(book.Tariff(d.Type, d.Currency)); err != nil {
		return err
	}
	if rule, forbidden := book.Restricted(d.Type, d.Currency, d.Client().Tier, d.Initiator.Country != d.Counterparty.Country); forbidden {
		return problem.New(http.StatusUnprocessableEntity, orchestratorapi.CodeRestricted, "%s", rule.Reason)
	}
	return d.CheckUsage(book, nil)
}

func (d *Deal) checkAmount(tariff rules.Tariff) error {
	least, most := max(1, tariff.Min), money.MaxAmount
	if d.Currency.Backed() {
		most = p2papi.MaxAmount
	}
	if tariff.Max != 0 {
		most = min(most, tariff.Max)
	}
	if least <= d.Amount && d.Amount <= most {
		return nil
	}
	refusal := problem.Invalid("amount", "must be from %s to %s", d.format(least), d.format(most))
	refusal.Code = orchestratorapi.CodeAmountOutOfRange
	return refusal
}

func (d *Deal) format(amount money.Amount) string { return d.Currency.Format(money.Balance(amount)) }

// Quote prices the deal.
func (d *Deal) Quote(book *rules.Rules) orchestratorapi.Quote {
	tariff := book.Tariff(d.Type, d.Currency)
	fee := tariff.Fee.On(d.Amount)
	return orchestratorapi.Quote{
		Currency: d.Currency, Amount: d.Amount, Fee: fee, Total: money.Balance(d.Amount + fee), Commission: tariff.Commission.On(d.Amount),
	}
}

// Payment is the deal as the ledger freezes it, given the commission accounts of the agent
// and of their organization, which is zero if they have none.
func (d *Deal) Payment(book *rules.Rules, agent, organization ledgerapi.AccountID) ledgerapi.Payment {
	tariff := book.Tariff(d.Type, d.Currency)
	payer, payee := d.Sides()
	payment := ledgerapi.Payment{
		PayerAccountID: payer.Account, PayeeAccountID: payee.Account, Currency: d.Currency, Amount: d.Amount, Fee: tariff.Fee.On(d.Amount),
	}
	toAgent, toOrganization := tariff.Commissions(d.Amount, !organization.IsZero())
	for _, share := range []ledgerapi.Share{{AccountID: agent, Amount: toAgent}, {AccountID: organization, Amount: toOrganization}} {
		if share.Amount > 0 {
			payment.Commissions = append(payment.Commissions, share)
		}
	}
	return payment
}
