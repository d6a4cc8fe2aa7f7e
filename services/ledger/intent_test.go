package ledger_test

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/metadata"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

const (
	created     = ledgerapi.IntentCreated
	otpSent     = ledgerapi.IntentOTPSent
	otpVerified = ledgerapi.IntentOTPVerified
	pinVerified = ledgerapi.IntentPINVerified
	processing  = ledgerapi.IntentProcessing
	succeeded   = ledgerapi.IntentSucceeded
	failed      = ledgerapi.IntentFailed
	expired     = ledgerapi.IntentExpired
	canceled    = ledgerapi.IntentCanceled
)

func holdFor(intent ledgerapi.Intent) ledgerapi.HoldRequest {
	request := hold(intent.Currency, intent.PayerAccountID, intent.PayeeAccountID, intent.Amount)
	request.IntentID = intent.ID
	return request
}

func TestEveryTransitionFromEveryState(t *testing.T) {
	f := start(t, withoutSweeper)
	plain := func() ledgerapi.IntentRequest { return intent(money.XAF, treasury, fees, 10) }
	withOTP := func() ledgerapi.IntentRequest {
		request := plain()
		request.Type, request.RequiresOTP = ledgerapi.TypeCashOut, true
		return request
	}
	a, b := f.eur(1000), f.eur(0)
	type to = []ledgerapi.IntentStatus
	for name, state := range map[string]struct {
		reach   func() ledgerapi.Intent
		allowed to
	}{
		"created":          {func() ledgerapi.Intent { return f.create(plain()) }, to{pinVerified, failed, canceled}},
		"created with OTP": {func() ledgerapi.Intent { return f.create(withOTP()) }, to{otpSent, failed, canceled}},
		"OTP sent":         {func() ledgerapi.Intent { return f.create(withOTP(), otpSent) }, to{otpSent, otpVerified, failed, canceled}},
		"OTP verified":     {func() ledgerapi.Intent { return f.create(withOTP(), otpSent, otpVerified) }, to{pinVerified, failed, canceled}},
		"PIN verified":     {func() ledgerapi.Intent { return f.create(plain(), pinVerified) }, to{succeeded, failed, canceled}},
		"PIN verified EUR": {func() ledgerapi.Intent { return f.create(intent(money.EUR, a, b, 1), pinVerified) }, to{failed, canceled}},
		"succeeded":        {func() ledgerapi.Intent { return f.create(plain(), pinVerified, succeeded) }, nil},
		"failed":           {func() ledgerapi.Intent { return f.create(plain(), failed) }, nil},
		"canceled":         {func() ledgerapi.Intent { return f.create(plain(), canceled) }, nil},
		"processing past its deadline": {func() ledgerapi.Intent {
			paying := f.create(intent(money.EUR, a, b, 1), pinVerified)
			must(f.PlaceHold(f.ctx, alice, holdFor(paying)))
			f.passDeadline(paying.ID)
			return paying
		}, nil},
		"expired": {func() ledgerapi.Intent {
			late := f.create(plain())
			f.passDeadline(late.ID)
			require.Equal(t, ledgerapi.CodeIntentExpired, code(f.step(late.ID, pinVerified)))
			return late
		}, nil},
	} {
		for _, target := range (to{created, otpSent, otpVerified, pinVerified, processing, succeeded, failed, expired, canceled}) {
			subject := state.reach()
			before := f.written()
			request := ledgerapi.TransitionRequest{To: target}
			if target == failed {
				request.FailureCode = "risk_refused"
			}
			moved, err := f.Transition(f.ctx, fresh(), subject.ID, request)
			if slices.Contains(state.allowed, target) {
				require.NoError(t, err, "%s to %s", name, target)
				assert.Equal(t, target, moved.Status)
				assert.Equal(t, moved, must(f.Intent(f.ctx, subject.ID)))
			} else {
				assert.NotNil(t, problem.Refusal(err), "%s to %s", name, target)
				assert.Equal(t, before, f.written(), "%s to %s", name, target)
			}
		}
	}
}

func TestEachTransitionIsRecordedWithItsOrigin(t *testing.T) {
	f := start(t)
	request := intent(money.XAF, f.xaf(100), f.xaf(0), 60)
	request.Commissions = []ledgerapi.Share{{AccountID: f.xaf(0), Amount: 2}}
	subject := f.create(request, pinVerified)
	assert.Equal(t, 10*time.Minute, subject.ExpiresAt.Sub(subject.CreatedAt))
	assert.Equal(t, request.IntentTerms, subject.IntentTerms)
	assert.Equal(t, problem.NotFound, code(f.Transition(f.ctx, httpapi.Origin{Actor: "mallory"}, subject.ID, ledgerapi.TransitionRequest{To: succeeded})))

	origin := httpapi.Origin{Actor: "alice", IP: netip.MustParseAddr("2001:db8::7"), UserAgent: "Tecno\x00 \xffSpark"}
	paid := must(f.Transition(f.ctx, origin, subject.ID, ledgerapi.TransitionRequest{To: succeeded, Metadata: metadata.Object(`{"risk":"low"}`)}))

	events := must(f.IntentEvents(f.ctx, subject.ID))
	require.Len(t, events, 3)
	assert.Equal(t, []ledgerapi.IntentEventName{"intent_created", "pin_ok"}, []ledgerapi.IntentEventName{events[0].Event, events[1].Event})
	assert.Equal(t, ledgerapi.IntentEvent{
		Seq: events[2].Seq, IntentID: subject.ID, FromStatus: pinVerified, ToStatus: succeeded, Event: "transaction_completed",
		Actor: "alice", IP: origin.IP, UserAgent: "Tecno \uFFFDSpark", CreatedAt: paid.UpdatedAt,
		Metadata: metadata.Object(`{"reference":"` + paid.Reference + `","risk":"low"}`),
	}, events[2])
	assert.Equal(t, subject.CreatedAt, must(f.Transaction(f.ctx, paid.TransactionID)).InitiatedAt)
}

func TestFiftyConfirmsMakeOneTransaction(t *testing.T) {
	f := start(t)
	shared := fresh()
	for name, test := range map[string]struct {
		origin func() httpapi.Origin
		want   map[problem.Code]int
	}{
		"one key":        {func() httpapi.Origin { return shared }, map[problem.Code]int{"": 50}},
		"different keys": {fresh, map[problem.Code]int{"": 1, ledgerapi.CodeIllegalTransition: 49}},
		"no key":         {func() httpapi.Origin { return alice }, map[problem.Code]int{"": 1, ledgerapi.CodeIllegalTransition: 49}},
	} {
		subject := f.create(intent(money.XAF, f.xaf(1000), f.xaf(0), 10), pinVerified)
		assert.Equal(t, test.want, f.race(50, func(_ int, replica *ledgertest.Ledger) error {
			return errOf(replica.Transition(f.ctx, test.origin(), subject.ID, ledgerapi.TransitionRequest{To: succeeded}))
		}), name)
		assert.Equal(t, money.Balance(10), f.account(subject.PayeeAccountID).Balance, name)
	}
}

func TestRefusedPaymentFailsItsIntent(t *testing.T) {
	f := start(t)
	subject := f.create(intent(money.XAF, f.xaf(5), f.xaf(0), 10), pinVerified)
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, code(f.step(subject.ID, succeeded)))
	subject = must(f.Intent(f.ctx, subject.ID))
	assert.Equal(t, failed, subject.Status)
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, subject.FailureCode)
}

func TestQRCodeLocksOneIntentAndIsSpentForGood(t *testing.T) {
	f := start(t, withoutSweeper)
	customer, agent := f.xaf(100), f.xaf(0)
	cashOut := func() ledgerapi.IntentRequest {
		request := intent(money.XAF, customer, agent, 10)
		request.Type, request.QRToken = ledgerapi.TypeCashOut, "code-1"
		return request
	}
	noConsent := cashOut()
	noConsent.QRToken = ""
	assert.Equal(t, problem.InvalidRequest, code(f.CreateIntent(f.ctx, alice, noConsent)))

	first := f.create(cashOut(), pinVerified)
	assert.Equal(t, ledgerapi.CodeQRCodeLocked, code(f.CreateIntent(f.ctx, alice, cashOut())))

	// Nothing has marked it as expired, yet the code is free and the intent is dead.
	f.passDeadline(first.ID)
	var winner atomic.Pointer[ledgerapi.Intent]
	assert.Equal(t, map[problem.Code]int{"": 1, ledgerapi.CodeQRCodeLocked: 9}, f.race(10, func(_ int, replica *ledgertest.Ledger) error {
		second, err := replica.CreateIntent(f.ctx, alice, cashOut())
		if err == nil {
			winner.Store(&second)
		}
		return err
	}))
	assert.Equal(t, ledgerapi.CodeIntentExpired, code(f.step(first.ID, succeeded)))

	must(f.step(winner.Load().ID, pinVerified))
	must(f.step(winner.Load().ID, succeeded))
	assert.Equal(t, ledgerapi.CodeQRCodeSpent, code(f.CreateIntent(f.ctx, alice, cashOut())))
}

func TestSweeperExpiresIntentsAndPurgesKeys(t *testing.T) {
	f := start(t, func(config *ledger.Config) {
		config.SweepInterval, config.IntentLifetime = 20*time.Millisecond, time.Millisecond
	})
	request := intent(money.XAF, treasury, fees, 10)
	subject := f.create(request)
	f.db.Exec(t, `UPDATE ledger_wallet.idempotency_keys SET expires_at = now() - interval '1 hour'`)
	kept := f.pay(treasury, fees, 1)

	require.Eventually(t, func() bool {
		return must(f.Intent(f.ctx, subject.ID)).Status == expired && f.db.Int(t, `SELECT count(*) FROM ledger_wallet.idempotency_keys`) == 1
	}, time.Minute, 10*time.Millisecond)
	assert.Equal(t, 1, f.db.Int(t, `SELECT count(*) FROM ledger_wallet.idempotency_keys WHERE position($1::bytea IN response_body) > 0`, []byte(kept.Reference)))

	// The key has gone, and still leads to its intent.
	assert.Equal(t, subject.ID, must(f.IntentsByKey(f.ctx, "alice", request.IdempotencyKey))[0].ID)
	other := request
	other.Amount++
	assert.Equal(t, problem.KeyReused, code(f.CreateIntent(f.ctx, alice, other)))
	assert.Equal(t, subject.ID, f.create(request).ID)
}

func TestParallelIntentsCannotPassADailyLimitTogether(t *testing.T) {
	f := start(t)
	payer, payee := f.xaf(10_000), f.xaf(0)
	limits := []ledgerapi.Limit{{Kind: ledgerapi.LimitDaily, AccountID: payer, Name: "sent", Max: 3500, TimeZone: "Africa/Douala"}}
	confirm := func(_ int, replica *ledgertest.Ledger) error {
		subject := f.create(intent(money.XAF, payer, payee, 1000), pinVerified)
		return errOf(replica.Transition(f.ctx, alice, subject.ID, ledgerapi.TransitionRequest{To: succeeded, Limits: limits}))
	}
	assert.Equal(t, map[problem.Code]int{"": 3, ledgerapi.CodeLimitExceeded: 7}, f.race(10, confirm))
	usage := must(f.LimitUsage(f.ctx, payer))
	require.Len(t, usage, 1)
	assert.Equal(t, money.Balance(3000), usage[0].Used)
	assert.Equal(t, "23:00", usage[0].ResetsAt.Format("15:04"))

	f.db.Exec(t, `UPDATE ledger_wallet.limit_usage SET resets_at = now()`)
	assert.Empty(t, must(f.LimitUsage(f.ctx, payer)))
	assert.Equal(t, map[problem.Code]int{"": 3, ledgerapi.CodeLimitExceeded: 1}, f.race(4, confirm))
}

func TestEURIntentEndsWithItsHold(t *testing.T) {
	f := start(t)
	payer, payee := f.eur(100), f.eur(0)
	ready := func(amount money.Amount) ledgerapi.Intent {
		return f.create(intent(money.EUR, payer, payee, amount), pinVerified)
	}
	status := func(subject ledgerapi.Intent) string {
		subject = must(f.Intent(f.ctx, subject.ID))
		return strings.TrimSpace(fmt.Sprint(subject.Status, " ", subject.FailureCode))
	}

	paid, declined, tooMuch, unverified := ready(60), ready(30), ready(20), f.create(intent(money.EUR, payer, payee, 1))
	otherTerms := holdFor(paid)
	otherTerms.Amount, otherTerms.To[0].Amount = 61, 61
	assert.Equal(t, problem.InvalidRequest, code(f.PlaceHold(f.ctx, alice, otherTerms)))
	assert.Equal(t, ledgerapi.CodeIllegalTransition, code(f.PlaceHold(f.ctx, alice, holdFor(unverified))))

	first, second := must(f.PlaceHold(f.ctx, alice, holdFor(paid))), must(f.PlaceHold(f.ctx, alice, holdFor(declined)))
	assert.Equal(t, ledgerapi.CodeIllegalTransition, code(f.PlaceHold(f.ctx, alice, holdFor(paid))))
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, code(f.PlaceHold(f.ctx, alice, holdFor(tooMuch))))
	assert.Equal(t, "PROCESSING", status(paid))

	must(f.CaptureHold(f.ctx, httpapi.Origin{Actor: "worker"}, first.ID))
	must(f.ReleaseHold(f.ctx, httpapi.Origin{Actor: "worker"}, second.ID, ledgerapi.ReleaseRequest{FailureCode: "wallet_blocked"}))
	assert.Equal(t, []string{"SUCCEEDED", "FAILED wallet_blocked", "FAILED insufficient_funds", "CREATED"},
		[]string{status(paid), status(declined), status(tooMuch), status(unverified)})
	assert.Equal(t, []money.Balance{40, 60}, f.balances(payer, payee))
}
