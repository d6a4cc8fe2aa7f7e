package bulk

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"slices"

	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/audit"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/paymentfile"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/phone"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Upload checks a whole file and stores it if no line is at fault. It answers with the Bulk.
func (s *Service) Upload(ctx context.Context, call auth.Call, upload orchestratorapi.BulkUpload, file io.Reader) (none idempotency.Reply, _ error) {
	if !phone.Known(upload.Country) {
		return none, problem.Invalid("country", "is not a known country code")
	}
	select {
	case s.reading <- struct{}{}:
		defer func() { <-s.reading }()
	case <-ctx.Done():
		return none, problem.Busy()
	}
	content, err := io.ReadAll(io.LimitReader(file, paymentfile.MaxBytes+1))
	if err != nil {
		return none, problem.Invalid("file", "was not received in full; send it again")
	}
	if len(content) > paymentfile.MaxBytes {
		return none, paymentfile.TooManyBytes()
	}

	var checked *preview
	check := func() (err error) {
		checked, err = s.check(ctx, upload, content)
		return err
	}
	request := call.Request([]any{upload, sha256.Sum256(content)})
	return s.keys.DoAfter(ctx, request, check, func(tx *gorm.DB) (idempotency.Reply, error) {
		checked.UploadedBy = call.Subject
		err := checked.save(tx, call)
		return idempotency.ReplyOf(http.StatusCreated, checked.Bulk), err
	})
}

func (s *Service) check(ctx context.Context, upload orchestratorapi.BulkUpload, content []byte) (*preview, error) {
	payer, err := s.payer(ctx, upload.PayerAccountID, upload.Country)
	switch {
	case err != nil:
		return nil, err
	case payer.Type != ledgerapi.AccountMain || !payer.User.ID.IsZero() && payer.User.Role != orchestratorapi.RoleClient:
		return nil, problem.Invalid("payerAccountId", "must be the main account of an organization or a client")
	case payer.Currency.Backed() && s.Worker == nil:
		return nil, users.NoEUR()
	}
	file, err := paymentfile.Read(content, paymentfile.Options{Currency: payer.Currency, Country: upload.Country, Charset: upload.Charset, Sheet: upload.Sheet})
	if err != nil {
		return nil, err
	}
	checked := newPreview(upload, payer, file)
	for rows := range slices.Chunk(file.Rows, chunkSize) {
		if err := s.checkChunk(ctx, checked, rows); err != nil {
			return nil, err
		}
	}
	return checked, checked.finish()
}

func (p *preview) save(tx *gorm.DB, call auth.Call) error {
	earlier, err := p.duplicate(tx)
	if err != nil {
		return err
	}
	p.DuplicateOf = earlier.ID
	if err := tx.Table(table).Create(&p.record).Error; err != nil {
		return err
	}
	if err := tx.Table(chunkTable).CreateInBatches(p.chunks, 10).Error; err != nil {
		return err
	}
	return audit.Add(tx, call, orchestratorapi.AuditRecord{
		Event: "bulk_payment.uploaded", SubjectID: p.ID.String(),
		Detail: fmt.Sprintf("%d payments of %s in all, from %s", p.Count, p.payer.Format(p.Total), p.payer.Name),
	})
}
