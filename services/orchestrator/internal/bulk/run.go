package bulk

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
)

// The lease only spares work: no row is paid twice when it ends too soon. Running files take turns.
const claim = `
	UPDATE orchestrator.bulk_payments SET next_run_at = now() + interval '30 seconds'
	WHERE id = (
		SELECT id FROM orchestrator.bulk_payments WHERE status = 'running' AND next_run_at <= now()
		ORDER BY next_run_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)
	RETURNING id, payer_account_id, country, currency, approval_id, approved_by, next_chunk`

// RunNext works on one chunk of a running file, and reports whether there was one.
func (s *Service) RunNext(ctx context.Context) (more bool, err error) {
	var bulk record
	if err := s.DB.Gorm(ctx).Raw(claim).Scan(&bulk).Error; err != nil || bulk.ID.IsZero() {
		return false, err
	}
	current, err := s.chunk(ctx, bulk.ID, bulk.NextChunk)
	if err == nil {
		err = s.pay(ctx, bulk, current)
	}

	// What was done is written down even if the process is stopping.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if err != nil {
		return false, errors.Join(fmt.Errorf("bulk payment %s: %w", bulk.ID, err), s.postpone(ctx, bulk))
	}
	if slices.ContainsFunc(current.Rows, func(row orchestratorapi.BulkRow) bool { return row.Status == orchestratorapi.RowProcessing }) {
		return true, errors.Join(s.save(ctx, current, false), s.postpone(ctx, bulk))
	}
	return true, s.save(ctx, current, true)
}

func (s *Service) postpone(ctx context.Context, bulk record) error {
	return s.DB.Gorm(ctx).Exec(`UPDATE orchestrator.bulk_payments SET next_run_at = now() + interval '1 second' WHERE id = ?`, bulk.ID).Error
}

// save writes a chunk's outcomes, and counts them if they are final. It does nothing if another runner has finished the chunk.
func (s *Service) save(ctx context.Context, current chunk, final bool) error {
	return s.DB.Gorm(ctx).Transaction(func(tx *gorm.DB) error {
		var bulk record
		if err := tx.Raw(`
			SELECT id, status, count, paid, paid_total, failed, next_chunk FROM orchestrator.bulk_payments
			WHERE id = ? AND next_chunk = ? FOR NO KEY UPDATE`, current.BulkID, current.Number).Scan(&bulk).Error; err != nil || bulk.ID.IsZero() {
			return err
		}
		err := tx.Table(chunkTable).Where("bulk_id = ? AND number = ?", current.BulkID, current.Number).Select("rows").Updates(&current).Error
		if err != nil || !final {
			return err
		}
		bulk.count(current.Rows, tx.NowFunc())
		return tx.Exec(`
			UPDATE orchestrator.bulk_payments
			SET next_chunk = next_chunk + 1, next_run_at = now(), status = ?, paid = ?, paid_total = ?, failed = ?, completed_at = ?
			WHERE id = ?`, bulk.Status, bulk.Paid, bulk.PaidTotal, bulk.Failed, bulk.CompletedAt, bulk.ID).Error
	})
}

func (r *record) count(finished []orchestratorapi.BulkRow, now time.Time) {
	for _, row := range finished {
		if row.Status == orchestratorapi.RowPaid {
			r.Paid, r.PaidTotal = r.Paid+1, r.PaidTotal+row.Amount
		} else {
			r.Failed++
		}
	}
	if r.Paid+r.Failed == r.Count {
		r.Status, r.CompletedAt = orchestratorapi.BulkCompleted, &now
	}
}
