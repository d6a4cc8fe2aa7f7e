package p2pworker

import (
	"context"
	"log/slog"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/queue"
	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/store"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/postgres"
	"github.com/ledgerway/ledgerway/services/platform/telemetry"
)

// observe reports the state of the database when metrics are collected, so every replica gives the same figures.
func observe(db *postgres.DB) (stop func(), err error) {
	meter := otel.Meter("p2p")
	var instruments []metric.Observable
	gauge := func(name, unit, description string) metric.Int64Observable {
		instrument := telemetry.Must(meter.Int64ObservableGauge(name, metric.WithUnit(unit), metric.WithDescription(description)))
		instruments = append(instruments, instrument)
		return instrument
	}
	depth := gauge("ledgerway.p2p.queue.depth", "", "Waiting wallet transactions, by their next step")
	oldest := gauge("ledgerway.p2p.queue.oldest_age", "s", "Age of the oldest waiting wallet transaction")
	needsOperator := gauge("ledgerway.p2p.needs_operator", "", "Items that need an operator")
	paused := gauge("ledgerway.p2p.paused", "", "1 while no P2P is sent")
	age := gauge("ledgerway.p2p.reconciliation.age", "s", "Time since the last reconciliation ended")
	passed := gauge("ledgerway.p2p.reconciliation.passed", "", "1 if the last reconciliation passed")
	discrepancies := gauge("ledgerway.p2p.reconciliation.discrepancies", "", "What the last reconciliation found")
	settled := telemetry.Must(meter.Int64ObservableCounter("ledgerway.p2p.settled", metric.WithDescription("Wallet transactions ended, by status")))

	registration, err := meter.RegisterCallback(func(ctx context.Context, o metric.Observer) error {
		ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
		defer cancel()
		var last p2papi.Reconciliation
		stats, err := queue.Stats(db.Gorm(ctx))
		if err == nil {
			err = db.Gorm(ctx).Table(store.Reconciliations).Omit("discrepancies").Where("status <> 'running'").Order("id DESC").Limit(1).Find(&last).Error
		}
		if err != nil {
			// The process's other metrics matter most when its database is down.
			slog.WarnContext(ctx, "the queue's metrics could not be read", "error", err)
			return nil
		}
		for step, count := range map[queue.Step]int64{queue.Hold: stats.ToHold, queue.Play: stats.ToPlay, queue.Settle: stats.ToSettle} {
			o.ObserveInt64(depth, count, metric.WithAttributes(attribute.String("step", string(step))))
		}
		for status, count := range map[p2papi.Status]int64{p2papi.StatusConfirmed: stats.Confirmed, p2papi.StatusDeclined: stats.Declined} {
			o.ObserveInt64(settled, count, metric.WithAttributes(attribute.String("status", string(status))))
		}
		o.ObserveInt64(oldest, secondsSince(stats.OldestWaiting))
		o.ObserveInt64(needsOperator, stats.NeedsOperator)
		o.ObserveInt64(paused, oneIf(stats.Pipeline.Paused))
		if last.ID != 0 {
			o.ObserveInt64(age, secondsSince(last.FinishedAt))
			o.ObserveInt64(passed, oneIf(last.Status == p2papi.ReconciliationPassed))
			o.ObserveInt64(discrepancies, last.DiscrepancyCount)
		}
		return nil
	}, append(instruments, settled)...)
	return func() { _ = registration.Unregister() }, err
}

func secondsSince(moment time.Time) int64 {
	if moment.IsZero() {
		return 0
	}
	return int64(time.Since(moment).Seconds())
}

func oneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}
