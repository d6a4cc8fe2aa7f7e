package writer

import (
	"context"
	"log/slog"

	"github.com/jackc/pgx/v5"

	"github.com/ledgerway/ledgerway/services/platform/postgres"
)

// enterGate begins the transaction. LOCK takes no snapshot, so replicas queue here
// instead of aborting each other; no SELECT may come before it.
//
// Every statement of a batch finds its rows by key. The planner is told so, or a plan
// made while a table was small would go on scanning it.
const enterGate = `
	BEGIN ISOLATION LEVEL SERIALIZABLE;
	SET LOCAL lock_timeout = '1s';
	SET LOCAL plan_cache_mode = force_generic_plan;
	SET LOCAL enable_seqscan = off;
	SET LOCAL enable_bitmapscan = off;
	SET LOCAL enable_hashjoin = off;
	SET LOCAL enable_mergejoin = off;
	SET LOCAL jit = off;
	LOCK TABLE ledger_wallet.gate IN EXCLUSIVE MODE`

// evictOverdue ends the session of a replica that holds the gate and has gone quiet.
// One that is working, or waiting for a standby, is not waiting for its client.
const evictOverdue = `
	SELECT pg_terminate_backend(a.pid)
	FROM pg_locks l JOIN pg_stat_activity a USING (pid)
	WHERE l.relation = 'ledger_wallet.gate'::regclass AND l.granted AND l.mode = 'ExclusiveLock'
		AND a.datname = current_database() AND a.usename = current_user
		AND a.wait_event_type = 'Client' AND a.query_start < clock_timestamp() - interval '3 seconds'`

const lockNotAvailable = "55P03"

// takeGate returns once conn is in a transaction that holds the gate, or ctx has ended.
func takeGate(ctx context.Context, conn *pgx.Conn) error {
	for {
		_, err := conn.PgConn().Exec(ctx, enterGate).ReadAll()
		if postgres.Code(err) != lockNotAvailable {
			return err
		}
		if _, err := conn.Exec(ctx, "ROLLBACK"); err != nil {
			return err
		}
		evicted, err := conn.Exec(ctx, evictOverdue)
		if err != nil {
			return err
		}
		if evicted.RowsAffected() > 0 {
			slog.WarnContext(ctx, "ended the session of a replica that stalled while holding the gate")
		}
	}
}
