package orchestrator_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	"github.com/ledgerway/ledgerway/services/orchestrator"
	api "github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratortest"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2ptest"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/simtest"
)

// euroWorld adds a P2P worker and the Lemonway simulator to a world.
type euroWorld struct {
	*world
	sim    *simtest.Sim
	worker *p2ptest.Worker
}

func newEuroWorld(t *testing.T, settings ...setting) euroWorld {
	t.Helper()
	w, sim := newWorld(t, settings...), simtest.Start(t)
	worker := p2ptest.Start(t, w.db, w.ledger.URL, sim)
	w.settings = append(w.settings, func(c *orchestrator.Config) {
		c.P2PWorkerURL, c.SimulatorURL, c.SimulatorAPIKey = worker.URL, sim.URL, sim.APIKey
	})
	w.Stop()
	w.Orchestrator = w.replica()
	return euroWorld{w, sim, worker}
}

func (w euroWorld) investor(cents money.Amount) user {
	return w.one(api.SandboxUsersRequest{Currency: money.EUR, Balance: cents})
}

func euros(payee user, cents money.Amount) api.IntentRequest {
	request := payment(rules.P2P, payee, cents)
	request.Currency = money.EUR
	return request
}

func (w euroWorld) ended(intentID ledgerapi.IntentID) (intent api.Intent) {
	w.t.Helper()
	require.EventuallyWithT(w.t, func(c *assert.CollectT) {
		read, err := w.Intent(w.t.Context(), intentID)
		require.NoError(c, err)
		require.NotEqual(c, ledgerapi.IntentProcessing, read.Status)
		intent = read
	}, time.Minute, 10*time.Millisecond)
	return intent
}

// requireHolds checks a user's balance both in the books and at Lemonway.
func (w euroWorld) requireHolds(holder user, cents money.Balance) {
	w.t.Helper()
	require.Equal(w.t, cents, w.balance(holder.AccountID))
	require.EqualValues(w.t, cents, must(w.sim.Wallet(w.t.Context(), holder.LemonwayWalletID))(w.t).Balance)
}

func TestAEURPaymentGoesThroughProcessing(t *testing.T) {
	w, ctx := newEuroWorld(t), t.Context()
	payer, payee := w.investor(50_00), w.investor(0)
	must(w.worker.Pause(ctx, httpapi.Origin{}, p2papi.ReasonRequest{Reason: "To look at a payment in flight"}))(t)

	intent, key := w.verified(payer, euros(payee, 12_50)), newKey()
	first := post(t, payer.Client, stepPath(intent, "confirm"), key, nil)
	assert.Equal(t, ledgerapi.IntentProcessing, decode[api.Intent](t, first.Body).Status)
	assert.EqualValues(t, 12_50, must(payer.Balances(ctx))(t).Main(money.EUR).Frozen)
	assert.Equal(t, ledgerapi.CodeIllegalTransition, codeOf(payer.Cancel(ctx, "", intent)))
	assert.Equal(t, problem.KeyReused, codeOf(payer.Cancel(ctx, key, intent)))

	must(w.worker.Resume(ctx, httpapi.Origin{}, p2papi.ReasonRequest{Reason: "Done"}))(t)
	assert.Equal(t, ledgerapi.IntentSucceeded, w.ended(intent).Status)
	assert.Equal(t, first.Body, post(t, payer.Client, stepPath(intent, "confirm"), key, nil).Body)
	w.requireHolds(payer, 37_50)
	w.requireHolds(payee, 12_50)
	ledgertest.RequireSound(t, w.db)
}

func TestAEURConfirmationIsIdempotentLikeAnyWrite(t *testing.T) {
	w := newEuroWorld(t)
	payer, payee := w.investor(50_00), w.investor(0)
	funds := api.SandboxFundsRequest{UserID: payer.ID, Currency: money.EUR, Amount: 1_00}
	checkIdempotency(w.world, write{as: w.Client, path: "/v1/sandbox/funds", body: funds})
	w.requireHolds(payer, 51_00)

	must(w.worker.Pause(t.Context(), httpapi.Origin{}, p2papi.ReasonRequest{Reason: "To keep the books still"}))(t)
	checkIdempotency(w.world, write{as: payer.Client, path: stepPath(w.verified(payer, euros(payee, 1_00)), "confirm")})
	assert.EqualValues(t, 1_00, must(payer.Balances(t.Context()))(t).Main(money.EUR).Frozen)
}

func TestAEURPaymentIsRefusedOrFails(t *testing.T) {
	w, ctx := newEuroWorld(t, orchestratortest.WithRules(t, []byte("risk: {clientVelocity: {max: 3}}"))), t.Context()
	payer, payee := w.one(api.SandboxUsersRequest{Currency: money.EUR, Balance: 200_00, Tier: rules.TierBasic}), w.investor(0)
	assert.Equal(t, api.CodeAmountOutOfRange, codeOf(payee.CreateIntent(ctx, euros(payer, p2papi.MaxAmount+1))))
	assert.Equal(t, ledgerapi.CodeIllegalTransition, codeOf(payer.Confirm(ctx, "", w.created(payer, euros(payee, 1)))))

	short, key := w.verified(payee, euros(payer, 1)), newKey()
	first := post(t, payee.Client, stepPath(short, "confirm"), key, nil)
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, codeOf(0, first.Err()))
	assert.Equal(t, first.Body, post(t, payee.Client, stepPath(short, "confirm"), key, nil).Body)

	w.ended(must(payer.Pay(ctx, euros(payee, 100_00), rightPIN))(t).ID)
	assert.Equal(t, ledgerapi.CodeLimitExceeded, codeOf(payer.Pay(ctx, euros(payee, 50_01), rightPIN)))

	require.NoError(t, w.sim.ChangeWallet(ctx, payer.LemonwayWalletID, control.WalletChange{Blocked: new(true)}))
	declined, _ := payer.Pay(ctx, euros(payee, 1_00), rightPIN) // the failure may come before the reply or after
	assert.EqualValues(t, "wallet_blocked", w.ended(declined.ID).FailureCode)
	assert.Equal(t, api.CodeVelocityExceeded, codeOf(payer.Pay(ctx, euros(payee, 1_00), rightPIN)))
	w.requireHolds(payer, 100_00)
}

func TestCancelRacesConfirmInEUR(t *testing.T) {
	w, ctx := newEuroWorld(t), t.Context()
	payer, payee := w.investor(50_00), w.investor(0)
	var paid money.Balance
	for range 10 {
		intent := w.verified(payer, euros(payee, 1_00))
		steps := []func(context.Context, idempotency.Key, ledgerapi.IntentID) (api.Intent, error){payer.Confirm, payer.Cancel}
		tally := inParallel(2, func(i int) problem.Code { return codeOf(steps[i](ctx, newKey(), intent)) })
		assert.Equal(t, map[problem.Code]int{"": 1, ledgerapi.CodeIllegalTransition: 1}, tally)
		if w.ended(intent).Status == ledgerapi.IntentSucceeded {
			paid += 1_00
		}
	}
	w.requireHolds(payee, paid)
}

func TestTheWorkersLostReplyIsSettledByARetry(t *testing.T) {
	w := newEuroWorld(t)
	payer, payee := w.investor(50_00), w.investor(0)
	intent, key := w.verified(payer, euros(payee, 1_00)), newKey()
	unlucky := w.replica(func(c *orchestrator.Config) { c.P2PWorkerURL = losingReplies(t, w.worker.URL) })

	assert.Equal(t, problem.OutcomeUnknown, codeOf(unlucky.As(payer.Token).Confirm(t.Context(), key, intent)))
	must(payer.Confirm(t.Context(), key, intent))(t)
	w.ended(intent)
	w.requireHolds(payee, 1_00)
}

func TestEnrolmentCreatesOrLinksALemonwayWallet(t *testing.T) {
	w, ctx := newEuroWorld(t, brisk), t.Context()
	fresh, known := enrolment(), enrolment()
	fresh.Currencies, fresh.Email = []money.Currency{money.XAF, money.EUR}, "helene@example.com"
	created := w.enrolled(fresh)
	linked := must(w.worker.WalletOf(ctx, p2papi.UserID(created.ID.String())))(t)
	assert.Equal(t, "helene@example.com", must(w.sim.Wallet(ctx, string(linked.LemonwayID)))(t).Email)
	assert.Equal(t, linked.MainAccountID, must(created.Balances(ctx))(t).Main(money.EUR).ID)
	assert.Empty(t, must(created.History(ctx, api.HistoryQuery{Currency: money.EUR, AccountType: ledgerapi.AccountGift}))(t).Items)

	known.Currencies, known.LemonwayWalletID = []money.Currency{money.EUR}, "existing"
	assert.Equal(t, api.ApprovalFailed, w.approved(w.proposed(api.LinkWallet(known))).Status, "Lemonway has no such wallet")
	assert.Equal(t, problem.NotFound, codeOf(w.UserByPhone(ctx, known.Phone)))
	require.NoError(t, w.sim.SeedWallets(ctx, control.Wallet{ID: "existing"}))
	must(w.sim.Credit(ctx, control.MoneyIn{Wallet: "existing", Amount: 7_00}))(t)
	assert.Contains(t, refusal(w.Enrol(ctx, "key", known)).Detail, "needs a second operator")
	w.executed(api.LinkWallet(known))
	assert.EqualValues(t, 7_00, must(w.UserBalances(ctx, must(w.UserByPhone(ctx, known.Phone))(t).ID))(t).Main(money.EUR).Available)
}
