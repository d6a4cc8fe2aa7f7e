package migrations

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// altered lists the released migrations that scripts no longer has, byte for byte.
// released is in the format of sha256sum.
func altered(released string, scripts fs.FS) (paths []string) {
	for line := range strings.Lines(released) {
		sum, path, _ := strings.Cut(strings.TrimSpace(line), "  ")
		if content, err := fs.ReadFile(scripts, path); err != nil || fmt.Sprintf("%x", sha256.Sum256(content)) != sum {
			paths = append(paths, path)
		}
	}
	return paths
}

func TestReleasedMigrationsNeverChange(t *testing.T) {
	released, err := os.ReadFile("released.sha256")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range altered(string(released), files) {
		t.Errorf("%s is released, and databases will not run it again: restore it, and add a new migration", path)
	}
}

func TestAnEditOrARenameIsNoticed(t *testing.T) {
	const path = "p2p/00001_first.sql"
	script := &fstest.MapFile{Data: []byte("SELECT 1;")}
	released := fmt.Sprintf("%x  %s\n", sha256.Sum256(script.Data), path)
	for name, test := range map[string]struct {
		scripts fstest.MapFS
		want    []string
	}{
		"followed by another": {fstest.MapFS{path: script, "p2p/00002_second.sql": script}, nil},
		"edited":              {fstest.MapFS{path: {Data: []byte("SELECT 2;")}}, []string{path}},
		"renamed":             {fstest.MapFS{"p2p/00001_other.sql": script}, []string{path}},
	} {
		if got := altered(released, test.scripts); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
