// Package migrations holds the SQL of every schema, and applies it.
package migrations

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

//go:embed */*.sql
var files embed.FS

// Schema is one service's part of the database.
type Schema string

// The schemas.
const (
	Ledger       Schema = "ledger_wallet"
	Orchestrator Schema = "orchestrator"
	P2P          Schema = "p2p"
)

// Schemas lists every schema.
var Schemas = []Schema{Ledger, Orchestrator, P2P}

// Options says what Up does besides migrating.
type Options struct {
	// Roles names the existing role that each schema's service connects as.
	// It is granted what the service needs, and owns nothing.
	Roles map[Schema]string
	// Sandbox marks the database as one for test money. Only empty books can be marked.
	Sandbox bool
	// Wait is how long to wait for a database that cannot be reached yet.
	Wait time.Duration
}

// Up brings every schema up to date. Several callers may run it at once,
// and a schema that is newer than this build is left as it is.
func Up(ctx context.Context, ownerURL string, options Options) error {
	config, err := pgxpool.ParseConfig(ownerURL)
	if err != nil {
		return fmt.Errorf("database URL: %w", err)
	}
	db := sql.OpenDB(impatientConnector{stdlib.GetConnector(*config.ConnConfig)})
	defer db.Close()
	return persist(ctx, options.Wait, func() error { return up(ctx, db, options) })
}

func up(ctx context.Context, db *sql.DB, options Options) error {
	// A transaction's lock, unlike a session's, also works through a pooler.
	turn, err := db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return err
	}
	defer func() { _ = turn.Rollback() }()
	if _, err := turn.ExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtext('ledgerway migrations'))`); err != nil {
		return err
	}

	if options.Sandbox {
		// Books that cannot become a sandbox are refused before anything is changed.
		if err := markSandbox(ctx, db); err != nil && sqlState(err) != undefinedTable {
			return err
		}
	}
	for _, schema := range Schemas {
		if err := migrate(ctx, db, schema); err != nil {
			return fmt.Errorf("migrate %s: %w", schema, err)
		}
		if role := options.Roles[schema]; role != "" {
			if err := grant(ctx, db, schema, role); err != nil {
				return fmt.Errorf("grant %s to role %s: %w", schema, role, err)
			}
		}
	}
	if options.Sandbox {
		if err := markSandbox(ctx, db); err != nil {
			return err
		}
	}
	return warnIfUnlogged(ctx, db)
}

func warnIfUnlogged(ctx context.Context, db *sql.DB) error {
	var logged bool
	err := db.QueryRowContext(ctx, `
		SELECT current_setting('log_statement') <> 'none' OR EXISTS (SELECT FROM pg_event_trigger WHERE evtname = 'ledger_wallet_guards')`).Scan(&logged)
	if err == nil && !logged {
		slog.WarnContext(ctx, "only a superuser can install the trigger that logs a dropped guard; set log_statement = 'ddl' on the server instead")
	}
	return err
}

func migrate(ctx context.Context, db *sql.DB, schema Schema) error {
	if _, err := db.ExecContext(ctx, "CREATE SCHEMA IF NOT EXISTS "+string(schema)); err != nil {
		return err
	}
	scripts, err := fs.Sub(files, string(schema))
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, scripts, goose.WithTableName(string(schema)+".migrations"))
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}

func grant(ctx context.Context, db *sql.DB, schema Schema, role string) error {
	script, err := files.ReadFile("grants/" + string(schema) + ".sql")
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, strings.ReplaceAll(string(script), ":role", pgx.Identifier{role}.Sanitize()))
	return err
}

func markSandbox(ctx context.Context, db *sql.DB) error {
	// Every change to the books moves the sequence, so 0 means that they are empty.
	var sandbox bool
	err := db.QueryRowContext(ctx, `
		WITH marked AS (UPDATE ledger_wallet.head SET sandbox = true WHERE seq = 0 AND NOT sandbox RETURNING 1)
		SELECT sandbox OR EXISTS (SELECT FROM marked) FROM ledger_wallet.head`).Scan(&sandbox)
	if err == nil && !sandbox {
		return errors.New("this database already has books, so it cannot become a sandbox; use an empty database")
	}
	return err
}
