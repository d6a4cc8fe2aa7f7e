package bulk

import (
	"context"
	"errors"
	"fmt"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/actions"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/approvals"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/metadata"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// pay sends a chunk's unfinished rows, and writes each outcome in its row. Every try sends the
// same rows, whatever has changed since, as an earlier one may have paid them. So restrictions are
// settled before the file starts, and only the limits, which the ledger decides, are read anew.
func (s *Service) pay(ctx context.Context, bulk record, current chunk) error {
	payer, err := s.payer(ctx, bulk.PayerAccountID, bulk.Country)
	if err != nil {
		return err
	}
	payees, err := s.payees(ctx, bulk.Currency, current.Rows)
	if err != nil {
		return err
	}
	origin := metadata.From(map[string]string{"bulkPaymentId": bulk.ID.String(), "approvalId": bulk.ApprovalID.String()})
	var open []*orchestratorapi.BulkRow
	var transfers []ledgerapi.TransferRequest
	for i, row := range current.Rows {
		if row.Status == orchestratorapi.RowPaid || row.Status == orchestratorapi.RowFailed {
			continue
		}
		open = append(open, &current.Rows[i])
		transfers = append(transfers, ledgerapi.TransferRequest{
			Type: orchestratorapi.TypeBulkPayment, ExternalID: fmt.Sprintf("bulk:%s:%d", bulk.ID, row.Line),
			Payment: ledgerapi.Payment{PayerAccountID: payer.ID, PayeeAccountID: row.AccountID, Currency: bulk.Currency, Amount: row.Amount, Fee: row.Fee},
			Note:    ledgerapi.Note{Description: row.Description, Metadata: origin},
			Limits:  payer.limits(payees[row.Phone]),
		})
	}
	if bulk.Currency.Backed() {
		return s.payEUR(ctx, bulk, open, transfers)
	}

	key := approvals.OriginOf(bulk.ApprovedBy, fmt.Sprintf("bulk:%s:chunk:%d", bulk.ID, current.Number))
	reply, err := s.Ledger.TransferBatch(ctx, key, ledgerapi.BatchRequest{Mode: ledgerapi.BatchIndependent, Transfers: transfers})
	for i, result := range reply.Results {
		if result.Receipt != nil {
			open[i].Status, open[i].Reference = orchestratorapi.RowPaid, result.Receipt.Reference
		} else {
			fail(open[i], result.Refusal)
		}
	}
	return err
}

// payEUR also asks after the rows that were sent before: with no key, each is answered as it now stands.
func (s *Service) payEUR(ctx context.Context, bulk record, open []*orchestratorapi.BulkRow, transfers []ledgerapi.TransferRequest) error {
	if s.Worker == nil {
		return errors.New("a file in EUR needs LEDGERWAY_P2P_WORKER_URL")
	}
	var batch p2papi.TransferBatchRequest
	for _, t := range transfers {
		batch.Transfers = append(batch.Transfers, p2papi.TransferRequest{
			ID: id.Derive[p2papi.WalletTransactionID](t.ExternalID), Type: t.Type,
			PayerAccountID: t.PayerAccountID, PayeeAccountID: t.PayeeAccountID, Amount: t.Amount, Note: t.Note, Limits: t.Limits,
		})
	}
	reply, err := s.Worker.TransferBatch(ctx, httpapi.Origin{Actor: httpapi.Actor(bulk.ApprovedBy)}, batch)
	for i, result := range reply.Results {
		if !result.ID.IsZero() {
			open[i].Reference = result.ID.String()
		}
		switch result.Status {
		case p2papi.StatusWaiting:
			open[i].Status = orchestratorapi.RowProcessing
		case p2papi.StatusConfirmed:
			open[i].Status = orchestratorapi.RowPaid
		default:
			fail(open[i], actions.Declined(result.ID, result.Refusal))
		}
	}
	return err
}

func fail(row *orchestratorapi.BulkRow, refusal *problem.Problem) {
	row.Status, row.FailureCode, row.Failure = orchestratorapi.RowFailed, refusal.Code, refusal.Detail
}
