package p2pworker_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	p2pworker "github.com/ledgerway/ledgerway/services/p2p-worker"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2ptest"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/pgtest"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/simtest"
)

func TestMain(m *testing.M) {
	if config := os.Getenv(childConfig); config != "" {
		runChild(config)
		return
	}
	recordTelemetry()
	pgtest.Main(m)
}

// world is a ledger, a simulator and a worker.
type world struct {
	*p2ptest.Worker
	t      testing.TB
	ctx    context.Context
	db     *pgtest.Database
	ledger *ledgertest.Ledger
	sim    *simtest.Sim
	config p2pworker.Config
}

func newWorld(t *testing.T, adjust ...func(*p2pworker.Config)) *world {
	t.Parallel()
	return newQuietWorld(t, adjust...)
}

// newQuietWorld is for a test that must not run beside others.
func newQuietWorld(t testing.TB, adjust ...func(*p2pworker.Config)) *world {
	w := &world{t: t, ctx: t.Context(), db: pgtest.New(t), sim: simtest.Start(t)}
	w.ledger = ledgertest.Start(t, w.db)
	w.Worker = w.replica(adjust...)
	return w
}

func (w *world) replica(adjust ...func(*p2pworker.Config)) *p2ptest.Worker {
	return p2ptest.Start(w.t, w.db, w.ledger.URL, w.sim, append(adjust, func(c *p2pworker.Config) { w.config = *c })...)
}

// must returns a value, and fails the test by panic if it comes with an error.
func must[Value any](value Value, err error) Value {
	if err != nil {
		panic(err)
	}
	return value
}

func operator() httpapi.Origin {
	return httpapi.Origin{Actor: "operator", Key: idempotency.Key(rand.Text())}
}

func refusal[Value any](_ Value, err error) problem.Code {
	if p := problem.Refusal(err); p != nil {
		return p.Code
	}
	if err != nil {
		return problem.Code(err.Error())
	}
	return ""
}

func holder(name string) *p2papi.Holder {
	return &p2papi.Holder{Email: name + "@example.com", FirstName: "Camille", LastName: "Durand", Nationality: "FRA"}
}

// user has a Lemonway wallet named after them.
func (w *world) user(name string, balance control.Cents) p2papi.Wallet {
	wallet := must(w.LinkWallet(w.ctx, httpapi.Origin{}, p2papi.LinkRequest{UserID: p2papi.UserID(name), LemonwayID: p2papi.LemonwayID(name), Holder: holder(name)}))
	if balance > 0 {
		w.fund(wallet.LemonwayID, balance)
	}
	return wallet
}

func (w *world) fund(wallet p2papi.LemonwayID, amount control.Cents) {
	must(w.sim.Credit(w.ctx, control.MoneyIn{Wallet: string(wallet), Amount: amount}))
	must(w.SyncWallet(w.ctx, httpapi.Origin{}, p2papi.SyncRequest{LemonwayID: wallet}))
}

func technical(role rules.WalletRole) p2papi.LemonwayID {
	return p2papi.LemonwayID(rules.SampleBusinessRules().TechnicalWallets[role].LemonwayID)
}

func (w *world) giveGift(user p2papi.Wallet, amount money.Balance) {
	w.fund(technical(rules.WalletCheckout), control.Cents(amount))
	w.confirmed(must(w.Credit(w.ctx, operator(), p2papi.CreditRequest{
		Kind: p2papi.KindTopUpCheckout, UserID: user.UserID, Occasion: rand.Text(), Balances: p2papi.Balances{GiftBalance: amount},
	})).ID)
}

func transferOf(from, to p2papi.Wallet, amount money.Amount) p2papi.TransferRequest {
	return p2papi.TransferRequest{PayerAccountID: from.MainAccountID, PayeeAccountID: to.MainAccountID, Amount: amount}
}

func (w *world) transfer(from, to p2papi.Wallet, amount money.Amount) p2papi.WalletTransactionID {
	return must(w.Transfer(w.ctx, operator(), transferOf(from, to, amount))).ID
}

func (w *world) ended(id p2papi.WalletTransactionID, want p2papi.Status) p2papi.WalletTransaction {
	w.t.Helper()
	transaction := w.Settled(w.t, id)
	require.Equal(w.t, want, transaction.Status, "P2P %+v, refusal %v", transaction.LemonwayP2P, transaction.Refusal)
	return transaction
}

func (w *world) confirmed(id p2papi.WalletTransactionID) p2papi.WalletTransaction {
	w.t.Helper()
	return w.ended(id, p2papi.StatusConfirmed)
}

func (w *world) declined(id p2papi.WalletTransactionID) p2papi.WalletTransaction {
	w.t.Helper()
	return w.ended(id, p2papi.StatusDeclined)
}

func (w *world) until(what string, condition func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		require.True(w.t, time.Now().Before(deadline), "waited in vain until %s", what)
	}
}

func (w *world) read(id p2papi.WalletTransactionID) p2papi.WalletTransaction {
	return must(w.WalletTransaction(w.ctx, id))
}

func (w *world) needs(id p2papi.WalletTransactionID, attention p2papi.Attention) {
	w.t.Helper()
	w.until("it needs an operator", func() bool { return w.read(id).Attention == attention })
}

// insist repeats an operator's decision while a search happens to be under way.
func insist[Value any](w *world, decide func() (Value, error)) (value Value, err error) {
	w.until("no attempt is in progress", func() bool {
		value, err = decide()
		return !problem.Is(err, p2papi.CodeAttemptInProgress)
	})
	return value, err
}

func (w *world) drained() {
	w.t.Helper()
	w.until("nothing waits", func() bool { return must(w.Stats(w.ctx)).Waiting == 0 })
}

func (w *world) pause()  { must(w.Pause(w.ctx, operator(), p2papi.ReasonRequest{Reason: "test"})) }
func (w *world) resume() { must(w.Resume(w.ctx, operator(), p2papi.ReasonRequest{})) }

// fault scripts faults, on the P2P route unless they name another.
func (w *world) fault(faults ...control.Fault) {
	for i := range faults {
		faults[i].Route = cmp.Or(faults[i].Route, control.RouteP2P)
	}
	require.NoError(w.t, w.sim.AddFaults(w.ctx, faults...))
}

func (w *world) refuseNext() {
	w.fault(control.Fault{Kind: control.FaultBusinessCode, Code: 167, Count: 1})
}
func (w *world) heal() { require.NoError(w.t, w.sim.ClearFaults(w.ctx)) }

func (w *world) set(settings control.Settings) {
	require.NoError(w.t, w.sim.SetSettings(w.ctx, settings))
}

// movements counts the times that a reference has moved money at Lemonway.
func (w *world) movements(reference string) (count int) {
	for _, transaction := range must(w.sim.Transactions(w.ctx, control.TransactionFilter{Reference: reference})) {
		if transaction.Status == control.StatusSucceeded {
			count++
		}
	}
	return count
}

// has checks a wallet in the ledger and at Lemonway, with nothing frozen.
func (w *world) has(wallet p2papi.Wallet, withdrawable, gift money.Balance) {
	w.t.Helper()
	accounts := must(w.ledger.AccountsByID(w.ctx, []ledgerapi.AccountID{wallet.MainAccountID, wallet.GiftAccountID}))
	main, gifted := accounts[wallet.MainAccountID], accounts[wallet.GiftAccountID]
	assert.Equal(w.t, [3]money.Balance{withdrawable, gift, 0}, [3]money.Balance{main.Balance, gifted.Balance, main.Frozen + gifted.Frozen},
		"%s: withdrawable, gift and frozen", wallet.LemonwayID)
	assert.EqualValues(w.t, withdrawable+gift, must(w.sim.Wallet(w.ctx, string(wallet.LemonwayID))).Balance, "%s at Lemonway", wallet.LemonwayID)
}

func (w *world) reconcile() p2papi.Reconciliation {
	run := must(w.Reconcile(w.ctx, operator(), p2papi.ReconciliationRequest{}))
	w.until("the reconciliation ends", func() bool {
		run = must(w.Reconciliation(w.ctx, run.ID))
		return run.Status != p2papi.ReconciliationRunning
	})
	return run
}

func (w *world) booksAgree() {
	w.t.Helper()
	run := w.reconcile()
	require.Equal(w.t, p2papi.ReconciliationPassed, run.Status, "%+v", run)
	ledgertest.RequireSound(w.t, w.db)
}
