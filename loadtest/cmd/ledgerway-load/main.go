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
	Version     kong.VersionFlag   `env:"-" help:"Print the version."`
	Bench       benchCommand       `cmd:"" help:"Measure throughput and latency."`
	DoubleSpend doubleSpendCommand `cmd:"" help:"Try to spend money twice, and check the books. Exits 0 for pass, 1 for fail and 2 for inconclusive."`
	Check       checkCommand       `cmd:"" help:"Check a saved history again."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal ends the run in good order; a second ends the process.
	context.AfterFunc(ctx, stop)
	command := kong.Parse(&cli{},
		kong.Name("ledgerway-load"),
		kong.Description("Puts a Ledgerway sandbox under load."),
		kong.DefaultEnvars("LEDGERWAY"),
		kong.Vars{"version": version.Current},
		kong.BindTo(ctx, (*context.Context)(nil)))
	command.FatalIfErrorf(command.Run())
}
