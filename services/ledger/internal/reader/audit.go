package reader

import (
	"context"
	"errors"
	"strconv"

	"github.com/jackc/pgx/v5"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/postgres"
)

// Deployment describes the books as a whole.
func (r Reader) Deployment(ctx context.Context) (ledgerapi.Deployment, error) {
	return one[ledgerapi.Deployment]("deployment")(all[ledgerapi.Deployment](r.from(ctx, "head").Select("sandbox, seq")))
}

// Events reads the events that follow one, with their subjects.
func (r Reader) Events(ctx context.Context, after int64, limit int) ([]ledgerapi.Event, error) {
	// As the feed has no gap, a page is a range of numbers.
	rows, _ := r.db.Pool.Query(ctx, `
		SELECT seq, type, actor, reason, created_at, subject_id FROM ledger_wallet.events
		WHERE seq > $1 AND seq <= $2 ORDER BY seq`, after, after+int64(limit))
	var subjects [][16]byte
	events, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (e ledgerapi.Event, err error) {
		subjects = append(subjects, [16]byte{})
		err = row.Scan(&e.Seq, &e.Type, &e.Actor, &e.Reason, &e.CreatedAt, &subjects[len(subjects)-1])
		return e, err
	})
	if err != nil || len(events) == 0 {
		return nil, err
	}

	byKind := map[ledgerapi.SubjectKind][][16]byte{}
	for i, e := range events {
		byKind[e.Type.Subject()] = append(byKind[e.Type.Subject()], subjects[i])
	}
	of := func(kind ledgerapi.SubjectKind) any { return postgres.IDs(byKind[kind]) }
	transactions, transactionsErr := r.transactions(ctx, "t.id = ANY (?)", of(ledgerapi.SubjectTransaction))
	intents, intentsErr := all[ledgerapi.Intent](r.from(ctx, "transaction_intents").Where("id = ANY (?)", of(ledgerapi.SubjectIntent)))
	holds, holdsErr := all[ledgerapi.Hold](r.from(ctx, "holds").Where("id = ANY (?)", of(ledgerapi.SubjectHold)))
	accounts, accountsErr := all[ledgerapi.Account](r.from(ctx, "accounts").Where("id = ANY (?)", of(ledgerapi.SubjectAccount)))

	transactionByID := index(transactions, func(t *ledgerapi.Transaction) [16]byte { return t.ID })
	intentByID := index(intents, func(i *ledgerapi.Intent) [16]byte { return i.ID })
	holdByID := index(holds, func(h *ledgerapi.Hold) [16]byte { return h.ID })
	accountByID := index(accounts, func(a *ledgerapi.Account) [16]byte { return a.ID })
	for i, subject := range subjects {
		switch e := &events[i]; e.Type.Subject() {
		case ledgerapi.SubjectTransaction:
			e.Transaction = transactionByID[subject]
		case ledgerapi.SubjectIntent:
			e.Intent = intentByID[subject]
		case ledgerapi.SubjectHold:
			e.Hold = holdByID[subject]
		case ledgerapi.SubjectAccount:
			e.Account = accountByID[subject]
		}
	}
	return events, errors.Join(transactionsErr, intentsErr, holdsErr, accountsErr)
}

func index[Row any](rows []Row, id func(*Row) [16]byte) map[[16]byte]*Row {
	byID := make(map[[16]byte]*Row, len(rows))
	for i := range rows {
		byID[id(&rows[i])] = &rows[i]
	}
	return byID
}

// StoredReplies finds what a key was answered: one actor's, or anyone's if actor is empty.
func (r Reader) StoredReplies(ctx context.Context, actor httpapi.Actor, key idempotency.Key) ([]ledgerapi.StoredReply, error) {
	rows, _ := r.db.Pool.Query(ctx, `
		SELECT caller, request_hash, response_status, response_body, expires_at FROM ledger_wallet.idempotency_keys
		WHERE key = $1 AND caller >= $2 AND (caller = $2 OR $2 = '') AND expires_at > now() ORDER BY caller LIMIT $3`,
		key, actor, httpapi.MaxPageSize)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (ledgerapi.StoredReply, error) {
		stored := ledgerapi.StoredReply{Key: key}
		var fingerprint []byte
		err := row.Scan(&stored.Actor, &fingerprint, &stored.Status, (*[]byte)(&stored.Body), &stored.ExpiresAt)
		copy(stored.Fingerprint[:], fingerprint)
		return stored, err
	})
}

// HasExpiredKeys reports whether a purge is due. The margin lets keys gather, so that
// a steady trickle of them does not keep the purge running.
func (r Reader) HasExpiredKeys(ctx context.Context) (expired bool, err error) {
	err = r.db.Pool.QueryRow(ctx, `SELECT coalesce(min(expires_at) <= now() - interval '1 second', false) FROM ledger_wallet.idempotency_keys`).Scan(&expired)
	return expired, err
}

// IntegrityChecks lists the checks, newest first.
func (r Reader) IntegrityChecks(ctx context.Context, page httpapi.PageQuery) (httpapi.Page[ledgerapi.IntegrityCheck], error) {
	query := r.from(ctx, "balance_integrity_checks").Order("id DESC").Limit(page.Limit + 1)
	if page.Cursor != "" {
		before, err := strconv.ParseInt(page.Cursor, 10, 64)
		if err != nil {
			return httpapi.Page[ledgerapi.IntegrityCheck]{}, errBadCursor()
		}
		query = query.Where("id < ?", before)
	}
	checks, err := all[ledgerapi.IntegrityCheck](query)
	return httpapi.PageOf(checks, page.Limit, func(c ledgerapi.IntegrityCheck) string { return strconv.FormatInt(c.ID, 10) }), err
}
