package deal_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/deal"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

func TestCommissionSharesSumExactlyForEveryAmount(t *testing.T) {
	book, err := rules.Parse(rules.Example)
	require.NoError(t, err)
	agent, organization := id.New[ledgerapi.AccountID](), id.New[ledgerapi.AccountID]()
	for amount := money.Amount(1); amount <= 100_000; amount++ {
		fee, commission := min(amount*2/100, 4000), min(amount*7/1000, 1400)
		if amount <= 5000 {
			fee, commission = 100, 35
		}
		cashOut := deal.Deal{Type: rules.CashOut, Currency: money.XAF, Amount: amount}
		payment, quote := cashOut.Payment(book, agent, organization), cashOut.Quote(book)
		// The organization's fifth is rounded down, and the agent has the rest.
		shares := []ledgerapi.Share{{AccountID: agent, Amount: commission - commission/5}, {AccountID: organization, Amount: commission / 5}}
		if payment.Fee != fee || quote.Fee != fee || quote.Commission != commission || !slices.Equal(shares, payment.Commissions) {
			require.Failf(t, "wrong legs", "%d XAF gives %+v and %+v, not a fee of %d and %v", amount, payment, quote, fee, shares)
		}
	}
}

func TestAnEmptyShareMakesNoLeg(t *testing.T) {
	book, err := rules.Parse([]byte("currencies: {XAF: {payments: {CASH_IN: {commission: [{basisPoints: 100}], organizationBasisPoints: 2000}}}}"))
	require.NoError(t, err)
	agent, organization := id.New[ledgerapi.AccountID](), id.New[ledgerapi.AccountID]()
	shares := func(amount money.Amount, organization ledgerapi.AccountID) []ledgerapi.Share {
		return (&deal.Deal{Type: rules.CashIn, Currency: money.XAF, Amount: amount}).Payment(book, agent, organization).Commissions
	}
	assert.Empty(t, shares(99, organization))
	assert.Equal(t, []ledgerapi.Share{{AccountID: agent, Amount: 4}}, shares(499, organization))
	assert.Equal(t, []ledgerapi.Share{{AccountID: agent, Amount: 10}}, shares(1000, ledgerapi.AccountID{}))
}
