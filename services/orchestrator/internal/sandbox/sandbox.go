// Package sandbox makes test users and test money, where the ledger says that its books are a sandbox.
package sandbox

import (
	"context"
	"net/http"
	"sync/atomic"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/organizations"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/payments"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/simulator/control"
)

// Mark tells whether the books are a sandbox.
type Mark struct {
	Ledger *ledgerapi.Client
	// known is only ever set: empty books can still become a sandbox, but a sandbox stays one.
	known atomic.Bool
}

// IsSandbox asks the ledger.
func (m *Mark) IsSandbox(ctx context.Context) (bool, error) {
	if m.known.Load() {
		return true, nil
	}
	deployment, err := m.Ledger.Deployment(ctx)
	if deployment.Sandbox {
		m.known.Store(true)
	}
	return deployment.Sandbox, err
}

// Require refuses a request unless the books are a sandbox.
func (m *Mark) Require(ctx context.Context) error {
	if sandbox, err := m.IsSandbox(ctx); sandbox || err != nil {
		return err
	}
	return problem.New(http.StatusNotFound, orchestratorapi.CodeNotASandbox,
		"This deployment holds real money, so it has no sandbox API. Only an empty database can be made a sandbox.")
}

// Service is the sandbox API. Its callers must have passed Require.
type Service struct {
	*Mark
	Registrar     *users.Registrar
	Organizations *organizations.Service
	Payments      *payments.Service
	// JWTSecret signs the users' tokens. It is empty if the deployment has only OIDC.
	JWTSecret string
	// Simulator is nil if none is configured.
	Simulator *control.Client
}

// Describe says what the sandbox can make.
func (s *Service) Describe() (sandbox orchestratorapi.Sandbox) {
	for _, currency := range money.Currencies {
		if s.checkMoney(currency, "", 0) == nil {
			sandbox.Currencies = append(sandbox.Currencies, currency)
		}
	}
	return sandbox
}

// Intent creates an intent as its initiator would, with a chosen lifetime.
func (s *Service) Intent(ctx context.Context, call auth.Call, request orchestratorapi.SandboxIntentRequest) (idempotency.Reply, error) {
	initiator, err := s.Registrar.ByID(ctx, request.InitiatorID)
	if err != nil {
		return idempotency.Reply{}, err
	}
	call.Identity = orchestratorapi.Identity{Subject: initiator.Subject, Roles: []orchestratorapi.Role{initiator.Role}}
	return s.Payments.Create(ctx, call, request.IntentRequest, request.LifetimeSeconds)
}
