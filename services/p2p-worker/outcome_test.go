package p2pworker_test

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	p2pworker "github.com/ledgerway/ledgerway/services/p2p-worker"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/simulator/control"
)

var duplicateModes = []control.DuplicateMode{control.DuplicateRefuse, control.DuplicateOriginal, control.DuplicateExecute}

func TestAFaultThatPassesPaysOnce(t *testing.T) {
	w := newWorld(t)
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	var paid money.Balance
	for _, mode := range duplicateModes {
		w.set(control.Settings{DuplicateReference: mode, SearchMissIsEmpty: mode == control.DuplicateOriginal})
		for _, fault := range []control.Fault{
			{Kind: control.FaultLostReply},
			{Kind: control.FaultReset},
			{Kind: control.FaultServerError},
			{Kind: control.FaultServerError, Executed: true},
			{Kind: control.FaultRateLimit},
			{Kind: control.FaultExpiredToken},
			{Kind: control.FaultBusinessCode, Code: 297, Executed: true},
			{Kind: control.FaultBusinessCode, Code: 9999},
			{Kind: control.FaultGarbage, Executed: true, BodyBytes: 5 << 20},
			{Kind: control.FaultGarbage, HTTPStatus: 400},
		} {
			fault.Count = 1
			w.fault(fault)
			p2p := w.confirmed(w.transfer(ana, ben, 1)).LemonwayP2P
			paid++
			assert.Equal(t, 1, w.movements(p2p.WalletTransactionID.String()), "%s, %+v", mode, fault)
			if fault.Kind != control.FaultExpiredToken {
				require.Len(t, p2p.Attempts, 2, "%s, %+v", mode, fault)
				assert.NotEmpty(t, p2p.Attempts[0].RawError)
				assert.LessOrEqual(t, utf8.RuneCountInString(p2p.Attempts[0].RawError), 500)
			}
		}
	}
	w.has(ben, paid, 0)
	w.booksAgree()
}

func TestADefinitiveRefusalDeclinesWithItsCause(t *testing.T) {
	w := newWorld(t)
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	for _, status := range []int{200, 400, 403} {
		for code, cause := range map[int]p2papi.BusinessErrorType{
			110: p2papi.ErrorInsufficientFunds, 147: p2papi.ErrorWalletNotFound, 168: p2papi.ErrorWalletBlocked, 111: p2papi.ErrorKYCRequired,
			100: p2papi.ErrorLimitExceeded, 234: p2papi.ErrorInvalidRequest, 304: p2papi.ErrorRefused,
		} {
			w.fault(control.Fault{Kind: control.FaultBusinessCode, Code: code, HTTPStatus: status, Count: 1})
			assert.Equal(t, cause, w.declined(w.transfer(ana, ben, 10)).LemonwayP2P.BusinessErrorType)
		}
	}
	w.fault(control.Fault{Kind: control.FaultFailed, Count: 1})
	assert.Equal(t, p2papi.ErrorRefused, w.declined(w.transfer(ana, ben, 10)).LemonwayP2P.BusinessErrorType)
	w.has(ana, 1000, 0)
}

func TestAFaultOfConfigurationPausesAndDeclinesNothing(t *testing.T) {
	w := newWorld(t)
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	for _, fault := range []control.Fault{
		{Kind: control.FaultForbidden}, {Kind: control.FaultExpiredToken}, {Kind: control.FaultBusinessCode, Code: 283},
	} {
		w.fault(fault)
		id := w.transfer(ana, ben, 10)
		w.until("the attempt is stored", func() bool { return len(w.read(id).LemonwayP2P.Attempts) > 0 })
		assert.True(t, must(w.Stats(w.ctx)).Pipeline.Paused, "%+v", fault)
		w.heal()
		w.resume()
		assert.Len(t, w.confirmed(id).LemonwayP2P.Attempts, 2)
	}
	w.has(ben, 30, 0)
}

func TestATechnicalWalletUnknownToLemonwayPauses(t *testing.T) {
	w := newWorld(t)
	ana := w.user("ana", 1000)
	w.fault(control.Fault{Kind: control.FaultBusinessCode, Code: 147}, control.Fault{Kind: control.FaultBusinessCode, Code: 147, Route: control.RouteAccount})
	card := must(w.BuyGiftCard(w.ctx, operator(), p2papi.GiftCardRequest{BuyerID: ana.UserID, Amount: 10}))
	w.until("it pauses", func() bool { return must(w.Stats(w.ctx)).Pipeline.Paused })
	w.heal()
	w.resume()
	w.confirmed(card.WalletTransactionID)
}

func TestAnOutageDeclinesNothingAndEndsByItself(t *testing.T) {
	w := newWorld(t, func(c *p2pworker.Config) { c.Patience = 3 })
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	w.fault(control.Fault{Kind: control.FaultServerError}, control.Fault{Kind: control.FaultServerError, Route: control.RouteP2PSearch})
	first, second := w.transfer(ana, ben, 10), w.transfer(ana, ben, 20)
	w.needs(first, p2papi.AttentionOutcomeUnknown)
	assert.Empty(t, w.read(second).LemonwayP2P.Attempts, "it waits behind the first")
	w.heal()
	assert.Empty(t, w.confirmed(first).Attention)
	w.confirmed(second)
	w.has(ben, 30, 0)
}

func TestRetryAfterIsHonoured(t *testing.T) {
	w := newWorld(t)
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	w.fault(control.Fault{Kind: control.FaultRateLimit, RetryAfter: control.Duration(time.Second), Count: 1})
	w.confirmed(w.transfer(ana, ben, 10))
	journal := must(w.sim.Journal(w.ctx))
	refused, next := journal[len(journal)-2], journal[len(journal)-1]
	require.Equal(t, 429, refused.HTTPStatus)
	assert.GreaterOrEqual(t, next.At.Sub(refused.At), time.Second)
}

func TestCallsKeepWithinTheirLimits(t *testing.T) {
	w := newWorld(t, func(c *p2pworker.Config) { c.LemonwayConcurrency, c.LemonwayRate = 2, 20 })
	ben := w.user("ben", 0)
	w.fund(technical("checkout"), 1000)
	w.pause()
	for i := range 40 {
		must(w.Credit(w.ctx, operator(), p2papi.CreditRequest{
			Kind: p2papi.KindTopUpCheckout, UserID: ben.UserID, Occasion: strings.Repeat("x", i+1), Balances: p2papi.Balances{WithdrawableBalance: 1},
		}))
	}
	w.set(control.Settings{MaxInFlight: 2})
	w.fault(control.Fault{Kind: control.FaultLatency, Delay: control.Duration(200 * time.Millisecond), Count: 4})
	started := time.Now()
	w.resume()
	w.drained()
	assert.GreaterOrEqual(t, time.Since(started), (40-3)*time.Second/20)
	for _, request := range must(w.sim.Journal(w.ctx)) {
		assert.NotEqual(t, 429, request.HTTPStatus)
	}
}

func TestAResendThatIsRefusedIsNotBelievedAtOnce(t *testing.T) {
	w := newWorld(t)
	ana, ben := w.user("ana", 100), w.user("ben", 0)
	w.set(control.Settings{DuplicateCheckedLast: true})
	// The first search misses the payment, so the resend finds the wallet empty.
	w.fault(control.Fault{Kind: control.FaultLostReply, Count: 1},
		control.Fault{Kind: control.FaultBusinessCode, Code: 143, Route: control.RouteP2PSearch, Count: 1})
	assert.Contains(t, w.confirmed(w.transfer(ana, ben, 100)).LemonwayP2P.Attempts[1].RawError, "110")

	w.fault(control.Fault{Kind: control.FaultReset, Count: 1}, control.Fault{Kind: control.FaultBusinessCode, Code: 167, Count: 1})
	refused := w.declined(w.transfer(ben, ana, 100)).LemonwayP2P
	assert.Equal(t, []any{p2papi.ErrorWalletBlocked, 3}, []any{refused.BusinessErrorType, len(refused.Attempts)})
	w.has(ben, 100, 0)
}

func TestAP2PLeftPendingIsNeverSentAgain(t *testing.T) {
	w := newWorld(t, func(c *p2pworker.Config) { c.Patience = 2 })
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	for status, want := range map[control.Status]p2papi.Status{control.StatusSucceeded: p2papi.StatusConfirmed, control.StatusFailed: p2papi.StatusDeclined} {
		w.fault(control.Fault{Kind: control.FaultPending, Count: 1})
		id := w.transfer(ana, ben, 10)
		w.needs(id, p2papi.AttentionOutcomeUnknown)
		sent := must(w.sim.Transactions(w.ctx, control.TransactionFilter{Reference: id.String()}))
		require.Len(t, sent, 1)
		assert.Equal(t, p2papi.CodeIllegalTransition, refusal(insist(w, func() (p2papi.WalletTransaction, error) {
			return w.Resolve(w.ctx, operator(), id, p2papi.ResolveRequest{Outcome: p2papi.ActionFailed, Reason: "it is taking long"})
		})), "it may still pay")
		must(w.sim.Finalise(w.ctx, sent[0].ID, status))
		w.ended(id, want)
	}
	w.has(ben, 10, 0)
}

func TestAnOperatorDecidesWhatStaysUnknown(t *testing.T) {
	w := newWorld(t, func(c *p2pworker.Config) { c.ManualResend = true })
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	inDoubt := func(kind control.FaultKind) p2papi.WalletTransactionID {
		w.fault(control.Fault{Kind: kind, Count: 1})
		id := w.transfer(ana, ben, 10)
		w.needs(id, p2papi.AttentionOutcomeUnknown)
		return id
	}
	resolve := func(id p2papi.WalletTransactionID, outcome p2papi.Action, p2p int64) problem.Code {
		return refusal(insist(w, func() (p2papi.WalletTransaction, error) {
			return w.Resolve(w.ctx, operator(), id, p2papi.ResolveRequest{Outcome: outcome, LemonwayP2PID: p2p, Reason: "asked Lemonway"})
		}))
	}

	retried := inDoubt(control.FaultReset)
	assert.Equal(t, retried, must(w.WalletTransactions(w.ctx, p2papi.Search{NeedsOperator: true})).Items[0].ID)
	must(insist(w, func() (p2papi.WalletTransaction, error) {
		return w.Retry(w.ctx, operator(), retried, p2papi.ReasonRequest{})
	}))
	assert.Equal(t, p2papi.ActionRetried, w.confirmed(retried).Interventions[0].Action)
	assert.Equal(t, p2papi.CodeIllegalTransition, resolve(retried, p2papi.ActionFailed, 0))

	failed := inDoubt(control.FaultReset)
	assert.Equal(t, problem.InvalidRequest, resolve(failed, p2papi.ActionDismissed, 0))
	assert.Equal(t, problem.InvalidRequest, resolve(failed, p2papi.ActionSucceeded, 0))
	assert.Empty(t, resolve(failed, p2papi.ActionFailed, 0))
	w.declined(failed)

	w.set(control.Settings{SearchLag: control.Duration(time.Hour)})
	hidden := inDoubt(control.FaultLostReply)
	w.pause()
	w.until("no search is under way", func() bool { return w.db.Int(t, `SELECT count(claimed_at) FROM p2p.queue`) == 0 })
	w.set(control.Settings{})
	assert.Equal(t, p2papi.CodeIllegalTransition, resolve(hidden, p2papi.ActionFailed, 0), "Lemonway now shows it as paid")
	assert.Empty(t, resolve(hidden, p2papi.ActionSucceeded, int64(must(w.sim.Transactions(w.ctx, control.TransactionFilter{Reference: hidden.String()}))[0].ID)))
	w.confirmed(hidden)
	w.has(ben, 20, 0)
	w.booksAgree()
}

func TestALongCommentIsCutOnACharacterBoundary(t *testing.T) {
	w := newWorld(t)
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	w.set(control.Settings{CommentInUTF16: true, ForbiddenCharacters: "*&#=<>"})
	for text, want := range map[string]string{
		strings.Repeat("é", 300):                            strings.Repeat("é", 140),
		strings.Repeat("é", 139) + strings.Repeat("🎉", 161): strings.Repeat("é", 139),
		strings.Repeat("é🎉", 150):                           strings.Repeat("é🎉", 46) + "é",
		"<a>\n&":                                            " a   ",
	} {
		request := transferOf(ana, ben, 1)
		request.Description = text
		paid := w.confirmed(must(w.Transfer(w.ctx, operator(), request)).ID)
		assert.Equal(t, want, must(w.sim.Transactions(w.ctx, control.TransactionFilter{Reference: paid.ID.String()}))[0].Comment)
	}
}
