// Package pgtest gives each test a migrated database of its own, on real PostgreSQL.
package pgtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/migrations"
)

var serverURL string

// Main runs a package's tests beside one PostgreSQL server. Call it from TestMain.
func Main(m *testing.M) { os.Exit(Run(m)) }

// Run is Main for a TestMain that has more to do afterwards. It returns the exit code.
func Run(m *testing.M) int {
	url, stop, err := startServer(context.Background())
	if err != nil {
		fmt.Fprintln(os.Stderr, "no database for the tests:", err)
		return 1
	}
	serverURL = url
	code := m.Run()
	if err := stop(); err != nil {
		fmt.Fprintln(os.Stderr, "stop the test database:", err)
		code = 1
	}
	return code
}

// Database is one test's database.
type Database struct {
	// OwnerURL and Owner connect as the owner of every table.
	OwnerURL string
	Owner    *pgxpool.Pool
	// URLs connect as each service's role, which has only the rights that it has in production.
	URLs map[migrations.Schema]string
}

// New returns an empty database that is dropped when the test ends.
func New(t testing.TB) *Database { return create(t, false) }

// NewSandbox is New for a database marked as a sandbox.
func NewSandbox(t testing.TB) *Database { return create(t, true) }

func create(t testing.TB, sandbox bool) *Database {
	t.Helper()
	require.NotEmpty(t, serverURL, "TestMain must call pgtest.Main")
	name, password := "ledgerway_test_"+strings.ToLower(rand.Text()[:12]), rand.Text()
	address, err := url.Parse(serverURL)
	require.NoError(t, err)
	address.Path = "/" + name
	db := &Database{OwnerURL: address.String(), URLs: map[migrations.Schema]string{}}

	options := migrations.Options{Sandbox: sandbox, Roles: map[migrations.Schema]string{}}
	setUp := []string{"CREATE DATABASE " + name}
	tearDown := []string{"DROP DATABASE " + name + " WITH (FORCE)"}
	for _, schema := range migrations.Schemas {
		role := name + "_" + string(schema)
		options.Roles[schema] = role
		address.User = url.UserPassword(role, password)
		db.URLs[schema] = address.String()
		setUp = append(setUp, fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%s'", role, password))
		tearDown = append(tearDown, "DROP ROLE "+role)
	}
	administer(t, setUp)
	t.Cleanup(func() { administer(t, tearDown) })
	require.NoError(t, migrations.Up(t.Context(), db.OwnerURL, options))

	db.Owner, err = pgxpool.New(context.Background(), db.OwnerURL)
	require.NoError(t, err)
	t.Cleanup(db.Owner.Close)
	return db
}

func administer(t testing.TB, statements []string) {
	t.Helper()
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, serverURL)
	require.NoError(t, err)
	defer conn.Close(ctx)
	for _, statement := range statements {
		_, err := conn.Exec(ctx, statement)
		require.NoError(t, err)
	}
}

// Exec runs SQL as the owner.
func (db *Database) Exec(t testing.TB, sql string, args ...any) {
	t.Helper()
	_, err := db.Owner.Exec(t.Context(), sql, args...)
	require.NoError(t, err)
}

// Int runs a query for one integer as the owner.
func (db *Database) Int(t testing.TB, sql string, args ...any) (value int) {
	t.Helper()
	require.NoError(t, db.Owner.QueryRow(t.Context(), sql, args...).Scan(&value))
	return value
}
