// Package orchestratortest runs the orchestrator inside a test.
package orchestratortest

import (
	"context"
	"crypto/rand"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/migrations"
	"github.com/ledgerway/ledgerway/services/orchestrator"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/pgtest"
	"github.com/ledgerway/ledgerway/services/platform/servicetest"
	"github.com/ledgerway/ledgerway/services/platform/settings"
)

// The secrets of an orchestrator under test, and the PIN of the users whom Users makes.
const (
	JWTSecret                     = "jwt-secret-for-tests-0123456789abcdef"
	PINKey                        = "pin-key-for-tests-0123456789abcdefghi"
	PIN       orchestratorapi.PIN = "482913"
)

// Orchestrator is one running replica. Its own client is an operator's, with both operators' roles.
type Orchestrator struct {
	URL string
	*orchestratorapi.Client
	// Stop ends the replica before the test does.
	Stop func()
}

// Start runs a replica with the default rules and no EUR until the test ends. Call it again for another.
func Start(t testing.TB, db *pgtest.Database, ledgerURL string, adjust ...func(*orchestrator.Config)) *Orchestrator {
	t.Helper()
	config := settings.Defaults[orchestrator.Config]()
	config.DatabaseURL, config.LedgerURL = db.URLs[migrations.Orchestrator], ledgerURL
	config.ServiceTokens = httpapi.ServiceTokens{servicetest.Token}
	config.JWTSecrets, config.PINKeys = []string{JWTSecret}, []string{PINKey}
	for _, change := range adjust {
		change(&config)
	}
	url, stop := servicetest.Start(t, func(ctx context.Context, listener net.Listener) error { return orchestrator.Run(ctx, config, listener) })
	operator := Token(t, "operator", orchestratorapi.RoleCompliance, orchestratorapi.RoleFinance)
	return &Orchestrator{URL: url, Client: orchestratorapi.NewClient(url, operator), Stop: stop}
}

// WithRules adjusts a replica to run on a rules file with this content, such as rules.Example.
func WithRules(t testing.TB, content []byte) func(*orchestrator.Config) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rules.yaml")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return func(config *orchestrator.Config) { config.RulesFile = path }
}

// Token signs a token that lasts an hour.
func Token(t testing.TB, subject orchestratorapi.Subject, roles ...orchestratorapi.Role) string {
	t.Helper()
	token, err := orchestratorapi.SignToken(JWTSecret, orchestratorapi.Identity{Subject: subject, Roles: roles}, time.Now().Add(time.Hour))
	require.NoError(t, err)
	return token
}

// Key returns a fresh idempotency key.
func Key() idempotency.Key { return idempotency.Key(rand.Text()) }

// User is a test user, and a client that calls as them.
type User struct {
	orchestratorapi.SandboxUser
	*orchestratorapi.Client
}

// Users makes test users whose PIN is PIN. The database must be a sandbox.
func (o *Orchestrator) Users(t testing.TB, request orchestratorapi.SandboxUsersRequest) []User {
	t.Helper()
	request.PIN = PIN
	made, err := o.SandboxUsers(t.Context(), "", request)
	require.NoError(t, err)
	users := make([]User, len(made.Users))
	for i, user := range made.Users {
		users[i] = User{SandboxUser: user, Client: o.As(user.Token)}
	}
	return users
}
