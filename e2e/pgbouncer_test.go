//go:build chaos && linux

package e2e

import (
	"crypto/rand"
	"net/url"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/e2e/internal/deploy"
	"github.com/ledgerway/ledgerway/services/platform/pgserver"
)

// The database starts empty, so the migrations go through PgBouncer too.
func TestSuiteThroughPgBouncer(t *testing.T) {
	password := rand.Text()
	server, err := pgserver.Start(t.Context(), pgserver.Config{Dir: t.TempDir(), Password: password})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, server.Stop()) })
	pooled, err := url.Parse(server.URL)
	require.NoError(t, err)
	pooled.Host = deploy.PgBouncer(t, pooled.Host, password, pooled.User.Username())
	pooled.RawQuery = "sslmode=disable&default_query_exec_mode=cache_describe"
	_, env := deploy.Dev(t, bin, t.TempDir(), deploy.Env{"DATABASE_URL": pooled.String()})

	// Given a deployment's variables, this same program runs the suite on it.
	output, err := env.Command(os.Args[0], "-test.run=^TestSuite$", "-test.v", "-test.timeout=8m").CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Contains(t, string(output), "--- PASS: TestSuite/")
}
