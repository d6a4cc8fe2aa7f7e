package inquiry

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"
	"go.opentelemetry.io/otel/trace"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/postgres"
)

const (
	confirmRoute  = "/v1/intents/:intentId/confirm"
	traceLifetime = 30 * 24 * time.Hour
)

// NoteTraces is middleware that remembers the sampled trace in which each intent was first
// confirmed or refused. The worker knows the traces of its own payments.
func NoteTraces(db *postgres.DB) gin.HandlerFunc {
	return func(c *gin.Context) {
		ctx := c.Request.Context()
		c.Next()
		span, status := trace.SpanContextFromContext(ctx), c.Writer.Status()
		decided := status < http.StatusMultipleChoices || status == http.StatusUnprocessableEntity
		var intent ledgerapi.IntentID
		if c.FullPath() != confirmRoute || !span.IsSampled() || !decided || intent.UnmarshalText([]byte(c.Param("intentId"))) != nil {
			return
		}
		if _, err := db.Pool.Exec(ctx, `INSERT INTO orchestrator.intent_traces (intent_id, trace_id) VALUES ($1, $2) ON CONFLICT DO NOTHING`,
			intent, span.TraceID().String()); err != nil {
			slog.WarnContext(ctx, "a payment's trace was not noted", "error", err)
		}
	}
}

// TraceID names the trace of a payment, or is empty if none is known.
func (d *Desk) TraceID(ctx context.Context, p Payment) (id string, err error) {
	if p.Transfer != nil {
		followed, err := optional(d.Worker.TraceOf(ctx, p.Transfer.ID))
		if followed == nil {
			return "", err
		}
		return followed.ID, nil
	}
	if p.Intent != nil {
		err = d.DB.Gorm(ctx).Raw(`SELECT trace_id FROM orchestrator.intent_traces WHERE intent_id = ?`, p.Intent.ID).Scan(&id).Error
	}
	return id, err
}

// PurgeTraces forgets some traces that tracing systems no longer keep, and reports whether more may remain.
func (d *Desk) PurgeTraces(ctx context.Context) (more bool, err error) {
	const most = 5000
	deleted, err := d.DB.Pool.Exec(ctx, `
		DELETE FROM orchestrator.intent_traces WHERE intent_id = ANY (ARRAY(
			SELECT intent_id FROM orchestrator.intent_traces WHERE created_at < now() - $1::interval ORDER BY created_at LIMIT $2))`, traceLifetime, most)
	return deleted.RowsAffected() == most, err
}
