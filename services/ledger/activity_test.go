package ledger_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

func TestTwoReplicasCountEachTransactionAndFailureOnce(t *testing.T) {
	f := start(t, func(config *ledger.Config) { config.SweepInterval = 5 * time.Millisecond })
	payer, payee := f.xaf(1000), f.xaf(0)
	for range 30 {
		f.pay(payer, payee, 10)
	}
	f.eur(2500)
	unaffordable := f.create(intent(money.XAF, payer, payee, 5000), ledgerapi.IntentPINVerified)
	require.Equal(t, ledgerapi.CodeInsufficientFunds, code(f.step(unaffordable.ID, ledgerapi.IntentSucceeded)))

	require.Eventually(t, func() bool {
		return f.db.Int(t, `SELECT h.seq - a.seq FROM ledger_wallet.head h, ledger_wallet.activity_head a`) == 0
	}, time.Minute, 10*time.Millisecond)
	for _, step := range []ledgerapi.ActivityStep{ledgerapi.StepMinute, ledgerapi.StepHour, ledgerapi.StepDay} {
		totals := map[money.Currency][3]int64{}
		for _, period := range must(f.Activity(f.ctx, ledgerapi.ActivityQuery{Step: step, From: time.Now().AddDate(0, 0, -2)})) {
			sum := totals[period.Currency]
			totals[period.Currency] = [3]int64{sum[0] + period.Transactions, sum[1] + int64(period.Volume), sum[2] + period.Failures}
		}
		assert.Equal(t, map[money.Currency][3]int64{money.XAF: {31, 1300, 1}, money.EUR: {1, 2500, 0}}, totals, step)
		assert.Empty(t, must(f.Activity(f.ctx, ledgerapi.ActivityQuery{Step: step, From: time.Now().Add(time.Hour)})))
	}
}
