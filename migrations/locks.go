package migrations

import (
	"context"
	"database/sql/driver"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

const (
	// Payments queue behind a migration that waits for their table, so it soon gives up its place.
	giveWay = `SET LOCAL lock_timeout = '500ms'`
	// pause lets those payments through before the next try.
	pause = time.Second
	// lockPatience is how long tables, or another migrator, may stay in the way.
	lockPatience = 10 * time.Minute
)

// SQLSTATE codes.
const (
	undefinedTable   = "42P01"
	lockNotAvailable = "55P03"
	deadlockDetected = "40P01"
	cannotConnectNow = "57P03"
)

func sqlState(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}

// persist runs attempt again while it meets a lock or, for as long as wait, no database.
func persist(ctx context.Context, wait time.Duration, attempt func() error) error {
	for started := time.Now(); ; {
		err := attempt()
		_, connecting := errors.AsType[*pgconn.ConnectError](err)
		var patience time.Duration
		switch state := sqlState(err); {
		case state == lockNotAvailable, state == deadlockDetected:
			patience = lockPatience
		case state == cannotConnectNow, connecting && state == "":
			patience = wait
		}
		if time.Since(started) >= patience {
			return err
		}
		slog.InfoContext(ctx, "the migration will be tried again", "cause", err)
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}

// impatientConnector begins every transaction with giveWay. A setting of the session would be lost by a pooler.
type impatientConnector struct{ driver.Connector }

func (c impatientConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return impatientConn{conn.(*stdlib.Conn)}, nil
}

type impatientConn struct{ *stdlib.Conn }

func (c impatientConn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	tx, err := c.Conn.BeginTx(ctx, options)
	if err != nil {
		return nil, err
	}
	if _, err := c.ExecContext(ctx, giveWay, nil); err != nil {
		return nil, errors.Join(err, tx.Rollback())
	}
	return tx, nil
}
