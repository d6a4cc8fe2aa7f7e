package p2pworker_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

func TestAWalletTransactionNamesItsTraceIfItWasSampled(t *testing.T) {
	w := newWorld(t)
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	ctx, root := sdktrace.NewTracerProvider().Tracer("test").Start(w.ctx, "payment")
	sampled := must(w.Transfer(ctx, operator(), transferOf(ana, ben, 300)))
	unsampled := must(w.Transfer(w.ctx, operator(), transferOf(ana, ben, 300)))
	w.confirmed(sampled.ID)
	w.confirmed(unsampled.ID)

	assert.Equal(t, root.SpanContext().TraceID().String(), must(w.TraceOf(w.ctx, sampled.ID)).ID)
	assert.Empty(t, must(w.TraceOf(w.ctx, unsampled.ID)).ID)
	_, err := w.TraceOf(w.ctx, p2papi.WalletTransactionID{1})
	assert.True(t, problem.Is(err, problem.NotFound), err)
}
