package rules_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

func TestTheExampleReadsAlikeHoweverItWasSaved(t *testing.T) {
	want, err := rules.Parse(rules.Example)
	require.NoError(t, err)
	assert.Equal(t, rules.SampleBusinessRules(), want.BusinessRules)
	assert.EqualValues(t, 50, want.Tariff(rules.P2P, money.XAF).Fee.On(1000))

	windows := strings.ReplaceAll(string(rules.Example), "\n", "\r\n")
	wide := []byte{0xFF, 0xFE}
	for _, r := range windows {
		wide = append(wide, byte(r), byte(r>>8))
	}
	for _, saved := range []string{windows, "\uFEFF" + windows, "---\n" + string(rules.Example), string(wide)} {
		path := filepath.Join(t.TempDir(), "rules.yaml")
		require.NoError(t, os.WriteFile(path, []byte(saved), 0o600))
		got, err := rules.Load(path)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestWhatIsLeftOutGetsCautiousDefaults(t *testing.T) {
	defaults, err := rules.Load("")
	require.NoError(t, err)
	for _, currency := range money.Currencies {
		assert.Zero(t, defaults.Tariff(rules.P2P, currency).Fee.On(1000))
		assert.Positive(t, defaults.Ceilings(rules.TierBasic, currency).Float)
		for _, tier := range rules.Tiers {
			assert.Positive(t, defaults.Caps(tier, currency).Daily)
			assert.Less(t, defaults.Caps(tier, currency).Balance, defaults.Caps(rules.TierSandbox, currency).Balance)
		}
	}
	for _, source := range []string{"# nothing yet\n", "risk:\ncurrencies:\n", "currencies:\n  XAF:\n    agents:\n"} {
		got, err := rules.Parse([]byte(source))
		require.NoError(t, err, source)
		assert.Equal(t, defaults, got, source)
	}
	got, err := rules.Parse([]byte("risk: {lookups: {max: 1_000}}"))
	require.NoError(t, err)
	assert.Equal(t, rules.Rate{Max: 1000, Window: defaults.Risk.Lookups.Window}, got.Risk.Lookups)

	_, err = rules.Load(filepath.Join(t.TempDir(), "missing.yaml"))
	assert.ErrorContains(t, err, "missing.yaml")
}

func TestAFaultNamesItsLine(t *testing.T) {
	const p2p = "currencies:\n  XAF:\n    payments:\n      P2P:\n        "
	for _, c := range []struct {
		source  string
		line    int
		mention string
	}{
		{"timeZone: UTC\nfees: 1", 2, "fees"},
		{"timeZone: UTC\ntimeZone: UTC", 2, "timeZone"},
		{"timeZone: Africa/Duala", 1, "IANA"},
		{"timeZone: UTC\n---\ntimeZone: UTC", 3, "second"},
		{"currencies:\n\tXAF: {}", 2, ""},
		{"currencies:\n  USD: {}", 2, "one of"},
		{"currencies:\n  USD:\n    tiers: {}", 2, "one of"},
		{p2p + "minimum: 100", 5, "minimum"},
		{p2p + "min: 1.500", 5, "1.500"},
		{p2p + "min: '1.500'", 5, "1.500"},
		{p2p + "min: 1e3", 5, "1e3"},
		{p2p + "min: 0100", 5, "0100"},
		{p2p + "min: 1 500", 5, "1 500"},
		{p2p + "min: 1,500", 5, "1,500"},
		{p2p + "min: 99999999999999999999", 5, ""},
		{p2p + "min: -1", 5, "amount"},
		{p2p + "min: 500\n        max: 100", 6, "from 500"},
		{p2p + "fee:\n          - {upTo: 500}\n          - {upTo: 500}\n          - {}", 7, "from 501"},
		{p2p + "fee:\n          - {upTo: 500, fixed: 1}", 6, "last band"},
		{p2p + "fee:\n          - {fixed: 1}\n          - {fixed: 2}", 6, "upTo"},
		{p2p + "fee:\n          - basisPoints: 10001", 6, "10000"},
		{p2p + "commission: [{fixed: 1}]", 5, "no agent"},
		{"currencies:\n  EUR:\n    payments:\n      P2P:\n        fee: [{fixed: 1}]", 5, "EUR has no fees"},
		{"currencies:\n  EUR:\n    payments:\n      CASH_IN: {commission: [{fixed: 1}]}", 4, "no commissions"},
		{"currencies:\n  XAF:\n    tiers:\n      basic: {daily: 1, monthly: 1}", 4, "balance"},
		{"currencies:\n  XAF:\n    tiers:\n      sandbox: {daily: 1, monthly: 1, balance: 1}", 4, "one of"},
		{"restrictions:\n  - {tier: basic, reason: No}\n  - {reason: No}", 3, "every payment"},
		{"risk:\n  lookups:\n    max: 0", 3, "at least 1"},
		{"businessRules:\n  technicalWallets:\n    main: {lemonwayId: 007}", 3, "quotes"},
		{"risk:\n  roundTripWindow: 10", 2, "10m"},
		{"risk:\n  roundTripWindow: ten minutes", 2, "10m"},
		{"businessRules:\n  technicalWallets:\n    main: {lemonwayId: A}\n    tax: {lemonwayId: A}", 4, "already"},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			_, err := rules.Parse([]byte(strings.ReplaceAll("# Rules\n"+c.source, "\n", newline)))
			assert.ErrorContains(t, err, fmt.Sprintf("line %d: ", c.line+1), c.source)
			assert.ErrorContains(t, err, c.mention, c.source)
		}
	}
}
