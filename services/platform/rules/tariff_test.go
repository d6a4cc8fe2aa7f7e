package rules_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

func TestAnAmountIsPricedByItsBand(t *testing.T) {
	schedule := rules.Schedule{{UpTo: 5000, Fixed: 50}, {Fixed: 10, BasisPoints: 150, Cap: 2500}}
	for amount, want := range map[money.Amount]money.Amount{1: 50, 5000: 50, 5001: 85, 5066: 85, 5067: 86, 166_000: 2500, money.MaxAmount: 2500} {
		assert.Equal(t, want, schedule.On(amount), amount)
	}
	assert.EqualValues(t, 999_899_999_999_999, rules.BasisPoints(9999).Of(money.MaxAmount-1))
}

func TestARestrictionNeedsAllItsFieldsToMatch(t *testing.T) {
	book := rules.Rules{Restrictions: []rules.Restriction{{Type: rules.P2P, Currency: money.XAF, Tier: rules.TierBasic, CrossBorder: true}}}
	forbidden := func(_ rules.Restriction, found bool) bool { return found }
	assert.True(t, forbidden(book.Restricted(rules.P2P, money.XAF, rules.TierBasic, true)))
	assert.False(t, forbidden(book.Restricted(rules.CashIn, money.XAF, rules.TierBasic, true)))
	assert.False(t, forbidden(book.Restricted(rules.P2P, money.XOF, rules.TierBasic, true)))
	assert.False(t, forbidden(book.Restricted(rules.P2P, money.XAF, rules.TierPremium, true)))
	assert.False(t, forbidden(book.Restricted(rules.P2P, money.XAF, rules.TierBasic, false)))
}
