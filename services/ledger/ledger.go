// Package ledger is the book of record: wallets, accounts, intents, holds and entries.
package ledger

import (
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/internal/activity"
	"github.com/ledgerway/ledgerway/services/ledger/internal/integrity"
	"github.com/ledgerway/ledgerway/services/ledger/internal/reader"
	"github.com/ledgerway/ledgerway/services/ledger/internal/routes"
	"github.com/ledgerway/ledgerway/services/ledger/internal/upkeep"
	"github.com/ledgerway/ledgerway/services/ledger/internal/writer"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/loop"
	"github.com/ledgerway/ledgerway/services/platform/postgres"
)

// Config is the ledger's settings.
type Config struct {
	DatabaseURL    string                `env:"DATABASE_URL" help:"PostgreSQL URL, as the ledger's role."`
	ServiceTokens  httpapi.ServiceTokens `name:"service-token" help:"Tokens that admit other services, separated by commas."`
	IntentLifetime time.Duration         `default:"10m" help:"How long an intent may wait for its confirmation."`
	SweepInterval  time.Duration         `default:"5s" help:"How often overdue intents are marked EXPIRED and old keys are purged."`
	MaxWaiting     int                   `default:"4096" help:"Requests that may wait to be written; further ones get 503."`
	DrainDelay     time.Duration         `default:"0s" help:"How long to go on serving after readiness fails, at shutdown."`
}

func (c Config) check() error {
	if c.IntentLifetime <= 0 || c.SweepInterval <= 0 || c.MaxWaiting <= 0 {
		return errors.New("--intent-lifetime, --sweep-interval and --max-waiting must be positive")
	}
	return c.ServiceTokens.Check()
}

// Run serves the ledger until ctx ends, and then drains it.
func Run(ctx context.Context, config Config, listener net.Listener) error {
	if err := config.check(); err != nil {
		return err
	}
	db, err := postgres.Open(ctx, config.DatabaseURL)
	if err != nil {
		return err
	}
	defer db.Close()
	w, err := writer.New(ctx, config.DatabaseURL, config.MaxWaiting)
	if err != nil {
		return err
	}
	r := reader.New(db)

	server := httpapi.NewServer("ledger", func(ctx context.Context) error {
		_, err := r.Deployment(ctx)
		return err
	}, config.ServiceTokens.Require)
	routes.AddWrites(server, w, config.IntentLifetime)
	routes.AddReads(server, r)
	rollup := activity.Rollup{Pool: db.Pool}
	routes.AddActivity(server, rollup)
	gauges := integrity.Observe(db.Pool)
	defer func() { _ = gauges.Unregister() }()

	// The writer outlives ctx, to answer the requests that are being drained.
	working, stop := context.WithCancel(context.WithoutCancel(ctx))
	var workers sync.WaitGroup
	defer workers.Wait()
	defer stop()
	chores := upkeep.Upkeep{Reader: r, Writer: w}
	workers.Go(func() { w.Run(working) })
	workers.Go(func() { loop.Every(working, "expire intents", config.SweepInterval, chores.ExpireIntents) })
	workers.Go(func() { loop.Every(working, "purge keys", config.SweepInterval, chores.PurgeKeys) })
	workers.Go(func() { loop.Every(working, "total activity", config.SweepInterval, rollup.Advance) })
	workers.Go(func() {
		loop.Every(working, "daily integrity check", time.Minute, func(ctx context.Context) (bool, error) {
			return false, integrity.Daily(ctx, db.Pool)
		})
	})
	return server.Serve(ctx, listener, config.DrainDelay)
}

// Check verifies the books now and stores the result. savedHead, unless it is
// empty, is a head that an earlier check printed: history must still pass through it.
func Check(ctx context.Context, databaseURL, savedHead string) (report ledgerapi.IntegrityCheck, err error) {
	var saved *integrity.Head
	if savedHead != "" {
		if saved, err = integrity.ParseHead(savedHead); err != nil {
			return report, err
		}
	}
	db, err := postgres.Open(ctx, databaseURL)
	if err != nil {
		return report, err
	}
	defer db.Close()
	return integrity.Now(ctx, db.Pool, saved)
}
