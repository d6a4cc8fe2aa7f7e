package p2pworker_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/propagation"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
)

var (
	spans   = tracetest.NewSpanRecorder()
	metrics = sdkmetric.NewManualReader()
)

// recordTelemetry records only the traces that a test starts itself.
func recordTelemetry() {
	otel.SetTextMapPropagator(propagation.TraceContext{})
	otel.SetTracerProvider(sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans), sdktrace.WithSampler(sdktrace.ParentBased(sdktrace.NeverSample()))))
	otel.SetMeterProvider(sdkmetric.NewMeterProvider(sdkmetric.WithReader(metrics)))
}

func TestOneTraceFollowsAPaymentAcrossTheQueue(t *testing.T) {
	w := newWorld(t)
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	ctx, root := sdktrace.NewTracerProvider().Tracer("test").Start(w.ctx, "payment")
	w.confirmed(must(w.Transfer(ctx, operator(), transferOf(ana, ben, 300))).ID)
	w.Stop()

	var steps []string
	for _, span := range spans.Ended() {
		if span.SpanContext().TraceID() == root.SpanContext().TraceID() {
			steps = append(steps, span.Name())
			for _, label := range span.Attributes() {
				if label.Key == "url.full" {
					steps = append(steps, label.Value.AsString())
				}
			}
		}
	}
	assert.Subset(t, steps, []string{"pending-lemonway-p2p", w.sim.BaseURL() + "/v2/p2p", "played-lemonway-p2p", w.ledger.URL + "/v1/internal/hold-batches"})
}

func TestMetricsShowTheQueueAndTheLastReconciliation(t *testing.T) {
	w := newQuietWorld(t)
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	w.confirmed(w.transfer(ana, ben, 1))
	w.pause()
	w.transfer(ana, ben, 2)
	w.transfer(ana, ben, 3)
	w.db.Exec(t, `UPDATE p2p.wallet_transactions SET created_at = now() - interval '1 hour' WHERE status = 'waiting'`)
	w.booksAgree()

	var collected metricdata.ResourceMetrics
	require.NoError(t, metrics.Collect(w.ctx, &collected))
	values := map[string]int64{}
	for _, scope := range collected.ScopeMetrics {
		for _, metric := range scope.Metrics {
			switch data := metric.Data.(type) {
			case metricdata.Gauge[int64]:
				for _, point := range data.DataPoints {
					values[metric.Name+" "+point.Attributes.Encoded(attribute.DefaultEncoder())] = point.Value
				}
			case metricdata.Histogram[float64]:
				for _, point := range data.DataPoints {
					values[metric.Name+" "+point.Attributes.Encoded(attribute.DefaultEncoder())] = int64(point.Count)
				}
			}
		}
	}
	assert.Subset(t, values, map[string]int64{"ledgerway.p2p.queue.depth step=play": 2, "ledgerway.p2p.paused ": 1, "ledgerway.p2p.reconciliation.passed ": 1, "ledgerway.p2p.needs_operator ": 0})
	assert.GreaterOrEqual(t, values["ledgerway.p2p.queue.oldest_age "], int64(3599))
	assert.Positive(t, values["ledgerway.p2p.provider.call.duration call=send,outcome=succeeded"])
	assert.Contains(t, values, "ledgerway.p2p.reconciliation.age ")
}
