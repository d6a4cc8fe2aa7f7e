package webhooks

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

const eventsPerRead = 500

var eventTypes = func() []string {
	types := []string{
		string(ledgerapi.EventTransactionPosted),
		string(ledgerapi.EventAccountOpened), string(ledgerapi.EventAccountBlocked), string(ledgerapi.EventAccountUnblocked), string(ledgerapi.EventAccountClosed),
		string(ledgerapi.EventHoldPlaced), string(ledgerapi.EventHoldRefused), string(ledgerapi.EventHoldCaptured), string(ledgerapi.EventHoldReleased),
		string(p2papi.EventConfirmed), string(p2papi.EventDeclined), string(p2papi.EventNeedsOperator),
		string(p2papi.EventScheduledPaymentConfirmed), string(p2papi.EventScheduledPaymentDeclined), string(p2papi.EventScheduledPaymentInDoubt),
		string(p2papi.EventPaused), string(p2papi.EventResumed), string(p2papi.EventReconciliationPassed), string(p2papi.EventReconciliationFailed),
	}
	for status := range ledgerapi.IntentEventNames {
		types = append(types, "intent."+strings.ToLower(string(status)))
	}
	return types
}()

// checkTypes refuses a misspelt type, whose endpoint would silently get nothing.
func checkTypes(patterns []string) error {
	for i, pattern := range patterns {
		if !slices.ContainsFunc(eventTypes, func(eventType string) bool { return matches(pattern, eventType) }) {
			return problem.Invalid(fmt.Sprintf("eventTypes[%d]", i), "must be a type of event, such as transaction.posted, or a family, such as intent.*")
		}
	}
	return nil
}

func matches(pattern, eventType string) bool {
	family, _, _ := strings.Cut(eventType, ".")
	return pattern == eventType || pattern == family+".*"
}

func (s *Service) startAtHeads(ctx context.Context, e *endpoint) error {
	books, err := s.Ledger.Deployment(ctx)
	if e.LedgerCursor = books.Seq; err != nil || s.Worker == nil {
		return err
	}
	pipeline, err := s.Worker.Stats(ctx)
	e.PipelineCursor = pipeline.LastEvent
	return err
}

// harvest is the events of one read of a feed that an endpoint wants.
type harvest struct {
	wanted   []string
	feed     string
	read     int
	ids      []string
	payloads [][]byte
}

func (h *harvest) add(seq int64, eventType string, at time.Time, data any) error {
	if h.read++; len(h.wanted) > 0 && !slices.ContainsFunc(h.wanted, func(pattern string) bool { return matches(pattern, eventType) }) {
		return nil
	}
	payload, err := json.Marshal(orchestratorapi.WebhookEvent[any]{Type: eventType, Timestamp: at, Data: data})
	h.ids, h.payloads = append(h.ids, fmt.Sprintf("evt_%s_%d", h.feed, seq)), append(h.payloads, payload)
	return err
}

// collectLedger turns the ledger's next events into deliveries, and reports whether more may follow.
func (s *Service) collectLedger(ctx context.Context, e endpoint) (more bool, _ error) {
	events, err := s.Ledger.Events(ctx, e.LedgerCursor, eventsPerRead)
	if err != nil {
		return false, err
	}
	h := harvest{wanted: e.EventTypes, feed: "ledger"}
	for _, event := range events {
		if event.Intent != nil {
			event.Intent.QRToken = "" // a customer's consent
		}
		if err := h.add(event.Seq, string(event.Type), event.CreatedAt, event); err != nil {
			return false, err
		}
	}
	return s.store(ctx, e, e.LedgerCursor, h)
}

// collectPipeline does the same for the P2P worker's events.
func (s *Service) collectPipeline(ctx context.Context, e endpoint) (more bool, _ error) {
	if s.Worker == nil {
		return false, nil
	}
	events, err := s.Worker.Events(ctx, e.PipelineCursor, eventsPerRead)
	if err != nil {
		return false, err
	}
	h := harvest{wanted: e.EventTypes, feed: "pipeline"}
	for _, event := range events {
		if err := h.add(event.Seq, string(event.Type), event.CreatedAt, event); err != nil {
			return false, err
		}
	}
	return s.store(ctx, e, e.PipelineCursor, h)
}

// store moves the cursor and adds the deliveries in one statement, unless another sender has. The feeds have no gaps.
func (s *Service) store(ctx context.Context, e endpoint, cursor int64, h harvest) (more bool, err error) {
	if h.read == 0 {
		return false, nil
	}
	_, err = s.DB.Pool.Exec(ctx, fmt.Sprintf(`
		WITH moved AS (UPDATE orchestrator.webhook_endpoints SET %[1]s_cursor = $2::bigint + $3 WHERE id = $1 AND %[1]s_cursor = $2 RETURNING id)
		INSERT INTO orchestrator.webhook_deliveries (endpoint_id, event_id, payload)
		SELECT moved.id, event.id, event.payload FROM moved, unnest($4::text[], $5::bytea[]) event (id, payload)`, h.feed),
		e.ID, cursor, int64(h.read), h.ids, h.payloads)
	return h.read == eventsPerRead, err
}
