// Package ledgertest runs a ledger inside a test.
package ledgertest

import (
	"context"
	"net"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/migrations"
	"github.com/ledgerway/ledgerway/services/ledger"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/pgtest"
	"github.com/ledgerway/ledgerway/services/platform/servicetest"
	"github.com/ledgerway/ledgerway/services/platform/settings"
)

// Ledger is one running replica, and a client of it.
type Ledger struct {
	*ledgerapi.Client
	URL string
	// Stop drains it before the test ends.
	Stop func()
}

// Start runs a replica on db with default settings, as changed by adjust.
func Start(t testing.TB, db *pgtest.Database, adjust ...func(*ledger.Config)) *Ledger {
	t.Helper()
	config := settings.Defaults[ledger.Config]()
	config.DatabaseURL, config.ServiceTokens = db.URLs[migrations.Ledger], httpapi.ServiceTokens{servicetest.Token}
	for _, change := range adjust {
		change(&config)
	}
	url, stop := servicetest.Start(t, func(ctx context.Context, listener net.Listener) error { return ledger.Run(ctx, config, listener) })
	return &Ledger{Client: ledgerapi.NewClient(url, servicetest.Token), URL: url, Stop: stop}
}

// RequireSound fails the test unless the books pass their integrity check.
func RequireSound(t testing.TB, db *pgtest.Database) {
	t.Helper()
	report, err := ledger.Check(t.Context(), db.URLs[migrations.Ledger], "")
	require.NoError(t, err)
	require.Empty(t, report.Discrepancies)
}
