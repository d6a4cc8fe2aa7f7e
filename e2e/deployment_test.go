package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/e2e/internal/deploy"
	"github.com/ledgerway/ledgerway/migrations"
	"github.com/ledgerway/ledgerway/services/platform/pgtest"
)

func TestAMigrationThatMeetsALockGivesWayAndTriesAgain(t *testing.T) {
	t.Parallel()
	ctx, db := t.Context(), pgtest.New(t)
	// The orchestrator's schema is made anew, and its first table's name is taken by a transaction that stays open.
	db.Exec(t, `DROP SCHEMA orchestrator CASCADE; CREATE SCHEMA orchestrator`)
	obstacle, err := db.Owner.Begin(ctx)
	require.NoError(t, err)
	defer func() { _ = obstacle.Rollback(ctx) }()
	_, err = obstacle.Exec(ctx, `CREATE TABLE orchestrator.users ()`)
	require.NoError(t, err)

	migrator := deploy.Start(t, deploy.Env{"DATABASE_URL": db.OwnerURL}.Command(filepath.Join(bin, "ledgerway"), "migrate"))
	migrator.Await(t, `tried again.*lock timeout`)
	require.NoError(t, obstacle.Rollback(ctx))
	migrator.Await(t, "up to date")
	assert.Zero(t, db.Int(t, `SELECT count(*) FROM orchestrator.users WHERE id IS NOT NULL`))
}

func TestRunningServicesKeepWorkingWhenEveryTableGainsAColumn(t *testing.T) {
	t.Parallel()
	db := pgtest.New(t)
	// With few connections, each statement meets the one that has prepared it.
	dev, env := deploy.Dev(t, bin, t.TempDir(), deploy.Env{"DATABASE_URL": db.OwnerURL + "&pool_max_conns=3"})
	s := connect(env)
	use := func() {
		s.testXAFPayment(t)
		s.testEURPayment(t)
		s.testCash(t)
	}
	use()
	rows, _ := db.Owner.Query(t.Context(), `SELECT format('%I.%I', schemaname, tablename) FROM pg_tables WHERE schemaname = ANY ($1)`, migrations.Schemas)
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(t, err)
	require.Contains(t, tables, "ledger_wallet.accounts")
	for _, table := range tables {
		db.Exec(t, "ALTER TABLE "+table+" ADD COLUMN added_later text")
	}
	use()
	assert.NotContains(t, dev.Output(), "cached plan")
}

func TestMigrateWaitsOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	env := deploy.Env{"DATABASE_URL": "postgres:///ledgerway?host=" + t.TempDir()}
	for wait, retries := range map[time.Duration]bool{0: false, 3 * time.Second: true} {
		output, exitCode := run(t, env, "ledgerway", "migrate", "--wait", wait.String())
		assert.Equal(t, 1, exitCode)
		assert.Equal(t, retries, regexp.MustCompile("tried again").MatchString(output), output)
	}
}

func TestSecretsAreFreshAndFaultyOnesAreNamed(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	for _, value := range regexp.MustCompile(`"\w{52}"`).FindAllString(succeed(t, nil, "ledgerway", "secrets", "new")+succeed(t, nil, "ledgerway", "secrets", "new"), -1) {
		seen[value] = true
	}
	assert.Len(t, seen, 16)

	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "main"), 0o700))
	for key, value := range map[string]string{"good": "x", "ca.crt": "PEM\n", "echoed": "x\n", "demo": "x,demo-only-pin-key"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "main", key), []byte(value), 0o600))
	}
	succeed(t, nil, "ledgerway", "secrets", "verify", "--dir", dir, "main/good", "main/ca.crt")
	output, exitCode := run(t, nil, "ledgerway", "secrets", "verify", "--dir", dir, "main/echoed", "main/demo", "other/password")
	assert.Equal(t, 1, exitCode)
	for _, sentence := range []string{"echoed of the Secret main begins or ends", "demo of the Secret main is the demo's", "password of the Secret other is missing"} {
		assert.Contains(t, output, sentence)
	}
}
