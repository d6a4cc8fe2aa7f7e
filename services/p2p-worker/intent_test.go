package p2pworker_test

import (
	"crypto/rand"
	"net/netip"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/simulator/control"
)

func as(user p2papi.Wallet) httpapi.Origin { return httpapi.Origin{Actor: httpapi.Actor(user.UserID)} }

func (w *world) intent(from, to p2papi.Wallet, amount money.Amount) p2papi.IntentPaymentRequest {
	intent := must(w.ledger.CreateIntent(w.ctx, as(from), ledgerapi.IntentRequest{
		IdempotencyKey: idempotency.Key(rand.Text()),
		IntentTerms: ledgerapi.IntentTerms{Type: ledgerapi.TypeP2P, Payment: ledgerapi.Payment{
			PayerAccountID: from.MainAccountID, PayeeAccountID: to.MainAccountID, Currency: money.EUR, Amount: amount,
		}},
	}))
	must(w.ledger.Transition(w.ctx, as(from), intent.ID, ledgerapi.TransitionRequest{To: ledgerapi.IntentPINVerified}))
	return p2papi.IntentPaymentRequest{IntentID: intent.ID}
}

func TestAnIntentIsPaidThroughProcessing(t *testing.T) {
	w := newWorld(t)
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	request := w.intent(ana, ben, 300)
	assert.Equal(t, problem.NotFound, refusal(w.PayIntent(w.ctx, as(ben), request)), "only its initiator pays it")
	w.pause()

	origin := httpapi.Origin{Actor: "ana", Key: "k", IP: netip.MustParseAddr("192.0.2.7"), UserAgent: "Wallet/1.0"}
	waiting := must(w.PayIntent(w.ctx, origin, request))
	assert.Equal(t, ledgerapi.IntentProcessing, must(w.ledger.Intent(w.ctx, request.IntentID)).Status)
	assert.Equal(t, p2papi.P2P{
		Status: p2papi.P2PPending, DebitAccountID: "ana", CreditAccountID: "ben", Amount: 300, Comment: "Transfer",
		WalletTransactionID: p2papi.WalletTransactionID(request.IntentID), AttemptNumber: 1,
		AttemptAfter: waiting.LemonwayP2P.AttemptAfter, Attempts: []p2papi.Attempt{},
	}, *waiting.LemonwayP2P)
	held := must(w.ledger.IntentEvents(w.ctx, request.IntentID))[2]
	assert.Equal(t, []any{origin.Actor, origin.IP, origin.UserAgent}, []any{held.Actor, held.IP, held.UserAgent})

	w.resume()
	paid, intent := w.confirmed(waiting.ID), must(w.ledger.Intent(w.ctx, request.IntentID))
	assert.Equal(t, ledgerapi.IntentSucceeded, intent.Status)
	assert.Equal(t, intent.TransactionID, paid.LedgerTransactionID)
	atLemonway := must(w.sim.Transactions(w.ctx, control.TransactionFilter{Reference: paid.ID.String()}))
	require.Len(t, atLemonway, 1)
	assert.EqualValues(t, atLemonway[0].ID, paid.LemonwayTransactionID)
	assert.Equal(t, paid.LemonwayTransactionID, paid.LemonwayP2P.LemonwayP2PID)

	assert.Equal(t, waiting, must(w.PayIntent(w.ctx, origin, request)), "the key gets the first reply")
	assert.Equal(t, paid, must(w.PayIntent(w.ctx, as(ana), request)))
	w.has(ana, 700, 0)
	w.has(ben, 300, 0)
	w.booksAgree()
}

func TestAnIntentFailsWithItsHoldOrItsP2P(t *testing.T) {
	w := newWorld(t)
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	failed := func(request p2papi.IntentPaymentRequest, code problem.Code) {
		w.declined(p2papi.WalletTransactionID(request.IntentID))
		intent := must(w.ledger.Intent(w.ctx, request.IntentID))
		assert.Equal(t, []any{ledgerapi.IntentFailed, code}, []any{intent.Status, intent.FailureCode})
	}
	tooMuch := w.intent(ana, ben, 1001)
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, refusal(w.PayIntent(w.ctx, as(ana), tooMuch)))
	failed(tooMuch, ledgerapi.CodeInsufficientFunds)

	limited := w.intent(ana, ben, 500)
	limited.Limits = []ledgerapi.Limit{{Kind: ledgerapi.LimitDaily, AccountID: ana.MainAccountID, Name: "sent", Max: 499}}
	assert.Equal(t, ledgerapi.CodeLimitExceeded, refusal(w.PayIntent(w.ctx, as(ana), limited)))
	failed(limited, ledgerapi.CodeLimitExceeded)

	w.refuseNext()
	blocked := w.intent(ana, ben, 500)
	must(w.PayIntent(w.ctx, as(ana), blocked))
	failed(blocked, "wallet_blocked")

	assert.Equal(t, problem.InvalidRequest, refusal(w.PayIntent(w.ctx, as(ana), w.intent(ana, ben, p2papi.MaxAmount+1))))
	w.has(ana, 1000, 0)
}

func TestCancelRacesConfirm(t *testing.T) {
	w := newWorld(t)
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	var paid money.Balance
	for range 20 {
		request := w.intent(ana, ben, 10)
		var race sync.WaitGroup
		var payment problem.Code
		race.Go(func() { payment = refusal(w.PayIntent(w.ctx, as(ana), request)) })
		race.Go(func() {
			must(w.ledger.Intent(w.ctx, request.IntentID))
			_, _ = w.ledger.Transition(w.ctx, as(ana), request.IntentID, ledgerapi.TransitionRequest{To: ledgerapi.IntentCanceled})
		})
		race.Wait()
		w.drained()
		got := []any{must(w.ledger.Intent(w.ctx, request.IntentID)).Status, w.movements(request.IntentID.String())}
		if payment == "" {
			paid += 10
			assert.Equal(t, []any{ledgerapi.IntentSucceeded, 1}, got)
		} else {
			assert.Equal(t, []any{ledgerapi.IntentCanceled, 0}, got)
		}
	}
	w.has(ana, 1000-paid, 0)
	w.has(ben, paid, 0)
}

func TestAPayeeBlockedAfterTheHoldIsPaidAllTheSame(t *testing.T) {
	w := newWorld(t)
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	w.pause()
	transfer := w.transfer(ana, ben, 300)
	must(w.ledger.SetAccountStatus(w.ctx, operator(), ben.MainAccountID, ledgerapi.StatusRequest{Status: ledgerapi.AccountBlocked}))
	w.resume()
	w.confirmed(transfer)
	w.has(ben, 300, 0)
}

func TestAHoldRequestAfterItsDeclineFreezesNothing(t *testing.T) {
	w := newWorld(t)
	ana, ben := w.user("ana", 0), w.user("ben", 0)
	request := transferOf(ana, ben, 300)
	request.ID = id.New[p2papi.WalletTransactionID]()
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, refusal(w.Transfer(w.ctx, operator(), request)))
	w.fund("ana", 1000)

	assert.NotEmpty(t, refusal(w.ledger.PlaceHold(w.ctx, httpapi.Origin{Actor: "operator"}, ledgerapi.HoldRequest{
		ID: ledgerapi.HoldID(request.ID), Currency: money.EUR, Amount: 300,
		From: []ledgerapi.AccountID{ana.MainAccountID}, To: []ledgerapi.Share{{AccountID: ben.MainAccountID, Amount: 300}},
	})))
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, refusal(w.Transfer(w.ctx, operator(), request)))
	w.has(ana, 1000, 0)
}

func TestAnOperatorReversesATransferOnceAndPaysABatch(t *testing.T) {
	w := newWorld(t)
	ana, ben := w.user("ana", 1000), w.user("ben", 500)
	reversal := p2papi.TransferRequest{ReversesID: w.confirmed(w.transfer(ana, ben, 300)).LedgerTransactionID}
	undone := w.confirmed(must(w.Transfer(w.ctx, operator(), reversal)).ID)
	assert.Equal(t, reversal.ReversesID, must(w.ledger.Transaction(w.ctx, undone.LedgerTransactionID)).ReversesID)
	assert.Equal(t, ledgerapi.CodeAlreadyReversed, refusal(w.Transfer(w.ctx, operator(), reversal)))
	w.has(ana, 1000, 0)

	named, stranger := transferOf(ana, ben, 100), p2papi.Wallet{MainAccountID: id.New[ledgerapi.AccountID]()}
	named.ID = id.New[p2papi.WalletTransactionID]()
	other := named
	other.Amount++
	var codes []problem.Code
	for _, result := range must(w.TransferBatch(w.ctx, operator(), p2papi.TransferBatchRequest{Transfers: []p2papi.TransferRequest{
		named, named, other, transferOf(ana, ben, 5000), transferOf(ana, stranger, 1), transferOf(ana, ana, 1), transferOf(ana, ben, 50),
	}})).Results {
		if codes = append(codes, ""); result.Refusal != nil {
			codes[len(codes)-1] = result.Refusal.Code
		}
	}
	assert.Equal(t, []problem.Code{"", "", p2papi.CodeAlreadyExists, ledgerapi.CodeInsufficientFunds, p2papi.CodeWalletNotLinked, problem.InvalidRequest, ""}, codes)
	w.drained()
	w.has(ana, 850, 0)
	w.booksAgree()
}

func TestAPayersRefusedAddressFailsOnlyTheirPayment(t *testing.T) {
	w := newWorld(t)
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	origin := httpapi.Origin{Actor: "ana", IP: netip.MustParseAddr("192.0.2.7")}
	w.fault(control.Fault{Kind: control.FaultBusinessCode, Code: 236, Route: control.RouteP2P, Count: 1})
	w.declined(must(w.PayIntent(w.ctx, origin, w.intent(ana, ben, 10))).ID)
	assert.False(t, must(w.Stats(w.ctx)).Pipeline.Paused)

	// When our own address is refused too, the fault is ours.
	require.NoError(t, w.sim.AddFaults(w.ctx, control.Fault{Kind: control.FaultBusinessCode, Code: 236}))
	waiting := must(w.PayIntent(w.ctx, origin, w.intent(ana, ben, 10))).ID
	w.until("it pauses", func() bool { return must(w.Stats(w.ctx)).Pipeline.Paused })
	assert.Equal(t, p2papi.StatusWaiting, w.read(waiting).Status)
}
