package queue

import (
	"context"

	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/store"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// TraceOf reads which trace follows a wallet transaction.
func TraceOf(db *gorm.DB, id p2papi.WalletTransactionID) (p2papi.Trace, error) {
	var parents []string
	if err := db.Table(store.WalletTransactions).Where("id = ?", id).Pluck("trace_parent", &parents).Error; err != nil {
		return p2papi.Trace{}, err
	}
	if len(parents) == 0 {
		return p2papi.Trace{}, problem.Missing("wallet transaction")
	}
	parent := propagation.TraceContext{}.Extract(context.Background(), propagation.MapCarrier{"traceparent": parents[0]})
	if span := trace.SpanContextFromContext(parent); span.IsSampled() {
		return p2papi.Trace{ID: span.TraceID().String()}, nil
	}
	return p2papi.Trace{}, nil
}
