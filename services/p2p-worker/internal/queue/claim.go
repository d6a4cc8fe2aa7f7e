package queue

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/postgres"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Step is what a waiting wallet transaction needs next.
type Step string

// The steps. One whose hold is refused skips Play.
const (
	Hold   Step = "hold"
	Play   Step = "play"
	Settle Step = "settle"
)

// Item is a wallet transaction as a worker sees it.
type Item struct {
	ID             p2papi.WalletTransactionID
	Step           Step
	Fence          int64
	Failures       int
	ClaimedAt      time.Time // of the oldest claim with no result; zero if there is none
	Interrupted    bool      // that claim is not the caller's
	Kind           p2papi.Kind
	SubjectID      p2papi.SubjectID
	DebitWalletID  p2papi.LemonwayID
	CreditWalletID p2papi.LemonwayID
	Amount         money.Amount
	Comment        string
	CreatedBy      httpapi.Actor
	ClientIP       string
	TraceParent    string
	Attention      p2papi.Attention
	Terms          *Terms // only at Hold
	P2P            *p2papi.P2P
	Refusal        *problem.Problem
}

// selectItems reads the queue rows named q. OFFSET 0 keeps each look-up on the primary key, whatever the statistics.
const selectItems = `
	SELECT q.id, q.step, q.fence, q.failures, q.claimed_at, coalesce(q.claimed_at <> now(), false),
		t.kind, t.subject_id, t.debit_wallet_id, t.credit_wallet_id, t.amount, t.comment, t.created_by,
		coalesce(t.client_ip, ''), t.trace_parent, coalesce(t.attention, ''),
		CASE q.step WHEN 'hold' THEN t.terms END, t."lemonwayP2P", t.refusal
	FROM q, LATERAL (SELECT * FROM p2p.wallet_transactions WHERE id = q.id OFFSET 0) t
	ORDER BY q.seq`

func scanItem(scan func(...any) error) (item Item, err error) {
	var claimedAt *time.Time
	var terms, p2p, refusal []byte
	err = scan(&item.ID, &item.Step, &item.Fence, &item.Failures, &claimedAt, &item.Interrupted,
		&item.Kind, &item.SubjectID, &item.DebitWalletID, &item.CreditWalletID, &item.Amount, &item.Comment, &item.CreatedBy,
		&item.ClientIP, &item.TraceParent, &item.Attention, &terms, &p2p, &refusal)
	if claimedAt != nil {
		item.ClaimedAt = *claimedAt
	}
	decode := func(document []byte, target any) {
		if err == nil && document != nil {
			err = json.Unmarshal(document, target)
		}
	}
	decode(terms, &item.Terms)
	decode(p2p, &item.P2P)
	decode(refusal, &item.Refusal)
	return item, err
}

// Only playing is fenced by its claim. The other steps can be done twice, and the first result counts.
const claim = `
	WITH favoured AS MATERIALIZED (
		SELECT id FROM p2p.queue WHERE step = $1 AND background = $2 AND due_at <= now() AND (head OR step <> 'play')
			AND ($1 <> 'play' OR NOT (SELECT paused FROM p2p.pipeline WHERE singleton))
		ORDER BY due_at, seq LIMIT $3::bigint FOR NO KEY UPDATE SKIP LOCKED),
	others AS MATERIALIZED (
		SELECT id FROM p2p.queue WHERE step = $1 AND background = NOT $2 AND due_at <= now() AND (head OR step <> 'play')
			AND ($1 <> 'play' OR NOT (SELECT paused FROM p2p.pipeline WHERE singleton))
		ORDER BY due_at, seq LIMIT $3::bigint - (SELECT count(*) FROM favoured) FOR NO KEY UPDATE SKIP LOCKED),
	q AS (
		UPDATE p2p.queue SET due_at = now() + $4::interval, claimed_at = coalesce(claimed_at, now()),
			fence = CASE step WHEN 'play' THEN nextval('p2p.fences') ELSE fence END
		WHERE id = ANY (ARRAY(SELECT id FROM favoured UNION ALL SELECT id FROM others))
		RETURNING *)` + selectItems

// backgroundTurn gives one claim in so many to background work first, so that it is never starved.
const backgroundTurn = 5

// Claimer takes one step's due items for one goroutine.
type Claimer struct {
	DB    *postgres.DB
	Step  Step
	Lease time.Duration
	turn  int
}

// Claim leases up to limit items, what users wait for first. It plays nothing while the pipeline is paused.
func (c *Claimer) Claim(ctx context.Context, limit int) (items []Item, err error) {
	c.turn++
	batch := &pgx.Batch{}
	batch.Queue(planByIndex)
	batch.Queue(claim, string(c.Step), c.turn%backgroundTurn == 0, limit, c.Lease).Query(func(rows pgx.Rows) error {
		items, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (Item, error) { return scanItem(row.Scan) })
		return err
	})
	if err := c.DB.Pool.SendBatch(ctx, batch).Close(); err != nil {
		return nil, err
	}
	return items, nil
}

// Load reads those of the wallet transactions that are still waiting, without claiming them.
func Load(tx *gorm.DB, ids ...p2papi.WalletTransactionID) (items []Item, err error) {
	rows, err := tx.Statement.ConnPool.QueryContext(tx.Statement.Context, `
		WITH q AS (SELECT found.* FROM unnest($1::uuid[]) wanted, LATERAL (SELECT * FROM p2p.queue WHERE id = wanted OFFSET 0) found)`+selectItems, ids)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		item, err := scanItem(rows.Scan)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, rows.Err()
}
