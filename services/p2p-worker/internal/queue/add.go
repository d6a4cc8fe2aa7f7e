package queue

import (
	"net/http"
	"net/netip"
	"slices"
	"time"

	"go.opentelemetry.io/otel/propagation"
	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/store"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// requestGrace is how long the worker leaves a hold to the request that means to place it.
const requestGrace = 3 * time.Second

// Terms is what a wallet transaction asks of the ledger. They never change, so the hold can be asked for again.
type Terms struct {
	Hold       ledgerapi.HoldRequest `json:"hold"`
	UserAgent  string                `json:"userAgent,omitempty"`
	Background bool                  `json:"background,omitzero"`
}

// Draft is a wallet transaction to store.
type Draft struct {
	ID             p2papi.WalletTransactionID `json:"id"`
	Kind           p2papi.Kind                `json:"kind"`
	DebitWalletID  p2papi.LemonwayID          `json:"debit_wallet_id"`
	CreditWalletID p2papi.LemonwayID          `json:"credit_wallet_id"`
	DebitUserID    p2papi.UserID              `json:"debit_user_id"`
	CreditUserID   p2papi.UserID              `json:"credit_user_id"`
	Amount         money.Amount               `json:"amount"`
	p2papi.Balances
	Comment   string           `json:"comment"`
	SubjectID p2papi.SubjectID `json:"subject_id,omitzero"`
	Terms     Terms            `json:"terms" gorm:"serializer:json"`
	// LeftToWorker says that no request will place its hold.
	LeftToWorker bool `json:"left_to_worker" gorm:"-"`
}

// Add stores wallet transactions, in order. One whose id is taken is left as it is; the
// refusals, by position, are of those whose id was taken on other terms.
func Add(tx *gorm.DB, origin httpapi.Origin, drafts ...Draft) (refusals map[int]*problem.Problem, err error) {
	if len(drafts) == 0 {
		return nil, nil
	}
	lanes := make([]p2papi.LemonwayID, len(drafts))
	for i, draft := range drafts {
		lanes[i] = draft.DebitWalletID
	}
	slices.Sort(lanes)
	lanes = slices.Compact(lanes)
	if err := store.Exec(tx, planByIndex); err != nil {
		return nil, err
	}
	if err := lockLanes(tx, lanes); err != nil {
		return nil, err
	}
	carrier := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(tx.Statement.Context, carrier)
	added, err := store.Set[p2papi.WalletTransactionID](tx, `
		WITH drafts AS (
			SELECT * FROM ROWS FROM (json_to_recordset($1) AS (
				id uuid, kind text, debit_wallet_id text, credit_wallet_id text, debit_user_id text, credit_user_id text,
				amount integer, "withdrawableBalance" integer, "giftBalance" integer, comment text, subject_id uuid,
				terms json, left_to_worker boolean)) WITH ORDINALITY),
		added AS (
			INSERT INTO p2p.wallet_transactions (id, kind, debit_wallet_id, credit_wallet_id, debit_user_id, credit_user_id,
				amount, withdrawable_balance, gift_balance, comment, subject_id, terms, created_by, client_ip, trace_parent)
			SELECT id, kind, debit_wallet_id, credit_wallet_id, debit_user_id, credit_user_id,
				amount, "withdrawableBalance", "giftBalance", comment, subject_id, terms, $2, nullif($3, ''), $4
			FROM drafts ORDER BY ordinality
			ON CONFLICT (id) DO NOTHING
			RETURNING id, seq, debit_wallet_id, terms)
		INSERT INTO p2p.queue (id, seq, step, lane, background, due_at)
		SELECT id, seq, 'hold', debit_wallet_id, terms -> 'background' IS NOT NULL,
			CASE WHEN id IN (SELECT id FROM drafts WHERE left_to_worker) THEN now() ELSE clock_timestamp() + $5::interval END
		FROM added RETURNING id`,
		store.JSON(drafts), string(origin.Actor), AddressOf(origin.IP), carrier.Get("traceparent"), requestGrace)
	if err != nil {
		return nil, err
	}
	if err := promote(tx, lanes); err != nil || len(added) == len(drafts) {
		return nil, err
	}
	return conflicts(tx, drafts)
}

// AddressOf writes an address, or nothing if there is none.
func AddressOf(address netip.Addr) string {
	if !address.IsValid() {
		return ""
	}
	return address.String()
}

func conflicts(tx *gorm.DB, drafts []Draft) (map[int]*problem.Problem, error) {
	ids := make([]p2papi.WalletTransactionID, len(drafts))
	for i, draft := range drafts {
		ids[i] = draft.ID
	}
	var rows []Draft
	if err := tx.Table(store.WalletTransactions).Where("id IN ?", ids).Find(&rows).Error; err != nil {
		return nil, err
	}
	stored := make(map[p2papi.WalletTransactionID]Draft, len(rows))
	for _, row := range rows {
		stored[row.ID] = row
	}
	refusals := map[int]*problem.Problem{}
	for i, draft := range drafts {
		first := stored[draft.ID]
		asked, held := draft.Terms.Hold, first.Terms.Hold
		if first.Kind != draft.Kind || !slices.Equal(asked.From, held.From) || !slices.Equal(asked.To, held.To) ||
			asked.IntentID != held.IntentID || asked.ReversesID != held.ReversesID {
			refusals[i] = problem.New(http.StatusConflict, p2papi.CodeAlreadyExists,
				"This was already asked for on other terms, as wallet transaction %s.", draft.ID)
		}
	}
	return refusals, nil
}
