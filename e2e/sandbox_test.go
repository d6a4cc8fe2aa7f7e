// Package e2e tests Ledgerway from outside, as its users reach it.
package e2e

import (
	"crypto/rand"
	"flag"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/e2e/internal/deploy"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/pgtest"
	"github.com/ledgerway/ledgerway/simulator/control"
)

// bin holds the programs under test.
var bin string

func TestMain(m *testing.M) {
	if os.Getenv("LEDGERWAY_URL") != "" {
		// Only the suite can run on someone else's deployment.
		flag.Parse()
		if flag.Lookup("test.run").Value.String() == "" {
			_ = flag.Set("test.run", "^TestSuite$")
		}
		os.Exit(m.Run())
	}
	os.Exit(withPrograms(m))
}

func withPrograms(m *testing.M) int {
	var err error
	if bin, err = os.MkdirTemp("", "ledgerway-bin-"); err == nil {
		defer os.RemoveAll(bin)
		err = deploy.Build(bin)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return pgtest.Run(m)
}

const pin orchestratorapi.PIN = "482913"

// sandbox is a deployment under test.
type sandbox struct {
	env      deploy.Env
	operator *orchestratorapi.Client
	provider *control.Client
}

func connect(env deploy.Env) sandbox {
	return sandbox{
		env:      env,
		operator: orchestratorapi.NewClient(env["LEDGERWAY_URL"], env["LEDGERWAY_TOKEN"]),
		provider: control.NewClient(env["LEMONWAY_SIM_URL"], env["LEMONWAY_SIM_API_KEY"]),
	}
}

// openSandbox returns the deployment at LEDGERWAY_URL, or else starts one.
func openSandbox(t *testing.T) sandbox {
	if os.Getenv("LEDGERWAY_URL") == "" {
		_, env := deploy.Dev(t, bin, t.TempDir(), deploy.Env{"DATABASE_URL": pgtest.New(t).OwnerURL})
		return connect(env)
	}
	env := deploy.Env{}
	for _, name := range []string{"LEDGERWAY_URL", "LEDGERWAY_TOKEN", "LEMONWAY_SIM_URL", "LEMONWAY_SIM_API_KEY"} {
		env[name] = os.Getenv(name)
		require.NotEmpty(t, env[name], "a run on LEDGERWAY_URL needs %s too", name)
	}
	return connect(env)
}

// user is a test user, and a client that calls as them.
type user struct {
	orchestratorapi.SandboxUser
	*orchestratorapi.Client
}

func (s sandbox) user(t *testing.T, currency money.Currency, balance money.Amount) user {
	made, err := s.operator.SandboxUsers(t.Context(), newKey(), orchestratorapi.SandboxUsersRequest{Count: 1, Currency: currency, Balance: balance, PIN: pin})
	require.NoError(t, err)
	return user{made.Users[0], s.operator.As(made.Users[0].Token)}
}

func newKey() idempotency.Key { return idempotency.Key(rand.Text()) }

func payment(payee user, currency money.Currency, amount money.Amount) orchestratorapi.IntentRequest {
	return orchestratorapi.IntentRequest{IdempotencyKey: newKey(), Type: "P2P", CounterpartyID: payee.ID, Currency: currency, Amount: amount}
}

// ready returns an intent that only needs confirming.
func (u user) ready(t *testing.T, request orchestratorapi.IntentRequest) orchestratorapi.Intent {
	intent, err := u.CreateIntent(t.Context(), request)
	require.NoError(t, err)
	intent, err = u.VerifyPIN(t.Context(), newKey(), intent.ID, pin)
	require.NoError(t, err)
	return intent
}

// ended waits until an intent is no longer being paid.
func (u user) ended(t *testing.T, id ledgerapi.IntentID) (intent orchestratorapi.Intent) {
	require.Eventually(t, func() bool {
		var err error
		intent, err = u.Intent(t.Context(), id)
		return err == nil && intent.Status != ledgerapi.IntentProcessing
	}, 5*time.Minute, 50*time.Millisecond)
	return intent
}

// requireBalance also requires that nothing is frozen and, in EUR, that Lemonway agrees.
func (s sandbox) requireBalance(t *testing.T, u user, want money.Balance) {
	t.Helper()
	account, err := s.operator.SandboxAccount(t.Context(), u.AccountID)
	require.NoError(t, err)
	require.Equal(t, [3]money.Balance{want, 0, 0}, [3]money.Balance{account.Balance, account.Frozen, account.Incoming})
	if account.Currency.Backed() {
		wallet, err := s.provider.Wallet(t.Context(), u.LemonwayWalletID)
		require.NoError(t, err)
		require.EqualValues(t, want, wallet.Balance)
	}
}
