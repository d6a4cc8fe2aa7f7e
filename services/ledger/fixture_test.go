package ledger_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/migrations"
	"github.com/ledgerway/ledgerway/services/ledger"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/pgtest"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/servicetest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

var (
	treasury = ledgerapi.SystemAccount(ledgerapi.AccountTreasury, money.XAF)
	fees     = ledgerapi.SystemAccount(ledgerapi.AccountFeeCollection, money.XAF)
)

// fixture is two replicas on one database, whose books must be sound when the test ends.
type fixture struct {
	*ledgertest.Ledger
	t        *testing.T
	ctx      context.Context
	db       *pgtest.Database
	replicas []*ledgertest.Ledger
}

func start(t *testing.T, adjust ...func(*ledger.Config)) *fixture {
	t.Parallel()
	f := &fixture{t: t, ctx: context.Background(), db: pgtest.New(t)}
	f.replicas = []*ledgertest.Ledger{ledgertest.Start(t, f.db, adjust...), ledgertest.Start(t, f.db, adjust...)}
	f.Ledger = f.replicas[0]
	t.Cleanup(func() { assert.Empty(t, f.check("").Discrepancies) })
	return f
}

func withoutSweeper(config *ledger.Config) { config.SweepInterval = time.Hour }

func (f *fixture) check(savedHead string) ledgerapi.IntegrityCheck {
	report, err := ledger.Check(f.ctx, f.db.URLs[migrations.Ledger], savedHead)
	require.NoError(f.t, err)
	return report
}

// fresh is alice, with a new key.
func fresh() httpapi.Origin {
	return httpapi.Origin{Actor: "alice", Key: idempotency.Key(uuid.NewString())}
}

var alice = httpapi.Origin{Actor: "alice"}

func (f *fixture) open(owner ledgerapi.OwnerType, accountType ledgerapi.AccountType, currency money.Currency) ledgerapi.AccountID {
	wallet, err := f.OpenWallet(f.ctx, alice, ledgerapi.WalletRequest{
		OwnerType: owner, OwnerID: uuid.NewString(), Accounts: []ledgerapi.AccountSpec{{Type: accountType, Currency: currency}},
	})
	require.NoError(f.t, err)
	return wallet.Accounts[0].ID
}

func (f *fixture) xaf(balance money.Amount) ledgerapi.AccountID {
	account := f.open(ledgerapi.OwnerUser, ledgerapi.AccountMain, money.XAF)
	if balance > 0 {
		f.pay(treasury, account, balance)
	}
	return account
}

func (f *fixture) eur(balance money.Amount) ledgerapi.AccountID {
	account := f.open(ledgerapi.OwnerUser, ledgerapi.AccountMain, money.EUR)
	if balance > 0 {
		_, err := f.Book(f.ctx, alice, booking(ledgerapi.TypeMoneyIn, balance, account))
		require.NoError(f.t, err)
	}
	return account
}

func (f *fixture) pay(from, to ledgerapi.AccountID, amount money.Amount) ledgerapi.Receipt {
	receipt, err := f.Transfer(f.ctx, fresh(), transfer(from, to, amount))
	require.NoError(f.t, err)
	return receipt
}

func (f *fixture) setStatus(account ledgerapi.AccountID, status ledgerapi.AccountStatus) error {
	_, err := f.SetAccountStatus(f.ctx, alice, account, ledgerapi.StatusRequest{Status: status})
	return err
}

func transfer(from, to ledgerapi.AccountID, amount money.Amount) ledgerapi.TransferRequest {
	return ledgerapi.TransferRequest{Payment: ledgerapi.Payment{PayerAccountID: from, PayeeAccountID: to, Currency: money.XAF, Amount: amount}}
}

func booking(t ledgerapi.TransactionType, amount money.Amount, accounts ...ledgerapi.AccountID) ledgerapi.BookingRequest {
	return ledgerapi.BookingRequest{Type: t, ExternalID: uuid.NewString(), Currency: money.EUR, Amount: amount, AccountIDs: accounts}
}

func hold(currency money.Currency, from, to ledgerapi.AccountID, amount money.Amount) ledgerapi.HoldRequest {
	return ledgerapi.HoldRequest{
		ID: id.New[ledgerapi.HoldID](), Currency: currency, Amount: amount,
		From: []ledgerapi.AccountID{from}, To: []ledgerapi.Share{{AccountID: to, Amount: amount}},
	}
}

func intent(currency money.Currency, from, to ledgerapi.AccountID, amount money.Amount) ledgerapi.IntentRequest {
	return ledgerapi.IntentRequest{IdempotencyKey: fresh().Key, IntentTerms: ledgerapi.IntentTerms{
		Type: ledgerapi.TypeP2P, Payment: ledgerapi.Payment{PayerAccountID: from, PayeeAccountID: to, Currency: currency, Amount: amount},
	}}
}

// create makes an intent and takes it through some steps.
func (f *fixture) create(request ledgerapi.IntentRequest, steps ...ledgerapi.IntentStatus) ledgerapi.Intent {
	created, err := f.CreateIntent(f.ctx, alice, request)
	require.NoError(f.t, err)
	for _, step := range steps {
		created, err = f.step(created.ID, step)
		require.NoError(f.t, err)
	}
	return created
}

func (f *fixture) step(intent ledgerapi.IntentID, to ledgerapi.IntentStatus) (ledgerapi.Intent, error) {
	request := ledgerapi.TransitionRequest{To: to}
	if to == ledgerapi.IntentFailed {
		request.FailureCode = "risk_refused"
	}
	return f.Transition(f.ctx, alice, intent, request)
}

func (f *fixture) passDeadline(intent ledgerapi.IntentID) {
	f.db.Exec(f.t, `UPDATE ledger_wallet.transaction_intents SET expires_at = now() - interval '1 second' WHERE id = $1`, intent)
}

func (f *fixture) account(id ledgerapi.AccountID) ledgerapi.Account {
	return must(f.Account(f.ctx, id))
}

func (f *fixture) balances(accounts ...ledgerapi.AccountID) (balances []money.Balance) {
	for _, account := range accounts {
		balances = append(balances, f.account(account).Balance)
	}
	return balances
}

// written sums up all that is stored, to show that a request wrote nothing.
func (f *fixture) written() int {
	return f.db.Int(f.t, `SELECT seq + (SELECT count(*) FROM ledger_wallet.idempotency_keys) FROM ledger_wallet.head`)
}

// race runs n calls at once, spread over the replicas, and counts their outcomes by code; "" is success.
func (f *fixture) race(n int, call func(i int, replica *ledgertest.Ledger) error) map[problem.Code]int {
	errs := make([]error, n)
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() { errs[i] = call(i, f.replicas[i%len(f.replicas)]) })
	}
	calls.Wait()
	outcomes := map[problem.Code]int{}
	for _, err := range errs {
		outcomes[codeOf(err)]++
	}
	return outcomes
}

func codeOf(err error) problem.Code {
	if p, ok := errors.AsType[*problem.Problem](err); ok {
		return p.Code
	}
	if err != nil {
		return problem.Code(err.Error())
	}
	return ""
}

func code[Reply any](_ Reply, err error) problem.Code { return codeOf(err) }

func errOf[Reply any](_ Reply, err error) error { return err }

func must[Value any](value Value, err error) Value {
	if err != nil {
		panic(err)
	}
	return value
}

// send makes a request with no help from the client. headers are names and values in turn.
func (f *fixture) send(method, path, body string, headers ...string) (status int, reply string) {
	request := must(http.NewRequest(method, f.URL+path, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+servicetest.Token)
	request.Header.Set("Content-Type", "application/json")
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(f.t, err)
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

func encode(value any) string { return string(must(json.Marshal(value))) }
