// Package audit keeps the append-only record of what operators do.
package audit

import (
	"context"

	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/records"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/postgres"
)

const table = "orchestrator.audit_records"

// Add records a caller's deed, in the transaction that does it.
func Add(tx *gorm.DB, by auth.Call, record orchestratorapi.AuditRecord) error {
	record.Actor, record.UserAgent = by.Subject, by.UserAgent
	if by.IP.IsValid() {
		record.IPAddress = by.IP.String()
	}
	return tx.Table(table).Create(&record).Error
}

// List reads a page of the trail.
func List(ctx context.Context, db *postgres.DB, query orchestratorapi.AuditQuery) (httpapi.Page[orchestratorapi.AuditRecord], error) {
	matching := db.Gorm(ctx).Table(table).Where(orchestratorapi.AuditRecord{SubjectID: query.SubjectID, Actor: query.Actor})
	return records.Newest(matching, query.PageQuery, func(record orchestratorapi.AuditRecord) int64 { return record.ID })
}
