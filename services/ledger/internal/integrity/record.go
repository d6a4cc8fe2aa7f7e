package integrity

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/metric"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/telemetry"
)

// Now checks the books and stores the result. If saved is given, history must pass through it.
func Now(ctx context.Context, pool *pgxpool.Pool, saved *Head) (ledgerapi.IntegrityCheck, error) {
	return record(ctx, pool, saved, `INSERT INTO ledger_wallet.balance_integrity_checks DEFAULT VALUES RETURNING id, started_at`)
}

// Daily runs the check of the current UTC day, unless another replica has claimed it.
// A claim that is still unfinished after an hour is taken over.
func Daily(ctx context.Context, pool *pgxpool.Pool) error {
	report, err := record(ctx, pool, nil, `
		INSERT INTO ledger_wallet.balance_integrity_checks AS c (scheduled_for)
		SELECT day FROM date(now() AT TIME ZONE 'UTC') day
		WHERE NOT EXISTS (SELECT FROM ledger_wallet.balance_integrity_checks WHERE scheduled_for = day AND status <> 'running')
		ON CONFLICT (scheduled_for) DO UPDATE SET started_at = now() WHERE c.status = 'running' AND c.started_at < now() - interval '1 hour'
		RETURNING id, started_at`)
	switch {
	case errors.Is(err, errClaimed):
		return nil
	case err != nil:
		return err
	case report.Status == ledgerapi.CheckFailed:
		slog.ErrorContext(ctx, "the books failed their integrity check", "check", report.ID, "discrepancies", report.DiscrepancyCount)
	default:
		slog.InfoContext(ctx, "the books passed their integrity check", "check", report.ID, "head", report.Head)
	}
	return nil
}

var errClaimed = errors.New("the check is claimed already")

func record(ctx context.Context, pool *pgxpool.Pool, saved *Head, claim string) (ledgerapi.IntegrityCheck, error) {
	c := check{pool: pool}
	r := &c.report
	err := pool.QueryRow(ctx, claim).Scan(&r.ID, &r.StartedAt)
	if errors.Is(err, pgx.ErrNoRows) {
		return *r, errClaimed
	}
	if err != nil {
		return *r, fmt.Errorf("begin the check: %w", err)
	}
	r.Discrepancies = []ledgerapi.Discrepancy{}
	if err := c.run(ctx, saved); err != nil {
		return *r, fmt.Errorf("read the books: %w", err)
	}

	r.Status = ledgerapi.CheckPassed
	if r.DiscrepancyCount > 0 {
		r.Status = ledgerapi.CheckFailed
	}
	err = pool.QueryRow(ctx, `
		UPDATE ledger_wallet.balance_integrity_checks SET finished_at = now(), status = $2, head = $3,
			accounts = $4, transactions = $5, entries = $6, discrepancy_count = $7, discrepancies = $8
		WHERE id = $1 RETURNING finished_at`,
		r.ID, r.Status, r.Head, r.Accounts, r.Transactions, r.Entries, r.DiscrepancyCount, r.Discrepancies).Scan(&r.FinishedAt)
	return *r, err
}

// Observe reports the age and result of the last check, whoever ran it, until it is unregistered.
func Observe(pool *pgxpool.Pool) metric.Registration {
	meter := otel.Meter("ledger")
	age := telemetry.Must(meter.Float64ObservableGauge("ledgerway.integrity.check.age", metric.WithUnit("s"),
		metric.WithDescription("Time since the last integrity check finished")))
	found := telemetry.Must(meter.Int64ObservableGauge("ledgerway.integrity.check.discrepancies",
		metric.WithDescription("Discrepancies that the last integrity check found")))
	return telemetry.Must(meter.RegisterCallback(func(ctx context.Context, observer metric.Observer) error {
		ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
		defer cancel()
		var seconds float64
		var count int64
		rows, _ := pool.Query(ctx, `
			SELECT extract(epoch FROM now() - finished_at), discrepancy_count FROM ledger_wallet.balance_integrity_checks
			WHERE status <> 'running' ORDER BY id DESC LIMIT 1`)
		_, err := pgx.ForEachRow(rows, []any{&seconds, &count}, func() error {
			observer.ObserveFloat64(age, seconds)
			observer.ObserveInt64(found, count)
			return nil
		})
		if err != nil {
			// The process's other metrics matter most when its database is down.
			slog.WarnContext(ctx, "the last integrity check could not be read", "error", err)
		}
		return nil
	}, age, found))
}
