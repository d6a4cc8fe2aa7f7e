package changelog_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/simulator/internal/changelog"
)

func TestALineCutShortIsOverwritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	require.NoError(t, os.WriteFile(path, []byte("1\n2\n34567890"), 0o600))
	for _, want := range [][]int{{1, 2}, {1, 2, 9}, {1, 2, 9, 9}} {
		var records []int
		log, err := changelog.Open(path, func(record int) { records = append(records, record) })
		require.NoError(t, err)
		assert.Equal(t, want, records)
		require.NoError(t, log.Append(9))
		require.NoError(t, log.Close())
	}
}

func TestADamagedLineIsReported(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	require.NoError(t, os.WriteFile(path, []byte("1\n?\n3\n"), 0o600))
	_, err := changelog.Open(path, func(int) {})
	assert.ErrorContains(t, err, "line 2")
}
