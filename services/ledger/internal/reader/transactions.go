package reader

import (
	"context"
	"strings"

	"github.com/ledgerway/ledgerway/services/ledger/internal/chain"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/postgres"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

var oneTransaction = one[ledgerapi.Transaction]("transaction")

// Transaction reads a transaction and its entries.
func (r Reader) Transaction(ctx context.Context, id ledgerapi.TransactionID) (ledgerapi.Transaction, error) {
	return oneTransaction(r.transactions(ctx, "t.id = ?", id))
}

// TransactionByExternalID finds a transaction by the name that its maker gave it.
func (r Reader) TransactionByExternalID(ctx context.Context, externalID string) (ledgerapi.Transaction, error) {
	return oneTransaction(r.transactions(ctx, "t.external_id = ?", externalID))
}

// TransactionByReference finds a transaction by its reference, in either case.
func (r Reader) TransactionByReference(ctx context.Context, reference string) (ledgerapi.Transaction, error) {
	reference = strings.ToUpper(strings.TrimSpace(reference))
	seq, ok := chain.SeqOf(reference)
	if !ok {
		return ledgerapi.Transaction{}, problem.Invalid("reference", "must be NXPTX, six digits, then seven letters or digits")
	}
	return oneTransaction(r.transactions(ctx,
		"t.seq = ANY (ARRAY(SELECT generate_series(?::bigint, seq, ?::bigint) FROM ledger_wallet.head)) AND t.reference_id = ?",
		seq, chain.ReferenceCycle, reference))
}

func (r Reader) transactions(ctx context.Context, condition string, args ...any) ([]ledgerapi.Transaction, error) {
	transactions, err := all[ledgerapi.Transaction](r.from(ctx, "transactions t").
		Select(postgres.Columns[ledgerapi.Transaction]()+", (SELECT r.id FROM ledger_wallet.transactions r WHERE r.reverses_id = t.id) AS reversed_by").
		Where(condition, args...))
	if err != nil || len(transactions) == 0 {
		return nil, err
	}
	ids := make([]ledgerapi.TransactionID, len(transactions))
	byID := make(map[ledgerapi.TransactionID]*ledgerapi.Transaction, len(transactions))
	for i, t := range transactions {
		ids[i], byID[t.ID] = t.ID, &transactions[i]
	}
	entries, err := all[ledgerapi.Entry](r.from(ctx, "ledgers").Where("transaction_id = ANY (?)", postgres.IDs(ids)).Order("transaction_id, id"))
	for _, entry := range entries {
		t := byID[entry.TransactionID]
		t.Entries = append(t.Entries, entry)
	}
	return transactions, err
}

// Entries lists an account's entries.
func (r Reader) Entries(ctx context.Context, account ledgerapi.AccountID, selection ledgerapi.EntriesQuery) (httpapi.Page[ledgerapi.StatementLine], error) {
	page, err := paged(r.from(ctx, "ledgers").Where("account_id = ?", account), "id", !selection.OldestFirst, selection.PageQuery, new(ledgerapi.EntryID))
	if err != nil {
		return httpapi.Page[ledgerapi.StatementLine]{}, err
	}
	if !selection.From.IsZero() {
		page = page.Where("id > ?", chain.Floor(selection.From))
	}
	if !selection.To.IsZero() {
		page = page.Where("id < ?", chain.Floor(selection.To))
	}
	order := "e.id DESC"
	if selection.OldestFirst {
		order = "e.id"
	}
	// The page is cut first, and LIMIT 1 makes each look-up go by key whatever the planner thinks of the table's size.
	lines, err := all[ledgerapi.StatementLine](r.db.Gorm(ctx).Raw(`
		SELECT e.*, t.*, (SELECT c.account_id FROM ledger_wallet.ledgers c
			WHERE c.transaction_id = e.transaction_id AND c.id = e.counterparty_ledger_id) AS counterparty_account_id
		FROM (?) e, LATERAL (
			SELECT reference_id AS reference, type, currency, description, intent_id, hold_id
			FROM ledger_wallet.transactions WHERE id = e.transaction_id LIMIT 1) t
		ORDER BY `+order, page.Select(postgres.Columns[ledgerapi.Entry]()+", created_at")))
	return httpapi.PageOf(lines, selection.Limit, func(line ledgerapi.StatementLine) string { return line.ID.String() }),
		r.explainEmpty(ctx, account, len(lines), err)
}
