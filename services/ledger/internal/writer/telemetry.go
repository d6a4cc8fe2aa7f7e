package writer

import (
	"context"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/ledgerway/ledgerway/services/platform/telemetry"
)

// batchFacts describes a committed batch.
type batchFacts struct {
	started  time.Time
	gateWait time.Duration
	commands int
	seq      int64
}

// trace shows the batch in the trace of one of its commands.
func (f batchFacts) trace(ctx context.Context, queued time.Time) {
	if f.commands == 0 || !trace.SpanFromContext(ctx).IsRecording() {
		return
	}
	_, span := otel.Tracer("ledger").Start(ctx, "ledger batch", trace.WithTimestamp(queued), trace.WithAttributes(
		attribute.Int("ledger.batch.commands", f.commands),
		attribute.Int64("ledger.batch.seq", f.seq),
		attribute.Float64("ledger.gate.wait", f.gateWait.Seconds())))
	span.End()
}

type metrics struct {
	size                  metric.Int64Histogram
	duration, gateWait    metric.Float64Histogram
	transactions, retries metric.Int64Counter
}

func newMetrics() metrics {
	meter := otel.Meter("ledger")
	m := metrics{
		size: telemetry.Must(meter.Int64Histogram("ledgerway.batch.size", metric.WithDescription("Commands in a committed batch"),
			metric.WithExplicitBucketBoundaries(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024))),
		duration: telemetry.Must(meter.Float64Histogram("ledgerway.batch.duration", metric.WithUnit("s"),
			metric.WithDescription("Time for which a batch held the gate"), telemetry.SecondsBuckets)),
		gateWait: telemetry.Must(meter.Float64Histogram("ledgerway.gate.wait", metric.WithUnit("s"),
			metric.WithDescription("Time for which a batch waited for the gate"), telemetry.SecondsBuckets)),
		transactions: telemetry.Must(meter.Int64Counter("ledgerway.transactions", metric.WithDescription("Transactions committed"))),
		retries:      telemetry.Must(meter.Int64Counter("ledgerway.batch.retries", metric.WithDescription("Batches rolled back and tried again"))),
	}
	// A counter that appeared only with its first retry would show no increase.
	m.retries.Add(context.Background(), 0)
	return m
}

func (m metrics) record(ctx context.Context, f batchFacts, transactions int) {
	m.size.Record(ctx, int64(f.commands))
	m.gateWait.Record(ctx, f.gateWait.Seconds())
	m.duration.Record(ctx, (time.Since(f.started) - f.gateWait).Seconds())
	m.transactions.Add(ctx, int64(transactions))
}
