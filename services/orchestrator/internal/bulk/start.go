package bulk

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/actions"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/approvals"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Payment is the action that starts a bulk payment.
func (s *Service) Payment() approvals.Kind[orchestratorapi.PayBulk] {
	return approvals.Kind[orchestratorapi.PayBulk]{Summary: "Pay an uploaded file", Roles: auth.Finance, Plan: s.plan, Run: s.start}
}

func (s *Service) plan(ctx context.Context, p orchestratorapi.PayBulk) (none orchestratorapi.Effect, _ error) {
	bulk, err := find(s.DB.Gorm(ctx), p.BulkID)
	if err == nil {
		err = bulk.checkUnpaid(s.DB.Gorm(ctx), p.PayAgain)
	}
	if err != nil {
		return none, err
	}
	payer, fees, err := s.funded(ctx, bulk)
	if err != nil {
		return none, err
	}
	payees := orchestratorapi.Party{Name: fmt.Sprintf("%d payees", bulk.Count)}
	effect := orchestratorapi.Effect{
		Summary:   fmt.Sprintf("Pay %s to %s from %s, with %s of fees.", payer.Format(bulk.Total), payees.Name, payer.Name, payer.Format(bulk.Fees)),
		Movements: []orchestratorapi.Movement{{From: payer.Party(), To: payees, Currency: bulk.Currency, Amount: bulk.Total, Purpose: ledgerapi.PurposePrincipal}},
	}
	if bulk.Fees > 0 {
		effect.Movements = append(effect.Movements,
			orchestratorapi.Movement{From: payer.Party(), To: fees, Currency: bulk.Currency, Amount: bulk.Fees, Purpose: ledgerapi.PurposeFee})
	}
	if p.PayAgain {
		effect.Summary += " It is to be paid even if the same payments were made before."
	}
	return effect, nil
}

// funded reads the payer and fee collection, and refuses a payer who could pay only part of the file.
func (s *Service) funded(ctx context.Context, bulk record) (payer payer, fees orchestratorapi.Party, err error) {
	feeAccount := ledgerapi.SystemAccount(ledgerapi.AccountFeeCollection, bulk.Currency)
	accounts, err := s.Accounts(ctx, bulk.PayerAccountID, feeAccount)
	if err != nil {
		return payer, fees, err
	}
	payer.Account = accounts[bulk.PayerAccountID]
	if payer.Status != ledgerapi.AccountActive {
		return payer, fees, problem.New(http.StatusUnprocessableEntity, ledgerapi.CodeAccountBlocked, "%s is %s.", payer.Name, payer.Status)
	}
	return payer, accounts[feeAccount].Party(), actions.Covers(payer.Account, bulk.Total+bulk.Fees)
}

func (s *Service) start(ctx context.Context, job approvals.Job, p orchestratorapi.PayBulk) (orchestratorapi.ActionResult, error) {
	started := orchestratorapi.ActionResult{ID: p.BulkID.String()}
	bulk, err := find(s.DB.Gorm(ctx), p.BulkID)
	if err != nil {
		return started, err
	}
	_, _, obstacle := s.funded(ctx, bulk)
	if obstacle == nil {
		obstacle = s.recheck(ctx, bulk.Bulk)
	}
	return started, s.DB.Gorm(ctx).Transaction(func(tx *gorm.DB) error {
		// Files with the same payments take turns, so that two approved at once cannot both start.
		if err := tx.Exec(`SELECT FROM orchestrator.bulk_payments WHERE fingerprint = ? ORDER BY id FOR NO KEY UPDATE`, bulk.Fingerprint).Error; err != nil {
			return err
		}
		if bulk, err = find(tx, p.BulkID); err != nil || bulk.ApprovalID == job.ID {
			return err
		}
		if err := cmp.Or(bulk.checkUnpaid(tx, p.PayAgain), obstacle); err != nil {
			return err
		}
		// The lock on the approval keeps a late try from starting what another has recorded as failed.
		return tx.Table(table).
			Where("id = ? AND EXISTS (SELECT FROM orchestrator.approvals WHERE id = ? AND status = 'approved' FOR SHARE)", bulk.ID, job.ID).
			Updates(orchestratorapi.Bulk{Status: orchestratorapi.BulkRunning, ApprovalID: job.ID, ApprovedBy: job.DecidedBy}).Error
	})
}

func (r record) checkUnpaid(db *gorm.DB, again bool) error {
	if r.Status != orchestratorapi.BulkReady {
		return problem.New(http.StatusConflict, orchestratorapi.CodeAlreadyPaid, "This bulk payment is %s. Upload the file anew to pay it again.", r.Status)
	}
	earlier, err := r.duplicate(db)
	if err == nil && !earlier.ID.IsZero() && !again {
		return problem.New(http.StatusConflict, orchestratorapi.CodeAlreadyPaid,
			"Bulk payment %s, uploaded on %s, has the same payments. Set payAgain if they are due again.", earlier.ID, earlier.CreatedAt.Format(time.DateOnly))
	}
	return err
}

// duplicate finds the latest file with the same payments that has paid anyone or may yet.
func (r record) duplicate(db *gorm.DB) (earlier orchestratorapi.Bulk, err error) {
	err = db.Table(table).Select("id", "created_at").Where("fingerprint = ? AND (status = 'running' OR paid > 0)", r.Fingerprint).
		Order("id DESC").Limit(1).Find(&earlier).Error
	return earlier, err
}

// recheck applies the rules again, as they or the payer's tier may have changed since the upload.
func (s *Service) recheck(ctx context.Context, bulk orchestratorapi.Bulk) error {
	payer, err := s.payer(ctx, bulk.PayerAccountID, bulk.Country)
	if err != nil {
		return err
	}
	return s.eachChunk(ctx, bulk, func(rows []orchestratorapi.BulkRow) error {
		payees, err := s.payees(ctx, bulk.Currency, rows)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if refusal := payer.check(payees[row.Phone], row.Amount); refusal != nil {
				return problem.New(refusal.Status, refusal.Code, "Line %d can no longer be paid: %s", row.Line, refusal.Detail)
			}
		}
		return nil
	})
}
