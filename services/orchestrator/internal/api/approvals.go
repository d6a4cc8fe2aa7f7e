package api

import (
	"context"
	"net/http"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/approvals"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/audit"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/route"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/postgres"
)

// ApprovalPath is the input of a route under /v1/approvals/{approvalId}.
type ApprovalPath struct {
	ApprovalID orchestratorapi.ApprovalID `path:"approvalId"`
}

type decisionInput struct {
	ApprovalPath
	Body orchestratorapi.Decision
}

// Action registers a kind of action, and adds the route at which it is proposed.
func Action[P orchestratorapi.Action](r *route.Router, service *approvals.Service, kind approvals.Kind[P]) approvals.Proposer[P] {
	name := string((*new(P)).ActionKind())
	op := route.Op{
		ID: "propose-" + name, Path: "/v1/actions/" + name, Roles: kind.Roles, Status: http.StatusCreated, MaxBodyBytes: kind.MaxBodyBytes,
		Summary: kind.Summary, Description: "Nothing happens until another operator approves.",
	}
	if kind.Urgent {
		op.Description = "It needs no second operator. Read the approval to see how it ends."
	}
	proposer := approvals.Register(service, kind)
	route.Write[orchestratorapi.Approval](r, op, func(ctx context.Context, call auth.Call, in *route.Body[orchestratorapi.Proposal[P]]) (idempotency.Reply, error) {
		return proposer.Propose(ctx, call, in.Body)
	})
	return proposer
}

// Approvals adds the reading and deciding of operators' actions, and the audit trail.
func Approvals(r *route.Router, service *approvals.Service, db *postgres.DB) {
	const one = "/v1/approvals/{approvalId}"
	route.Read(r, route.Op{ID: "list-approvals", Path: "/v1/approvals", Roles: auth.Operators, Summary: "List operators' actions"},
		func(ctx context.Context, _ auth.Call, in *orchestratorapi.ApprovalsQuery) (httpapi.Page[orchestratorapi.Approval], error) {
			return service.List(ctx, *in)
		})
	route.Read(r, route.Op{ID: "read-approval", Path: one, Roles: auth.Operators, Summary: "Read an action, its effect and its outcome"},
		func(ctx context.Context, _ auth.Call, in *ApprovalPath) (orchestratorapi.Approval, error) {
			return service.Get(ctx, in.ApprovalID)
		})
	route.Write[orchestratorapi.Approval](r, route.Op{
		ID: "approve-action", Path: one + "/approve", Roles: auth.Operators,
		Summary: "Approve another operator's action", Description: "It then runs in the background. Read the approval until it is executed or failed.",
	}, func(ctx context.Context, call auth.Call, in *decisionInput) (idempotency.Reply, error) {
		return service.Approve(ctx, call, in.ApprovalID, in.Body)
	})
	route.Write[orchestratorapi.Approval](r, route.Op{ID: "reject-action", Path: one + "/reject", Roles: auth.Operators, Summary: "Reject or withdraw an action"},
		func(ctx context.Context, call auth.Call, in *decisionInput) (idempotency.Reply, error) {
			return service.Reject(ctx, call, in.ApprovalID, in.Body)
		})
	route.Read(r, route.Op{ID: "list-audit-records", Path: "/v1/audit-records", Roles: auth.Operators, Summary: "List what operators did, and why"},
		func(ctx context.Context, _ auth.Call, in *orchestratorapi.AuditQuery) (httpapi.Page[orchestratorapi.AuditRecord], error) {
			return audit.List(ctx, db, *in)
		})
}
