package e2e

import (
	"cmp"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/simulator/control"
)

// TestSuite uses only accounts of its own, so it can run on any sandbox, again and beside other traffic.
func TestSuite(t *testing.T) {
	t.Parallel()
	s := openSandbox(t)
	for name, test := range map[string]func(*testing.T){
		"XAF payment":                   s.testXAFPayment,
		"race on money enough for five": s.testRace,
		"cancelled intent":              s.testCancel,
		"cash-in and cash-out":          s.testCash,
		"EUR payment":                   s.testEURPayment,
		"EUR reply lost":                s.testLostReply,
		"EUR refused by Lemonway":       s.testRefusal,
		"EUR cancel races confirm":      s.testCancelRacesConfirm,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

func (s sandbox) testXAFPayment(t *testing.T) {
	ctx, payer, payee := t.Context(), s.user(t, money.XAF, 10_000), s.user(t, money.XAF, 0)
	recipient, err := payer.Resolve(ctx, orchestratorapi.ResolveRequest{Phone: payee.Phone})
	require.NoError(t, err)
	require.Equal(t, payee.ID, recipient.ID)
	quote, err := payer.Quote(ctx, orchestratorapi.QuoteRequest{Type: "P2P", CounterpartyID: recipient.ID, Currency: money.XAF, Amount: 1000})
	require.NoError(t, err)

	request := payment(payee, money.XAF, 1000)
	paid, err := payer.Pay(ctx, request, pin)
	require.NoError(t, err)
	assert.Equal(t, ledgerapi.IntentSucceeded, paid.Status)
	assert.Equal(t, quote, paid.Quote)
	again, err := payer.Pay(ctx, request, pin)
	require.NoError(t, err)
	assert.Equal(t, paid, again)

	s.requireBalance(t, payer, 10_000-quote.Total)
	s.requireBalance(t, payee, 1000)
	history, err := payee.History(ctx, orchestratorapi.HistoryQuery{Currency: money.XAF})
	require.NoError(t, err)
	require.Len(t, history.Items, 1)
	assert.Equal(t, paid.Reference, history.Items[0].Reference)
	_, err = payee.Intent(ctx, paid.ID)
	assert.True(t, problem.Is(err, problem.NotFound), err)
}

func (s sandbox) testRace(t *testing.T) {
	payer, payee := s.user(t, money.XAF, 0), s.user(t, money.XAF, 0)
	var intents []orchestratorapi.Intent
	for range 20 {
		intents = append(intents, payer.ready(t, payment(payee, money.XAF, 1000)))
	}
	_, err := s.operator.SandboxFunds(t.Context(), newKey(), orchestratorapi.SandboxFundsRequest{UserID: payer.ID, Currency: money.XAF, Amount: money.Amount(5 * intents[0].Total)})
	require.NoError(t, err)

	var refused atomic.Int32
	var confirms sync.WaitGroup
	for _, intent := range intents {
		confirms.Go(func() {
			if _, err := payer.Confirm(t.Context(), newKey(), intent.ID); err != nil && assert.True(t, problem.Is(err, ledgerapi.CodeInsufficientFunds), err) {
				refused.Add(1)
			}
		})
	}
	confirms.Wait()
	assert.EqualValues(t, 15, refused.Load())
	s.requireBalance(t, payer, 0)
	s.requireBalance(t, payee, 5000)
}

func (s sandbox) testCancel(t *testing.T) {
	payer := s.user(t, money.XAF, 10_000)
	intent := payer.ready(t, payment(s.user(t, money.XAF, 0), money.XAF, 1000))
	_, err := payer.Cancel(t.Context(), newKey(), intent.ID)
	require.NoError(t, err)
	_, err = payer.Confirm(t.Context(), newKey(), intent.ID)
	assert.NotNil(t, problem.Refusal(err))
	s.requireBalance(t, payer, 10_000)
}

func (s sandbox) testCash(t *testing.T) {
	ctx, customer := t.Context(), s.user(t, money.XAF, 0)
	agents, err := s.operator.SandboxUsers(ctx, newKey(), orchestratorapi.SandboxUsersRequest{Count: 2, Currency: money.XAF, Balance: 50_000, PIN: pin, Role: orchestratorapi.RoleAgent})
	require.NoError(t, err)
	deposit, withdrawal := payment(customer, money.XAF, 20_000), payment(customer, money.XAF, 5000)
	deposit.Type, withdrawal.Type = "CASH_IN", "CASH_OUT"
	in, err := s.operator.As(agents.Users[0].Token).Pay(ctx, deposit, pin)
	require.NoError(t, err)

	agent := s.operator.As(agents.Users[1].Token)
	out, err := agent.CreateIntent(ctx, withdrawal)
	require.NoError(t, err)
	require.True(t, out.RequiresOTP)
	_, err = agent.SendOTP(ctx, newKey(), out.ID)
	require.NoError(t, err)
	otp, err := s.operator.SandboxOTP(ctx, out.ID)
	require.NoError(t, err)
	_, err = agent.VerifyOTP(ctx, newKey(), out.ID, otp.Code)
	require.NoError(t, err)
	_, err = agent.Pay(ctx, withdrawal, pin)
	require.NoError(t, err)
	s.requireBalance(t, customer, money.Balance(in.Amount)-out.Total)
}

// payEUR pays 25.00 out of 100.00, once prepare has had its way with the two wallets.
func (s sandbox) payEUR(t *testing.T, prepare func(payer, payee string) error, want ledgerapi.IntentStatus, moved money.Balance) {
	payer, payee := s.user(t, money.EUR, 100_00), s.user(t, money.EUR, 0)
	require.NoError(t, prepare(payer.LemonwayWalletID, payee.LemonwayWalletID))
	intent, err := payer.Pay(t.Context(), payment(payee, money.EUR, 25_00), pin)
	require.NoError(t, err)
	assert.Equal(t, want, payer.ended(t, intent.ID).Status)
	s.requireBalance(t, payer, 100_00-moved)
	s.requireBalance(t, payee, moved)
}

func (s sandbox) testEURPayment(t *testing.T) {
	s.payEUR(t, func(string, string) error { return nil }, ledgerapi.IntentSucceeded, 25_00)
}

func (s sandbox) testLostReply(t *testing.T) {
	s.payEUR(t, func(payer, _ string) error {
		return s.provider.AddFaults(t.Context(), control.Fault{Kind: control.FaultLostReply, Route: control.RouteP2P, Wallet: payer, Count: 1})
	}, ledgerapi.IntentSucceeded, 25_00)
}

func (s sandbox) testRefusal(t *testing.T) {
	s.payEUR(t, func(_, payee string) error {
		return s.provider.ChangeWallet(t.Context(), payee, control.WalletChange{Blocked: new(true)})
	}, ledgerapi.IntentFailed, 0)
}

func (s sandbox) testCancelRacesConfirm(t *testing.T) {
	payer, payee := s.user(t, money.EUR, 100_00), s.user(t, money.EUR, 0)
	var moved money.Balance
	for round := range 10 {
		intent := payer.ready(t, payment(payee, money.EUR, 1_00))
		var confirmErr error
		var confirming sync.WaitGroup
		confirming.Go(func() { _, confirmErr = payer.Confirm(t.Context(), newKey(), intent.ID) })
		time.Sleep(time.Duration(round) * time.Millisecond) // moves the cancel across the confirm's steps
		_, cancelErr := payer.Cancel(t.Context(), newKey(), intent.ID)
		confirming.Wait()

		require.NotNil(t, cmp.Or(problem.Refusal(confirmErr), problem.Refusal(cancelErr)))
		if payer.ended(t, intent.ID).Status == ledgerapi.IntentSucceeded {
			require.NoError(t, confirmErr)
			moved += 1_00
		} else {
			require.NoError(t, cancelErr)
		}
	}
	s.requireBalance(t, payer, 100_00-moved)
	s.requireBalance(t, payee, moved)
}
