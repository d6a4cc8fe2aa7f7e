// Package p2ptest starts a P2P worker inside a test.
package p2ptest

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/goccy/go-yaml"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/migrations"
	p2pworker "github.com/ledgerway/ledgerway/services/p2p-worker"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/pgtest"
	"github.com/ledgerway/ledgerway/services/platform/rules"
	"github.com/ledgerway/ledgerway/services/platform/servicetest"
	"github.com/ledgerway/ledgerway/services/platform/settings"
	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/simtest"
)

// Worker is a running worker. Its token is servicetest.Token.
type Worker struct {
	*p2papi.Client
	URL string
	// Stop ends it before the test does.
	Stop func()
}

// Start runs a worker with short waits until the test ends. Unless adjust names a rules file, it has
// the technical wallets of rules.SampleBusinessRules. Those that the simulator lacks are made, empty.
func Start(t testing.TB, db *pgtest.Database, ledgerURL string, sim *simtest.Sim, adjust ...func(*p2pworker.Config)) *Worker {
	t.Helper()
	config := settings.Defaults[p2pworker.Config]()
	config.DatabaseURL, config.LedgerURL, config.ServiceTokens = db.URLs[migrations.P2P], ledgerURL, httpapi.ServiceTokens{servicetest.Token}
	config.UseSimulator(sim.BaseURL(), sim.TokenURL(), sim.APIKey)
	config.LemonwayConcurrency, config.LemonwayTimeout, config.Lease = 32, 30*time.Second, 2*time.Minute
	config.SettlingWindow, config.Backoff, config.MaxBackoff = 50*time.Millisecond, 10*time.Millisecond, 200*time.Millisecond
	config.PollInterval, config.RulesFile = 50*time.Millisecond, sampleRules(t)
	for _, change := range adjust {
		change(&config)
	}
	loaded, err := rules.Load(config.RulesFile)
	require.NoError(t, err)
	var technical []control.Wallet
	for _, wallet := range loaded.BusinessRules.TechnicalWallets {
		technical = append(technical, control.Wallet{ID: wallet.LemonwayID, Status: control.WalletTechnical})
	}
	require.NoError(t, sim.SeedWallets(t.Context(), technical...))

	url, stop := servicetest.Start(t, func(ctx context.Context, listener net.Listener) error { return p2pworker.Run(ctx, config, listener) })
	worker := &Worker{p2papi.NewClient(url, servicetest.Token), url, stop}
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		linked, err := worker.TechnicalWallets(t.Context())
		require.NoError(c, err)
		assert.GreaterOrEqual(c, len(linked), len(technical))
	}, time.Minute, 10*time.Millisecond, "the technical wallets were not linked")
	return worker
}

func sampleRules(t testing.TB) string {
	text, err := yaml.Marshal(map[string]rules.BusinessRules{"businessRules": rules.SampleBusinessRules()})
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "rules.yaml")
	require.NoError(t, os.WriteFile(path, text, 0o600))
	return path
}

// Settled waits until a wallet transaction is confirmed or declined, and returns it.
func (w *Worker) Settled(t testing.TB, id p2papi.WalletTransactionID) (transaction p2papi.WalletTransaction) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		read, err := w.WalletTransaction(t.Context(), id)
		require.NoError(c, err)
		require.NotEqual(c, p2papi.StatusWaiting, read.Status, "its P2P is %+v", read.LemonwayP2P)
		transaction = read
	}, time.Minute, 10*time.Millisecond)
	return transaction
}
