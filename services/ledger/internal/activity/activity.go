// Package activity totals transactions and failures over time. It follows the gapless
// sequence in the background, so that neither a payment nor a chart pays for it.
package activity

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// eventsPerPass keeps each snapshot short.
const eventsPerPass = 20_000

const add = `
WITH minutes AS (
	SELECT date_bin('1 minute', at, 'epoch') AS at, currency, count(amount) AS transactions,
		count(*) - count(amount) AS failures, coalesce(sum(amount), 0) AS volume
	FROM (
		SELECT completed_at AS at, currency, amount FROM ledger_wallet.transactions WHERE seq > $1 AND seq <= $2
		UNION ALL
		SELECT created_at, (SELECT currency FROM ledger_wallet.transaction_intents WHERE id = intent_id), NULL
		FROM ledger_wallet.intent_events WHERE seq > $1 AND seq <= $2 AND to_status = 'FAILED') facts
	GROUP BY 1, 2
), forgotten AS (
	DELETE FROM ledger_wallet.activity WHERE step = 'minute' AND starts_at < (SELECT min(at) FROM minutes) - interval '1 day'
), advanced AS (
	UPDATE ledger_wallet.activity_head SET seq = $2
)
INSERT INTO ledger_wallet.activity AS a (step, starts_at, currency, transactions, failures, volume)
SELECT step, date_trunc(step, at, 'UTC'), currency, sum(transactions), sum(failures), sum(volume)
FROM minutes, unnest('{minute,hour,day}'::text[]) step GROUP BY 1, 2, 3
ON CONFLICT (step, starts_at, currency) DO UPDATE SET transactions = a.transactions + excluded.transactions,
	failures = a.failures + excluded.failures, volume = a.volume + excluded.volume`

// Rollup keeps the totals. Every replica may advance it.
type Rollup struct{ Pool *pgxpool.Pool }

// Advance counts some of the events that are not yet in the totals, and reports whether more remain.
func (r Rollup) Advance(ctx context.Context) (more bool, err error) {
	err = pgx.BeginTxFunc(ctx, r.Pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		var counted, latest int64
		if err := tx.QueryRow(ctx, `
			SELECT a.seq, h.seq FROM ledger_wallet.activity_head a, ledger_wallet.head h
			WHERE a.seq < h.seq FOR UPDATE OF a SKIP LOCKED`).Scan(&counted, &latest); err != nil {
			return err
		}
		more = latest-counted > eventsPerPass
		// It is planned each time, as a plan made on empty tables would go on scanning them.
		_, err := tx.Exec(ctx, add, pgx.QueryExecModeExec, counted, min(latest, counted+eventsPerPass))
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return false, nil
	}
	return more, err
}

// Read lists the periods that saw any activity, oldest first.
func (r Rollup) Read(ctx context.Context, query ledgerapi.ActivityQuery) ([]ledgerapi.Activity, error) {
	rows, _ := r.Pool.Query(ctx, `
		SELECT starts_at, currency, transactions, failures, least(volume, $3)::bigint FROM ledger_wallet.activity
		WHERE step = $1 AND starts_at >= $2 ORDER BY starts_at, currency LIMIT 1000`, string(query.Step), query.From, int64(money.MaxBalance))
	return pgx.CollectRows(rows, pgx.RowToStructByPos[ledgerapi.Activity])
}
