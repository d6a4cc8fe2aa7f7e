// Command ledgerway-load puts a sandbox deployment under load, over HTTP.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/ledgerway/ledgerway/services/platform/version"
)

type cli struct {
	Version kong.VersionFlag `env:"-" help:"Print the version."`
	Bench   benchCommand     `cmd:"" help:"Measure throughput and latency."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	command := kong.Parse(&cli{},
		kong.Name("ledgerway-load"),
		kong.Description("Puts a Ledgerway sandbox under load."),
		kong.DefaultEnvars("LEDGERWAY"),
		kong.Vars{"version": version.Current},
		kong.BindTo(ctx, (*context.Context)(nil)))
	command.FatalIfErrorf(command.Run())
}
