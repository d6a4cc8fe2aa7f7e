package reader

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Intent reads an intent.
func (r Reader) Intent(ctx context.Context, id ledgerapi.IntentID) (ledgerapi.Intent, error) {
	return one[ledgerapi.Intent]("intent")(all[ledgerapi.Intent](r.from(ctx, "transaction_intents").Where("id = ?", id)))
}

// IntentsByKey finds the intents made with a key: one actor's, or anyone's if actor is empty.
func (r Reader) IntentsByKey(ctx context.Context, actor httpapi.Actor, key idempotency.Key) ([]ledgerapi.Intent, error) {
	query := r.from(ctx, "transaction_intents").Where("idempotency_key = ?", key)
	if actor != "" {
		query = query.Where("initiator = ?", actor)
	}
	return all[ledgerapi.Intent](query.Order("initiator").Limit(httpapi.MaxPageSize))
}

// DueIntents lists up to limit intents that are pending past their deadline.
func (r Reader) DueIntents(ctx context.Context, limit int) (ids []ledgerapi.IntentID, err error) {
	rows, _ := r.db.Pool.Query(ctx, `
		SELECT id FROM ledger_wallet.transaction_intents
		WHERE status < 'PROCESSING' AND expires_at <= now() ORDER BY expires_at LIMIT $1`, limit)
	return pgx.CollectRows(rows, pgx.RowTo[ledgerapi.IntentID])
}

// IntentEvents lists an intent's transitions.
func (r Reader) IntentEvents(ctx context.Context, id ledgerapi.IntentID) ([]ledgerapi.IntentEvent, error) {
	rows, _ := r.db.Pool.Query(ctx, `
		SELECT seq, intent_id, coalesce(from_status::text, ''), to_status, event, actor, ip_address, user_agent, metadata, created_at
		FROM ledger_wallet.intent_events WHERE intent_id = $1 ORDER BY seq`, id)
	events, err := pgx.CollectRows(rows, pgx.RowToStructByPos[ledgerapi.IntentEvent])
	if err == nil && len(events) == 0 {
		return nil, problem.Missing("intent")
	}
	return events, err
}
