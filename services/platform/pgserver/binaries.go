package pgserver

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	embedded "github.com/fergusstrange/embedded-postgres/v2"
)

// BinDir returns the directory of PostgreSQL's programs: installed ones if there
// are any, and otherwise a download, which is cached.
func BinDir(ctx context.Context) (string, error) {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		initdb, err = filepath.EvalSymlinks(initdb)
		return filepath.Dir(initdb), err
	}
	// Debian and Red Hat keep the server's programs off the PATH.
	for _, pattern := range []string{"/usr/lib/postgresql/[1-9][0-9]/bin/initdb", "/usr/pgsql-[1-9][0-9]/bin/initdb"} {
		if found, _ := filepath.Glob(pattern); len(found) > 0 {
			return filepath.Dir(slices.Max(found)), nil
		}
	}

	var download embedded.DownloadProvider
	if os.Geteuid() == 0 {
		download.CacheDir = "/var/cache/ledgerway" // the server's user cannot enter root's own cache
	}
	installation, err := download.Acquire(ctx, embedded.BinaryRequest{Version: embedded.V17, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH})
	if err != nil {
		return "", fmt.Errorf("PostgreSQL is not installed and could not be downloaded; install version 15 or later, or set DATABASE_URL: %w", err)
	}
	return filepath.Join(installation.Dir, "bin"), installation.Release()
}
