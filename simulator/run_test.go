package simulator_test

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/simulator"
	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/simtest"
)

// run uses Run, with alice and bob as the seed, and returns the function that stops it.
func run(t *testing.T, cfg simulator.Config) (*partner, func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	cfg.APIKey, cfg.Logger = "key", slog.New(slog.DiscardHandler)
	cfg.Seed.Wallets = []control.Wallet{{ID: "alice", Balance: 10_000}, {ID: "bob"}}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- simulator.Run(ctx, cfg, listener) }()
	stop := sync.OnceFunc(func() {
		cancel()
		assert.NoError(t, <-ended)
	})
	t.Cleanup(stop)
	url := "http://" + listener.Addr().String()
	return connect(t, &simtest.Sim{Client: control.NewClient(url, cfg.APIKey), URL: url, APIKey: cfg.APIKey}), stop
}

func TestStoppingFinishesRequestsInFlight(t *testing.T) {
	p, stop := run(t, simulator.Config{})
	for _, probe := range []string{"/healthz", "/readyz"} {
		assert.Equal(t, http.StatusOK, p.send(http.MethodGet, p.URL+probe, "").status)
	}
	p.pay(1, "").ok()
	assert.Contains(t, p.send(http.MethodGet, p.URL+"/metrics", "").body, `lemonway_sim_requests_total{route="POST /v2/p2p",status="200"} 1`)

	p.script(control.Fault{Kind: control.FaultLatency, Delay: forever})
	done := make(chan reply, 1)
	go func() { done <- p.pay(1, "") }()
	p.awaitHit()
	stop()
	(<-done).ok()
}

func TestStateSurvivesARestart(t *testing.T) {
	cfg := simulator.Config{DataDir: t.TempDir()}
	p, stop := run(t, cfg)
	require.NoError(t, p.SetSettings(t.Context(), control.Settings{FailureConsumesReference: true}))
	p.script(control.Fault{Kind: control.FaultPending, Reference: "pending"})
	p.post("/accounts/individual", holder("helene", object{"birth": object{"date": "1990/02/28"}})).ok()
	p.put("/accounts/helene/blocked", object{"isBlocked": true}).ok()
	p.pay(100, "paid").ok()
	p.pay(20, "pending").ok()
	p.pay(10_001, "refused")
	p.registerIBAN("alice").ok()
	p.advance(48 * time.Hour)
	p.post("/moneyouts", object{"accountId": "alice", "totalAmount": 50, "commissionAmount": 5, "autoCommission": false}).ok()
	p.in("kept").pay(7, "").ok()
	p.in("dropped").pay(7, "").ok()
	require.NoError(t, p.World("dropped").Reset(t.Context()))
	snapshot := func() (bodies []string) {
		for _, path := range []string{"/accounts/helene", "/accounts/balances", "/accounts/alice/transactions", "/moneyouts/alice/iban"} {
			bodies = append(bodies, p.get(path).ok().body)
		}
		return bodies
	}
	before := snapshot()

	_, err := simulator.New(simulator.Config{APIKey: "key", DataDir: cfg.DataDir})
	require.ErrorContains(t, err, "another simulator")
	stop()
	p, _ = run(t, cfg)

	assert.Equal(t, before, snapshot())
	for _, reference := range []string{"paid", "pending", "refused"} {
		assert.Equal(t, control.DefaultDuplicateCode, p.pay(1, reference).code())
	}
	_, err = p.Finalise(t.Context(), 2, control.StatusSucceeded)
	require.NoError(t, err)
	assert.Equal(t, balances{"alice": 9830, "bob": 120, "helene": 0, "SC": 5}, p.balances())
	now, err := p.Now(t.Context())
	require.NoError(t, err)
	assert.Greater(t, time.Until(now), 47*time.Hour)
	p.in("kept").requireBobHas(7)
	p.in("dropped").requireBobHas(0)
}
