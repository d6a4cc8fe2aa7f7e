package books

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

func TestPeriodsEndAtLocalMidnight(t *testing.T) {
	for _, test := range []struct {
		kind            ledgerapi.LimitKind
		zone, now, want string
	}{
		{ledgerapi.LimitDaily, "", "2027-01-02T23:59:59Z", "2027-01-03T00:00:00Z"},
		{ledgerapi.LimitDaily, "Africa/Douala", "2027-01-02T22:59:59Z", "2027-01-02T23:00:00Z"},
		{ledgerapi.LimitDaily, "Africa/Douala", "2027-01-02T23:00:00Z", "2027-01-03T23:00:00Z"},
		{ledgerapi.LimitDaily, "Europe/Paris", "2026-03-29T00:30:00Z", "2026-03-29T22:00:00Z"},
		{ledgerapi.LimitDaily, "America/Santiago", "2024-09-08T03:30:00Z", "2024-09-08T04:00:00Z"}, // that midnight was skipped
		{ledgerapi.LimitMonthly, "Africa/Abidjan", "2027-01-31T12:00:00Z", "2027-02-01T00:00:00Z"},
		{ledgerapi.LimitMonthly, "Africa/Douala", "2026-12-31T23:30:00Z", "2027-01-31T23:00:00Z"},
	} {
		now, err := time.Parse(time.RFC3339, test.now)
		require.NoError(t, err)
		assert.Equal(t, test.want, periodEnd(ledgerapi.Limit{Kind: test.kind, TimeZone: test.zone}, now).Format(time.RFC3339), test)
	}
}

func TestReleaseGivesNothingBackToALaterPeriod(t *testing.T) {
	b := &Books{Head: Head{Now: time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)}}
	limit := ledgerapi.Limit{Kind: ledgerapi.LimitDaily, AccountID: ledgerapi.AccountID{1}, Name: "sent", Max: 100}
	b.Accounts.Load(limit.AccountID, Account{})
	yesterday, refusal := b.count([]ledgerapi.Limit{limit}, 80)
	require.Nil(t, refusal)

	b.Head.Now = b.Head.Now.AddDate(0, 0, 1)
	_, refusal = b.count([]ledgerapi.Limit{limit}, 90)
	require.Nil(t, refusal)
	b.uncount(yesterday, 80)
	assert.Equal(t, money.Balance(90), b.Usage.get(counterOf(limit)).Used)
}
