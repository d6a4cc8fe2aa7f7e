package deploy

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// PgBouncer starts one in transaction mode, in front of the database postgres at the server's address,
// and returns its own address. The roles share one password.
func PgBouncer(t testing.TB, server, password string, roles ...string) string {
	t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, free.Close())
	_, port, _ := net.SplitHostPort(free.Addr().String())
	serverHost, serverPort, _ := net.SplitHostPort(server)

	dir := t.TempDir()
	var users strings.Builder
	for _, role := range roles {
		fmt.Fprintf(&users, "%q %q\n", role, password)
	}
	// By default, one failed login makes PgBouncer turn clients away for 15 seconds.
	settings := fmt.Sprintf(`[databases]
postgres = host=%s port=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = scram-sha-256
auth_file = %s/users
pool_mode = transaction
max_client_conn = 500
server_login_retry = 1
log_connections = 0
log_disconnections = 0
`, serverHost, serverPort, port, dir)
	if os.Geteuid() == 0 {
		settings += "user = nobody\n"
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "users"), []byte(users.String()), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "pgbouncer.ini"), []byte(settings), 0o600))
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program = "/usr/sbin/pgbouncer" // off the PATH of Debian's ordinary users
	}
	Start(t, exec.Command(program, filepath.Join(dir, "pgbouncer.ini"))).Await(t, "process up")
	return free.Addr().String()
}
