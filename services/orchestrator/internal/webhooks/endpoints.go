// Package webhooks sends the ledger's and the pipeline's committed events to integrators, at least
// once, signed as Standard Webhooks. Each endpoint has its own place in both feeds, and its own sender.
package webhooks

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/audit"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/keyring"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/keys"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/records"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/postgres"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

const (
	endpointTable = "orchestrator.webhook_endpoints"
	deliveryTable = "orchestrator.webhook_deliveries"
	maxEndpoints  = 20
)

// Service keeps the endpoints and sends them their events.
type Service struct {
	DB      *postgres.DB
	Ledger  *ledgerapi.Client
	Worker  *p2papi.Client // nil without EUR
	Keys    *keys.Keys
	Ring    keyring.Ring
	Allowed Allowed
	// Interval is how often an idle endpoint's feeds are read, and RetryDelay the wait after a first failure.
	Interval, RetryDelay time.Duration
}

type endpoint struct {
	orchestratorapi.Endpoint
	Deleted                      bool
	Seeds                        []seed `gorm:"serializer:json"`
	LedgerCursor, PipelineCursor int64
}

// Create registers an endpoint, and answers with it. Its secret is read apart, so that no stored reply holds it.
func (s *Service) Create(ctx context.Context, call auth.Call, request orchestratorapi.EndpointRequest) (idempotency.Reply, error) {
	made := endpoint{
		Endpoint: orchestratorapi.Endpoint{ID: id.New[orchestratorapi.EndpointID](), EndpointRequest: request, CreatedBy: call.Subject},
		Seeds:    []seed{s.newSeed()},
	}
	prepare := func() error {
		if err := cmp.Or(s.Allowed.checkURL(request.URL), checkTypes(request.EventTypes)); err != nil {
			return err
		}
		return s.startAtHeads(ctx, &made)
	}
	return s.Keys.DoAfter(ctx, call.Request(request), prepare, func(tx *gorm.DB) (none idempotency.Reply, _ error) {
		var count int64
		if err := tx.Exec(`SELECT pg_advisory_xact_lock(hashtext('webhook endpoints'))`).Error; err != nil {
			return none, err
		}
		if err := live(tx).Count(&count).Error; err != nil {
			return none, err
		}
		if count >= maxEndpoints {
			return none, problem.New(http.StatusConflict, orchestratorapi.CodeTooManyEndpoints, "There are %d endpoints already. Delete one first.", maxEndpoints)
		}
		if err := tx.Table(endpointTable).Create(&made).Error; err != nil {
			return none, err
		}
		return idempotency.ReplyOf(http.StatusCreated, made.Endpoint), made.record(tx, call, "created")
	})
}

// Change is something that an operator does to an endpoint.
type Change string

// The changes.
const (
	Paused        Change = "paused"
	Resumed       Change = "resumed"
	SecretRotated Change = "secret_rotated"
	Deleted       Change = "deleted"
)

// Apply changes an endpoint, and answers with it.
func (s *Service) Apply(ctx context.Context, call auth.Call, id orchestratorapi.EndpointID, change Change) (idempotency.Reply, error) {
	return s.Keys.Do(ctx, call.Request(nil), func(tx *gorm.DB) (none idempotency.Reply, _ error) {
		e, err := find(tx.Clauses(clause.Locking{Strength: "NO KEY UPDATE"}), id)
		if err != nil {
			return none, err
		}
		switch change {
		case Paused, Resumed:
			e.Paused = change == Paused
		case SecretRotated:
			e.Seeds = []seed{s.newSeed(), e.Seeds[0]}
		case Deleted:
			e.Deleted = true
		}
		if err := tx.Table(endpointTable).Select("paused", "seeds", "deleted").Updates(&e).Error; err != nil {
			return none, err
		}
		return idempotency.ReplyOf(http.StatusOK, e.Endpoint), e.record(tx, call, change)
	})
}

// List reads every endpoint.
func (s *Service) List(ctx context.Context) (list ledgerapi.List[orchestratorapi.Endpoint], err error) {
	err = live(s.DB.Gorm(ctx)).Order("id").Find(&list.Items).Error
	return list, err
}

func live(db *gorm.DB) *gorm.DB { return db.Table(endpointTable).Where("NOT deleted") }

func find(db *gorm.DB, id orchestratorapi.EndpointID) (endpoint, error) {
	return records.One[endpoint](live(db).Where("id = ?", id), "webhook endpoint")
}

func (e endpoint) record(tx *gorm.DB, call auth.Call, change Change) error {
	// A query may hold a token, which the trail could never forget.
	address, _, _ := strings.Cut(e.URL, "?")
	return audit.Add(tx, call, orchestratorapi.AuditRecord{
		Event: "webhook_endpoint." + orchestratorapi.AuditEvent(change), SubjectID: e.ID.String(), Detail: address,
	})
}
