// Package integrity verifies the books while payments go on.
//
// It notes where history ends, then reads up to there in short transactions. History
// never changes, so the pieces fit together without one long snapshot, which would slow every writer.
package integrity

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/ledgerway/ledgerway/services/ledger/internal/chain"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
)

const (
	chunkSize        = 2000
	maxDiscrepancies = 1000
)

// check is one verification in progress.
type check struct {
	pool   *pgxpool.Pool
	report ledgerapi.IntegrityCheck

	// Where history ended when the check began.
	seq  int64
	hash chain.Hash
	end  ledgerapi.TransactionID

	tally *tally
}

func (c *check) run(ctx context.Context, saved *Head) error {
	c.tally = newTally()
	steps := []func(context.Context) error{
		c.findEnd,
		c.checkGuards,
		c.checkSequence,
		func(ctx context.Context) error { return c.walkHistory(ctx, saved) },
		c.checkBalances,
		c.checkHolds,
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (c *check) object(kind ledgerapi.DiscrepancyKind, subject any, format string, args ...any) {
	if c.report.DiscrepancyCount++; c.report.DiscrepancyCount <= maxDiscrepancies {
		c.report.Discrepancies = append(c.report.Discrepancies,
			ledgerapi.Discrepancy{Kind: kind, Subject: fmt.Sprint(subject), Detail: fmt.Sprintf(format, args...)})
	}
}

// snapshot runs read on one short view of the books. It is never SERIALIZABLE, which would make writers fail.
func (c *check) snapshot(ctx context.Context, read func(pgx.Tx) error) error {
	return pgx.BeginTxFunc(ctx, c.pool, pgx.TxOptions{BeginQuery: `
		BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
		SET LOCAL jit = off; SET LOCAL max_parallel_workers_per_gather = 0; SET LOCAL enable_seqscan = off`}, read)
}

// each calls found after scanning each row of a query into fields.
func each(ctx context.Context, tx pgx.Tx, fields []any, found func(), sql string, args ...any) error {
	rows, _ := tx.Query(ctx, sql, args...)
	_, err := pgx.ForEachRow(rows, fields, func() error {
		found()
		return nil
	})
	return err
}

// findEnd notes where history ends, and objects to anything that claims to come later.
func (c *check) findEnd(ctx context.Context) error {
	return c.snapshot(ctx, func(tx pgx.Tx) error {
		var hash []byte
		var at time.Time
		if err := tx.QueryRow(ctx, `SELECT seq, hash, committed_at FROM ledger_wallet.head`).Scan(&c.seq, &hash, &at); err != nil {
			return fmt.Errorf("read the head: %w", err)
		}
		copy(c.hash[:], hash)
		c.end = chain.Ceiling(at)

		var kind ledgerapi.DiscrepancyKind
		var subject string
		return each(ctx, tx, []any{&kind, &subject}, func() { c.object(kind, subject, "lies beyond the head of the books") }, `
			SELECT $3::text, id::text FROM ledger_wallet.transactions WHERE id >= $1
			UNION ALL SELECT $4, id::text FROM ledger_wallet.ledgers WHERE transaction_id >= $1
			UNION ALL SELECT $5, 'event ' || seq FROM ledger_wallet.events WHERE seq > $2`,
			c.end, c.seq, ledgerapi.ChainBroken, ledgerapi.StrayEntry, ledgerapi.SequenceGap)
	})
}

// checkGuards reports the guards that are off now, and those switched off since the last check began.
func (c *check) checkGuards(ctx context.Context) error {
	return c.snapshot(ctx, func(tx pgx.Tx) error {
		var guard, detail string
		return each(ctx, tx, []any{&guard, &detail}, func() { c.object(ledgerapi.GuardMissing, guard, "%s", detail) }, `
			SELECT name, 'is dropped, disabled or replaced' FROM ledger_wallet.missing_guards
			UNION ALL
			SELECT guard, format('was dropped or disabled by %s at %s', changed_by, min(changed_at)) FROM ledger_wallet.guard_changes
			WHERE changed_at > (SELECT coalesce(max(started_at), '-infinity') FROM ledger_wallet.balance_integrity_checks WHERE status <> 'running')
			GROUP BY guard, changed_by`)
	})
}

func (c *check) checkSequence(ctx context.Context) error {
	const span = 100_000
	for after := int64(0); after < c.seq; after += span {
		last := min(after+span, c.seq)
		err := c.snapshot(ctx, func(tx pgx.Tx) error {
			var events, numbers int64
			return each(ctx, tx, []any{&events, &numbers}, func() {
				if events != last-after || numbers != events {
					c.object(ledgerapi.SequenceGap, fmt.Sprintf("events %d to %d", after+1, last), "there are %d, with %d different numbers", events, numbers)
				}
			}, `SELECT count(*), count(DISTINCT seq) FROM ledger_wallet.events WHERE seq > $1 AND seq <= $2`, after, last)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
