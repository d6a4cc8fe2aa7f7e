// Package simtest starts a Lemonway simulator inside a Go test.
package simtest

import (
	"crypto/rand"
	"log/slog"
	"net/http/httptest"
	"testing"

	"github.com/ledgerway/ledgerway/simulator"
	"github.com/ledgerway/ledgerway/simulator/control"
)

// Sim is a running simulator. Give the code under test BaseURL(), TokenURL() and APIKey.
type Sim struct {
	// Client controls the default world.
	*control.Client
	// URL is the simulator's root, on loopback.
	URL    string
	APIKey string
}

// Start runs a simulator with these wallets until the test ends.
func Start(t testing.TB, wallets ...control.Wallet) *Sim {
	t.Helper()
	return StartWith(t, simulator.Config{Seed: control.Seed{Wallets: wallets}})
}

// StartWith is Start with a whole configuration. It makes up the API key if there is none.
func StartWith(t testing.TB, cfg simulator.Config) *Sim {
	t.Helper()
	if cfg.APIKey == "" {
		cfg.APIKey = rand.Text()
	}
	if cfg.Logger == nil {
		cfg.Logger = slog.New(slog.DiscardHandler)
	}
	sim, err := simulator.New(cfg)
	if err != nil {
		t.Fatalf("start the Lemonway simulator: %v", err)
	}
	server := httptest.NewServer(sim)
	t.Cleanup(func() {
		// The simulator goes first, or the server would wait out every scripted delay.
		if err := sim.Close(); err != nil {
			t.Errorf("stop the Lemonway simulator: %v", err)
		}
		server.Close()
	})
	return &Sim{Client: control.NewClient(server.URL, cfg.APIKey), URL: server.URL, APIKey: cfg.APIKey}
}
