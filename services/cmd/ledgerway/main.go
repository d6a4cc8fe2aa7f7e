// Command ledgerway runs each of Ledgerway's services, and the tools that go with them.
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

	Demo demoCommand `cmd:"" group:"Try it" help:"Start everything, make real payments, print the books and stop."`
	Dev  devCommand  `cmd:"" group:"Try it" help:"Run everything in one process, on loopback, keeping its data."`

	Ledger       ledgerCommand       `cmd:"" group:"Services" help:"Run the ledger."`
	Orchestrator orchestratorCommand `cmd:"" group:"Services" help:"Run the public API."`
	P2PWorker    p2pWorkerCommand    `cmd:"" group:"Services" name:"p2p-worker" help:"Run the workers that move euros at Lemonway."`

	Migrate migrateCommand `cmd:"" group:"Tools" help:"Bring the database up to date."`
	Token   tokenCommand   `cmd:"" group:"Tools" help:"Sign a token with the shared secret."`
	Check   checkCommand   `cmd:"" group:"Tools" help:"Verify the books. Exits 1 on any discrepancy, and 2 if they cannot be read."`
	Secrets secretsCommand `cmd:"" group:"Tools" help:"Make or verify the Kubernetes Secrets of a deployment."`
	Smoke   smokeCommand   `cmd:"" group:"Tools" help:"Check that services are ready and, in a sandbox, make a payment."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal then ends the process at once.
	context.AfterFunc(ctx, stop)
	command := kong.Parse(&cli{},
		kong.Name("ledgerway"),
		kong.Description("A wallet platform on PostgreSQL."),
		kong.DefaultEnvars("LEDGERWAY"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{"version": version.Current},
		kong.BindTo(ctx, (*context.Context)(nil)))
	command.FatalIfErrorf(command.Run())
}
