package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ledgerway/ledgerway/migrations"
	"github.com/ledgerway/ledgerway/services/ledger"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
)

type migrateCommand struct {
	DatabaseURL      string        `env:"DATABASE_URL" required:"" help:"PostgreSQL URL, as the owner of the schemas."`
	LedgerRole       string        `help:"An existing role to grant what the ledger needs."`
	OrchestratorRole string        `help:"An existing role to grant what the orchestrator needs."`
	P2PWorkerRole    string        `name:"p2p-worker-role" env:"LEDGERWAY_P2P_WORKER_ROLE" help:"An existing role to grant what the P2P worker needs."`
	Sandbox          bool          `help:"Mark the database, for good, as one for test money. Its books must be empty."`
	Wait             time.Duration `env:"-" default:"0s" help:"How long to wait for a database that cannot be reached yet."`
}

func (c migrateCommand) Run(ctx context.Context) error {
	err := migrations.Up(ctx, c.DatabaseURL, migrations.Options{Sandbox: c.Sandbox, Wait: c.Wait, Roles: map[migrations.Schema]string{
		migrations.Ledger: c.LedgerRole, migrations.Orchestrator: c.OrchestratorRole, migrations.P2P: c.P2PWorkerRole,
	}})
	if err == nil {
		fmt.Println("The database is up to date.")
	}
	return err
}

type tokenCommand struct {
	JWTSecrets []string                `name:"jwt-secret" required:"" help:"The orchestrator's shared secret. The first signs."`
	Subject    orchestratorapi.Subject `env:"-" required:"" help:"Who the token is for."`
	Roles      []orchestratorapi.Role  `env:"-" required:"" aliases:"role" help:"Among client, agent, master_agent, compliance and finance."`
	Phone      string                  `env:"-" help:"A verified phone number, with which a client can enrol on their own."`
	Lifetime   time.Duration           `env:"-" default:"1h" help:"How long the token is valid. A link lasts 15 minutes at most."`
	Link       bool                    `env:"-" help:"Print a link that signs an operator in to the console, once, in place of a token."`
	URL        string                  `name:"url" env:"LEDGERWAY_PUBLIC_URL,LEDGERWAY_URL" default:"http://localhost:3004" help:"Where the browser reaches the orchestrator, for --link."`
}

func (c tokenCommand) Run() error {
	if len(c.JWTSecrets) == 0 || c.Lifetime <= 0 {
		return errors.New("--jwt-secret must not be empty, and --lifetime must be positive")
	}
	identity := orchestratorapi.Identity{Subject: c.Subject, Roles: c.Roles, Phone: c.Phone}
	token, err := orchestratorapi.SignToken(c.JWTSecrets[0], identity, time.Now().Add(c.Lifetime))
	if c.Link {
		token, err = orchestratorapi.SignInLink(c.URL, c.JWTSecrets[0], identity, time.Now().Add(min(c.Lifetime, orchestratorapi.LinkLifetime)))
	}
	if err == nil {
		fmt.Println(token)
	}
	return err
}

type checkCommand struct {
	DatabaseURL string `env:"DATABASE_URL" required:"" help:"PostgreSQL URL, as the ledger's role or the owner."`
	Head        string `placeholder:"SEQ:HASH" help:"A head that an earlier check printed. History must still pass through it."`
}

func (c checkCommand) Run(ctx context.Context) error {
	report, err := ledger.Check(ctx, c.DatabaseURL, c.Head)
	if err != nil {
		return unreadable{err}
	}
	fmt.Print(report)
	return report.Err()
}

// unreadable keeps a check that could not run from passing for one that failed.
type unreadable struct{ error }

func (unreadable) ExitCode() int { return 2 }
