package bulk

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/actions"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/paymentfile"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

// preview is a file as it is being checked. Faults refuse it; warnings are about what may be meant, or may yet change.
type preview struct {
	record
	payer            payer
	chunks           []chunk
	faults, warnings paymentfile.Notes
	due              map[ledgerapi.AccountID]money.Amount
}

func newPreview(upload orchestratorapi.BulkUpload, payer payer, file *paymentfile.File) *preview {
	return &preview{
		payer: payer, faults: file.Faults, warnings: file.Warnings, due: map[ledgerapi.AccountID]money.Amount{},
		record: record{Bulk: orchestratorapi.Bulk{
			ID: id.New[orchestratorapi.BulkID](), Name: upload.Name, Status: orchestratorapi.BulkReady,
			PayerAccountID: payer.ID, Country: upload.Country, Currency: payer.Currency, Count: len(file.Rows),
		}},
	}
}

func (s *Service) checkChunk(ctx context.Context, p *preview, typed []paymentfile.Row) error {
	fee := s.Rules.Tariff(rules.P2P, p.Currency).Fee
	rows := make([]orchestratorapi.BulkRow, len(typed))
	for i, row := range typed {
		rows[i] = orchestratorapi.BulkRow{
			Line: row.Line, Phone: row.Phone, Name: row.Name, Description: row.Description,
			Amount: row.Amount, Fee: fee.On(row.Amount), Status: orchestratorapi.RowPending,
		}
	}
	payees, err := s.payees(ctx, p.Currency, rows)
	if err != nil {
		return err
	}
	var ids []ledgerapi.AccountID
	for _, payee := range payees {
		if !payee.Account.IsZero() {
			ids = append(ids, payee.Account)
		}
	}
	accounts, err := s.Ledger.AccountsByID(ctx, ids)
	if err != nil {
		return err
	}
	for i, row := range rows {
		payee := payees[row.Phone]
		if refusal := p.payer.check(payee, row.Amount); refusal != nil {
			p.faults.Add(row.Line, "%s: %s", row.Phone, refusal.Detail)
			continue
		}
		if holder := payee.FirstName + " " + payee.LastName; row.Name != "" && !paymentfile.ShareAWord(row.Name, holder) {
			p.warnings.Add(row.Line, "%s belongs to %s, not to %s", row.Phone, holder, row.Name)
		}
		rows[i].AccountID = payee.Account
		p.add(row, accounts[payee.Account], s.Rules.Caps(payee.Tier, p.Currency).Balance)
	}
	p.chunks = append(p.chunks, chunk{BulkID: p.ID, Number: len(p.chunks), Rows: rows})
	return nil
}

func (p *preview) add(row orchestratorapi.BulkRow, payee ledgerapi.Account, balanceCap money.Amount) {
	if p.Total+p.Fees+row.Amount+row.Fee > money.MaxAmount {
		p.faults.Add(row.Line, "it takes the file's total above %s", p.payer.Format(money.MaxAmount))
		return
	}
	p.Total, p.Fees = p.Total+row.Amount, p.Fees+row.Fee
	if p.due[payee.ID] > 0 {
		p.warnings.Add(row.Line, "%s is also paid on an earlier line", row.Phone)
	}
	p.due[payee.ID] += row.Amount
	if payee.Status != ledgerapi.AccountActive {
		p.warnings.Add(row.Line, "%s will not be paid while their account is %s", row.Phone, payee.Status)
	} else if payee.Balance+payee.Incoming+money.Balance(p.due[payee.ID]) > money.Balance(balanceCap) {
		p.warnings.Add(row.Line, "%s will not be paid while it takes their balance above its cap of %s", row.Phone, p.payer.Format(balanceCap))
	}
}

// finish refuses a file with faults, and otherwise completes its record.
func (p *preview) finish() error {
	if p.faults.Count > 0 {
		faults := p.faults.Listed()
		refusal := problem.New(http.StatusUnprocessableEntity, orchestratorapi.CodeInvalidFile,
			"Nothing was stored, as the file has faults: %d in all. On %s, %s.", p.faults.Count, faults[0].Field, strings.TrimSuffix(faults[0].Message, "."))
		refusal.Errors = faults
		return refusal
	}
	if shortfall := problem.Refusal(actions.Covers(p.payer.Account, p.Total+p.Fees)); shortfall != nil {
		p.warnings.Add(0, "%s", shortfall.Detail)
	}
	p.WarningCount, p.Warnings = p.warnings.Count, p.warnings.Listed()

	// A file that was sorted, reworded or saved in another format still makes the same payments.
	hash := sha256.New()
	hash.Write(p.PayerAccountID[:])
	for _, payee := range slices.SortedFunc(maps.Keys(p.due), ledgerapi.AccountID.Compare) {
		fmt.Fprintln(hash, payee, p.due[payee])
	}
	p.Fingerprint = hash.Sum(nil)
	return nil
}
