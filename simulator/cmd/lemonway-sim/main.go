// Command lemonway-sim runs the Lemonway simulator.
package main

import (
	"context"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/ledgerway/ledgerway/simulator"
)

type flags struct {
	Listen      string        `default:"127.0.0.1:3010" placeholder:"ADDR" help:"Address to serve on (default: ${default})."`
	APIKey      string        `name:"api-key" required:"" placeholder:"KEY" help:"Key that buys tokens and opens the control API."`
	Data        string        `placeholder:"DIR" help:"Directory that keeps the books across restarts (default: memory only)."`
	Seed        string        `placeholder:"FILE" help:"YAML file of the wallets and settings that each world starts with."`
	WebhookURL  string        `name:"webhook-url" placeholder:"URL" help:"Where to send notifications (default: nowhere)."`
	JournalSize int           `default:"${journalSize}" help:"Requests that each world's journal keeps."`
	DrainDelay  time.Duration `default:"0s" help:"How long to go on serving after SIGTERM, with /readyz failing."`
}

func main() {
	var f flags
	cli := kong.Parse(&f,
		kong.Name("lemonway-sim"),
		kong.Description("A stand-in for Lemonway's DirectKit REST v2 API that keeps books and fails on request."),
		kong.DefaultEnvars("LEMONWAY_SIM"),
		kong.Vars{"journalSize": strconv.Itoa(simulator.DefaultJournalSize)},
	)
	slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, nil)))
	cli.FatalIfErrorf(run(f))
}

func run(f flags) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	cfg := simulator.Config{
		APIKey: f.APIKey, DataDir: f.Data, WebhookURL: f.WebhookURL, JournalSize: f.JournalSize, DrainDelay: f.DrainDelay,
	}
	if f.Seed != "" {
		var err error
		if cfg.Seed, err = simulator.ReadSeed(f.Seed); err != nil {
			return err
		}
	}
	flush, err := startTracing(ctx)
	if err != nil {
		return err
	}
	defer flush()
	listener, err := net.Listen("tcp", f.Listen)
	if err != nil {
		return err
	}
	return simulator.Run(ctx, cfg, listener)
}
