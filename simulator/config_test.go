package simulator_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/simulator"
	"github.com/ledgerway/ledgerway/simulator/control"
)

func readSeed(t *testing.T, text string) (control.Seed, error) {
	path := filepath.Join(t.TempDir(), "seed.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return simulator.ReadSeed(path)
}

func TestSeedFileAsEditorsSaveIt(t *testing.T) {
	want := control.Seed{
		Settings: &control.Settings{SearchLag: control.Duration(2 * time.Second)},
		Wallets:  []control.Wallet{{ID: "hélène", Balance: 5000}},
	}
	for _, text := range []string{
		"settings:\n  searchLag: 2s\nwallets:\n  - id: hélène\n    balance: 5000\n",
		"\uFEFFsettings:\r\n  searchLag: 2s\r\n\r\nwallets:\r\n  - id: hélène # Payer.\r\n    balance: 5000",
		`{"settings": {"searchLag": "2s"}, "wallets": [{"id": "hélène", "balance": 5000}]}`,
	} {
		seed, err := readSeed(t, text)
		require.NoError(t, err)
		assert.Equal(t, want, seed)
	}
	for _, text := range []string{"", "# Nothing yet.\n", "wallets:\n"} {
		seed, err := readSeed(t, text)
		require.NoError(t, err)
		assert.Zero(t, seed)
	}
}

func TestSeedFileFaultsAreNamed(t *testing.T) {
	for text, mention := range map[string]string{
		"wallets: [{id: a, credit: 1}]":      "credit",
		"wallets: [{id: a, balance: 10.50}]": "balance",
		"wallets: [{id: a, balance: 10.00}]": "balance",
		"wallets: [{id: 007}]":               "id",
		"wallets: [{id: a}, {id: a}]":        "twice",
		"wallets: [{id: a, status: 4}]":      "status",
		"wallets: [{id: h\xe9l\xe8ne}]":      "UTF-8",
		"settings: {searchLag: soon}":        "soon",
	} {
		_, err := readSeed(t, text)
		assert.ErrorContains(t, err, mention, text)
	}
}

func TestBadConfigIsRefused(t *testing.T) {
	for mention, cfg := range map[string]simulator.Config{
		"API key":     {},
		"line break":  {APIKey: "key\n"},
		"webhook URL": {APIKey: "key", WebhookURL: "localhost:3004"},
		"journal":     {APIKey: "key", JournalSize: -1},
		"balance":     {APIKey: "key", Seed: control.Seed{Wallets: []control.Wallet{{ID: "a", Balance: -1}}}},
	} {
		_, err := simulator.New(cfg)
		assert.ErrorContains(t, err, mention)
	}
}
