package bulk

import (
	"context"
	"errors"
	"fmt"
	"slices"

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

// payEUR asks after the rows first, and sends only those that the worker does not have.
func (s *Service) payEUR(ctx context.Context, bulk record, open []*orchestratorapi.BulkRow, transfers []ledgerapi.TransferRequest) error {
	if s.Worker == nil {
		return errors.New("a file in EUR needs LEDGERWAY_P2P_WORKER_URL")
	}
	ids := make([]p2papi.WalletTransactionID, len(transfers))
	search := p2papi.Search{PageQuery: httpapi.PageQuery{Limit: len(ids)}}
	for i, t := range transfers {
		ids[i] = id.Derive[p2papi.WalletTransactionID](t.ExternalID)
		search.IDs = append(search.IDs, ids[i].String())
	}
	sent, err := s.Worker.WalletTransactions(ctx, search)
	if err != nil {
		return err
	}
	var batch p2papi.TransferBatchRequest
	var unsent []*orchestratorapi.BulkRow
	for i, t := range transfers {
		if at := slices.IndexFunc(sent.Items, func(found p2papi.WalletTransaction) bool { return found.ID == ids[i] }); at >= 0 {
			follow(open[i], p2papi.Result{ID: ids[i], Status: sent.Items[at].Status, Refusal: sent.Items[at].Refusal})
			continue
		}
		unsent, batch.Transfers = append(unsent, open[i]), append(batch.Transfers, p2papi.TransferRequest{
			ID: ids[i], Type: t.Type, PayerAccountID: t.PayerAccountID, PayeeAccountID: t.PayeeAccountID, Amount: t.Amount, Note: t.Note, Limits: t.Limits,
		})
	}
	if len(unsent) == 0 {
		return nil
	}
	reply, err := s.Worker.TransferBatch(ctx, httpapi.Origin{Actor: httpapi.Actor(bulk.ApprovedBy)}, batch)
	for i, result := range reply.Results {
		follow(unsent[i], result)
	}
	return err
}

func follow(row *orchestratorapi.BulkRow, result p2papi.Result) {
	if !result.ID.IsZero() {
		row.Reference = result.ID.String()
	}
	switch result.Status {
	case p2papi.StatusWaiting:
		row.Status = orchestratorapi.RowProcessing
	case p2papi.StatusConfirmed:
		row.Status = orchestratorapi.RowPaid
	default:
		fail(row, actions.Declined(result.ID, result.Refusal))
	}
}

func fail(row *orchestratorapi.BulkRow, refusal *problem.Problem) {
	row.Status, row.FailureCode, row.Failure = orchestratorapi.RowFailed, refusal.Code, refusal.Detail
}
