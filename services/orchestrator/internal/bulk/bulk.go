// Package bulk pays files of payments: checked whole, approved, then paid a chunk at a time.
package bulk

import (
	"context"

	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/actions"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/keys"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/records"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
)

const (
	table      = "orchestrator.bulk_payments"
	chunkTable = "orchestrator.bulk_chunks"
	// chunkSize is small enough that a payment never waits long behind a chunk in the ledger.
	chunkSize = 400
)

type record struct {
	orchestratorapi.Bulk
	Fingerprint []byte
	NextChunk   int
}

type chunk struct {
	BulkID orchestratorapi.BulkID
	Number int
	Rows   []orchestratorapi.BulkRow `gorm:"serializer:json"`
}

// Service checks and pays files.
type Service struct {
	*actions.Desk
	keys *keys.Keys
	// reading lets one upload at a time be in memory.
	reading chan struct{}
}

// New returns the service.
func New(desk *actions.Desk, keys *keys.Keys) *Service {
	return &Service{Desk: desk, keys: keys, reading: make(chan struct{}, 1)}
}

// Get reads a bulk payment.
func (s *Service) Get(ctx context.Context, id orchestratorapi.BulkID) (orchestratorapi.Bulk, error) {
	bulk, err := find(s.DB.Gorm(ctx), id)
	return bulk.Bulk, err
}

// List reads a page of bulk payments, without the text of their warnings.
func (s *Service) List(ctx context.Context, page httpapi.PageQuery) (httpapi.Page[orchestratorapi.Bulk], error) {
	return records.Newest(s.DB.Gorm(ctx).Table(table).Omit("warnings"), page, func(bulk orchestratorapi.Bulk) orchestratorapi.BulkID { return bulk.ID })
}

func find(db *gorm.DB, id orchestratorapi.BulkID) (record, error) {
	return records.One[record](db.Table(table).Where("id = ?", id), "bulk payment")
}

func (s *Service) chunk(ctx context.Context, id orchestratorapi.BulkID, number int) (chunk, error) {
	return records.One[chunk](s.DB.Gorm(ctx).Table(chunkTable).Where("bulk_id = ? AND number = ?", id, number), "chunk")
}

func (s *Service) eachChunk(ctx context.Context, bulk orchestratorapi.Bulk, visit func([]orchestratorapi.BulkRow) error) error {
	for number, seen := 0, 0; seen < bulk.Count; number++ {
		current, err := s.chunk(ctx, bulk.ID, number)
		if err != nil {
			return err
		}
		if err := visit(current.Rows); err != nil {
			return err
		}
		seen += len(current.Rows)
	}
	return nil
}
