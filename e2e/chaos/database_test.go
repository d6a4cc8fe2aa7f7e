//go:build chaos && linux

package chaos

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/platform/pgserver"
)

// database is a primary and its synchronous standby: no commit is acknowledged unless both have it.
type database struct {
	t                *testing.T
	password         string
	primary, standby *node
	// clients and replication both lead to the primary of the moment.
	clients, replication *link
}

type node struct {
	*pgserver.Server
	dir string
}

func newDatabase(t *testing.T) *database {
	db := &database{t: t, password: rand.Text(), clients: newLink(t, 1), replication: newLink(t, 1)}
	db.primary = db.start(t.TempDir())
	db.route(db.primary)
	db.buildStandby()
	return db
}

func (db *database) start(dir string) *node {
	host, port, _ := net.SplitHostPort(db.replication.address())
	server, err := pgserver.Start(db.t.Context(), pgserver.Config{Dir: dir, Password: db.password, Settings: []string{
		"max_connections=200", "shared_buffers=256MB", "max_wal_size=512MB", "wal_keep_size=1GB",
		"synchronous_standby_names=standby", "wal_retrieve_retry_interval=100ms",
		fmt.Sprintf("primary_conninfo=host=%s port=%s user=postgres password=%s application_name=standby", host, port, db.password),
	}})
	require.NoError(db.t, err)
	db.t.Cleanup(func() { _ = server.Stop() }) // it may have been crashed
	return &node{server, dir}
}

func (db *database) route(primary *node) {
	var address string
	if primary != nil {
		parsed, err := url.Parse(primary.URL)
		require.NoError(db.t, err)
		address = parsed.Host
	}
	db.clients.point(0, address)
	db.replication.point(0, address)
}

func (db *database) buildStandby() {
	t, dir := db.t, db.t.TempDir()
	bin, err := pgserver.BinDir(t.Context())
	require.NoError(t, err)
	data := filepath.Join(dir, "data")
	output, err := exec.Command(filepath.Join(bin, "pg_basebackup"), "-d", db.primary.URL, "-D", data, "--checkpoint=fast", "--no-sync", "--no-manifest").CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.NoError(t, os.WriteFile(filepath.Join(data, "standby.signal"), nil, 0o600))
	original, err := os.Stat(filepath.Join(db.primary.dir, "data"))
	require.NoError(t, err)
	owner := original.Sys().(*syscall.Stat_t)
	require.NoError(t, filepath.WalkDir(data, func(path string, _ fs.DirEntry, _ error) error { return os.Chown(path, int(owner.Uid), int(owner.Gid)) }))
	db.standby = db.start(dir)
	db.awaitStandby()
}

func (db *database) awaitStandby() {
	conn := db.connect(db.primary)
	defer conn.Close(db.t.Context())
	await(db.t, "the standby is synchronous", func() bool {
		return ask[bool](db.t, conn, `SELECT EXISTS (SELECT FROM pg_stat_replication WHERE sync_state = 'sync' AND state = 'streaming')`)
	})
}

func (db *database) connect(server *node) *pgx.Conn {
	conn, err := pgx.Connect(db.t.Context(), server.URL)
	require.NoError(db.t, err)
	return conn
}

func ask[Answer any](t *testing.T, conn *pgx.Conn, sql string, args ...any) (answer Answer) {
	require.NoError(t, conn.QueryRow(t.Context(), sql, args...).Scan(&answer))
	return answer
}

// crashPrimary has every server process exit at once, with no checkpoint, so that the next start must recover.
func (db *database) crashPrimary() {
	content, err := os.ReadFile(filepath.Join(db.primary.dir, "data", "postmaster.pid"))
	require.NoError(db.t, err)
	firstLine, _, _ := strings.Cut(string(content), "\n")
	pid, err := strconv.Atoi(firstLine)
	require.NoError(db.t, err)
	require.NoError(db.t, syscall.Kill(pid, syscall.SIGQUIT))
	db.route(nil)
	_ = db.primary.Stop() // only waits
}

func (db *database) crashAndRecover() {
	db.crashPrimary()
	db.primary = db.start(db.primary.dir)
	db.route(db.primary)
	db.awaitStandby()
}

// failOver loses the primary and its disk for good. Commits wait until the new one has a standby too.
func (db *database) failOver() {
	db.crashPrimary()
	require.NoError(db.t, os.RemoveAll(db.primary.dir))
	conn := db.connect(db.standby)
	defer conn.Close(db.t.Context())
	require.True(db.t, ask[bool](db.t, conn, `SELECT pg_promote(wait_seconds => 120)`))
	db.primary = db.standby
	db.route(db.primary)
	db.buildStandby()
}

func (db *database) createRole(name string) {
	conn := db.connect(db.primary)
	defer conn.Close(db.t.Context())
	_, err := conn.Exec(db.t.Context(), fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%s'", name, db.password))
	require.NoError(db.t, err)
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		require.Less(t, time.Since(began), patience, "waiting until %s", what)
	}
}
