package pgtest

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/migrations"
)

func TestMain(m *testing.M) { Main(m) }

func TestMigratorsRunSideBySideAsAnOrdinaryOwner(t *testing.T) {
	name, password := "ledgerway_test_"+strings.ToLower(rand.Text()[:12]), rand.Text()
	administer(t, []string{fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%s'", name, password), "CREATE DATABASE " + name + " OWNER " + name})
	t.Cleanup(func() { administer(t, []string{"DROP DATABASE " + name + " WITH (FORCE)", "DROP ROLE " + name}) })
	address, err := url.Parse(serverURL)
	require.NoError(t, err)
	address.User, address.Path = url.UserPassword(name, password), "/"+name

	var migrators sync.WaitGroup
	for range 4 {
		migrators.Go(func() {
			assert.NoError(t, migrations.Up(t.Context(), address.String(), migrations.Options{Sandbox: true}))
		})
	}
	migrators.Wait()
	assert.ErrorContains(t, migrations.Up(t.Context(), address.String(), migrations.Options{Roles: map[migrations.Schema]string{migrations.Ledger: `no "such" role`}}),
		`role "no "such" role" does not exist`)
}
