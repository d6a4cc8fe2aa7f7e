package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/ledgerway/ledgerway/services/cmd/ledgerway/internal/demo"
	"github.com/ledgerway/ledgerway/services/cmd/ledgerway/internal/stack"
)

type demoCommand struct {
	DatabaseURL string `env:"DATABASE_URL" help:"A server on which to create a temporary database, in place of a private PostgreSQL."`
}

func (c demoCommand) Run(ctx context.Context) (err error) {
	dir, err := os.MkdirTemp("", "ledgerway-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	config := stack.Config{Dir: dir, FreePorts: true}
	if c.DatabaseURL != "" {
		var drop func() error
		if config.DatabaseURL, drop, err = stack.TemporaryDatabase(ctx, c.DatabaseURL); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, drop()) }()
	}
	metrics, err := config.Listen(0)
	if err != nil {
		return err
	}
	fmt.Println("Starting PostgreSQL, the ledger, the orchestrator, the P2P worker and the Lemonway simulator.")
	return observed(ctx, "ledgerway", slog.LevelWarn, metrics, func() error {
		return stack.Run(ctx, config, func(ctx context.Context, s *stack.Stack) error { return demo.Run(ctx, s, os.Stdout) })
	})
}
