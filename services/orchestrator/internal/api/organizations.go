package api

import (
	"context"
	"net/http"
	"slices"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/organizations"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/route"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/wallets"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
)

// OrganizationPath is the input of a route under /v1/organizations/{organizationId}.
type OrganizationPath struct {
	OrganizationID orchestratorapi.OrganizationID `path:"organizationId"`
}

// Organizations adds organizations, their agents and their float.
func Organizations(r *route.Router, service *organizations.Service, viewer *wallets.Viewer) {
	const one, ownOnly = "/v1/organizations/{organizationId}", "A master agent sees only their own organization."
	overseers := slices.Concat(auth.MasterAgents, auth.Operators)

	route.Write[orchestratorapi.Organization](r, route.Op{
		ID: "create-organization", Path: "/v1/organizations", Roles: auth.Compliance, Status: http.StatusCreated, Summary: "Register an organization",
	}, func(ctx context.Context, call auth.Call, in *route.Body[orchestratorapi.OrganizationRequest]) (idempotency.Reply, error) {
		return service.Create(ctx, call, in.Body)
	})
	route.Read(r, route.Op{ID: "list-organizations", Path: "/v1/organizations", Roles: auth.Operators, Summary: "List the organizations"},
		func(ctx context.Context, _ auth.Call, in *httpapi.PageQuery) (httpapi.Page[orchestratorapi.Organization], error) {
			return service.List(ctx, *in)
		})
	route.Read(r, route.Op{ID: "read-organization", Path: one, Roles: overseers, Summary: "Read an organization", Description: ownOnly},
		func(ctx context.Context, call auth.Call, in *OrganizationPath) (orchestratorapi.Organization, error) {
			return service.Visible(ctx, call, in.OrganizationID)
		})
	route.Read(r, route.Op{ID: "read-organization-balances", Path: one + "/balances", Roles: overseers, Summary: "Read the corporate wallet's balances", Description: ownOnly},
		func(ctx context.Context, call auth.Call, in *OrganizationPath) (orchestratorapi.Balances, error) {
			organization, err := service.Visible(ctx, call, in.OrganizationID)
			if err != nil {
				return orchestratorapi.Balances{}, err
			}
			return viewer.Balances(ctx, organization.WalletID)
		})
	route.Read(r, route.Op{ID: "list-organization-history", Path: one + "/history", Roles: overseers, Summary: "List the changes to a corporate account", Description: ownOnly},
		func(ctx context.Context, call auth.Call, in *struct {
			OrganizationPath
			orchestratorapi.HistoryQuery
		},
		) (history, error) {
			organization, err := service.Visible(ctx, call, in.OrganizationID)
			if err != nil {
				return history{}, err
			}
			return viewer.History(ctx, organization.WalletID, in.HistoryQuery)
		})
	route.Read(r, route.Op{ID: "list-agents", Path: one + "/agents", Roles: overseers, Summary: "List an organization's agents, with their balances", Description: ownOnly},
		func(ctx context.Context, call auth.Call, in *struct {
			OrganizationPath
			httpapi.PageQuery
		},
		) (httpapi.Page[orchestratorapi.Agent], error) {
			if _, err := service.Visible(ctx, call, in.OrganizationID); err != nil {
				return httpapi.Page[orchestratorapi.Agent]{}, err
			}
			return service.Agents(ctx, in.OrganizationID, in.PageQuery)
		})

	moveFloat := func(op route.Op, movement ledgerapi.TransactionType) {
		op.Roles, op.Status, op.Description = auth.MasterAgents, http.StatusCreated, "X-Idempotency-Key is required. "+ownOnly
		route.Write[ledgerapi.Receipt](r, op, func(ctx context.Context, call auth.Call, in *struct {
			OrganizationPath
			Body orchestratorapi.FloatRequest
		},
		) (idempotency.Reply, error) {
			return service.MoveFloat(ctx, call, in.OrganizationID, movement, in.Body)
		})
	}
	moveFloat(route.Op{ID: "fund-agent", Path: one + "/fundings", Summary: "Give an agent float"}, orchestratorapi.TypeFloatFunding)
	moveFloat(route.Op{ID: "recall-float", Path: one + "/recalls", Summary: "Take float back from an agent"}, orchestratorapi.TypeFloatRecall)
}
