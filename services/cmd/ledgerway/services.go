package main

import (
	"context"
	"log/slog"
	"net"

	"github.com/ledgerway/ledgerway/services/ledger"
	"github.com/ledgerway/ledgerway/services/orchestrator"
	p2pworker "github.com/ledgerway/ledgerway/services/p2p-worker"
	"github.com/ledgerway/ledgerway/services/platform/version"
)

type ledgerCommand struct {
	Listen  string        `default:":3002" help:"Address of the internal API."`
	Config  ledger.Config `embed:""`
	Process process       `embed:"" set:"metrics=:9002"`
}

func (c ledgerCommand) Run(ctx context.Context) error {
	return serve(ctx, "ledger", c.Process, c.Listen, c.Config, ledger.Run)
}

type orchestratorCommand struct {
	Listen  string              `default:":3004" help:"Address of the public API."`
	Config  orchestrator.Config `embed:""`
	Process process             `embed:"" set:"metrics=:9004"`
}

func (c orchestratorCommand) Run(ctx context.Context) error {
	return serve(ctx, "orchestrator", c.Process, c.Listen, c.Config, orchestrator.Run)
}

type p2pWorkerCommand struct {
	Listen  string           `default:":3006" help:"Address of the internal API."`
	Config  p2pworker.Config `embed:""`
	Process process          `embed:"" set:"metrics=:9006"`
}

func (c p2pWorkerCommand) Run(ctx context.Context) error {
	return serve(ctx, "p2p-worker", c.Process, c.Listen, c.Config, p2pworker.Run)
}

func serve[Config any](ctx context.Context, name string, p process, address string, config Config, run func(context.Context, Config, net.Listener) error) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	metrics, err := net.Listen("tcp", p.MetricsListen)
	if err != nil {
		return err
	}
	return observed(ctx, name, p.LogLevel, metrics, func() error {
		slog.InfoContext(ctx, "starting", "version", version.Current, "listen", listener.Addr().String(), "metrics", metrics.Addr().String())
		return run(ctx, config, listener)
	})
}
