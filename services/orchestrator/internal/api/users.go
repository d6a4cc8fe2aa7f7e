// Package api maps HTTP routes to the packages that do the work.
package api

import (
	"context"
	"net/http"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/phone"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/route"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// UserPath is the input of a route under /v1/users/{userId}.
type UserPath struct {
	UserID orchestratorapi.UserID `path:"userId"`
}

type userBody[Request any] struct {
	UserPath
	Body Request
}

// Users adds enrolment, tiers and the look-up of users.
func Users(r *route.Router, registrar *users.Registrar) {
	route.Write[orchestratorapi.User](r, route.Op{
		ID: "enrol-self", Path: "/v1/me", Roles: auth.Clients, Status: http.StatusCreated, Summary: "Enrol as a client",
		Description: "The phone number is the token's verified phone_number claim. The tier is basic.",
	}, func(ctx context.Context, call auth.Call, in *route.Body[orchestratorapi.Profile]) (idempotency.Reply, error) {
		return registrar.EnrolSelf(ctx, call, in.Body)
	})
	route.Read(r, route.Op{ID: "read-me", Path: "/v1/me", Roles: auth.Users, Summary: "Read one's own record"},
		func(ctx context.Context, call auth.Call, _ *route.None) (orchestratorapi.User, error) {
			return registrar.Caller(ctx, call)
		})
	route.Write[orchestratorapi.User](r, route.Op{
		ID: "enrol-user", Path: "/v1/users", Roles: auth.Compliance, Status: http.StatusCreated, Summary: "Enrol a client or an agent",
		Description: "With EUR among the currencies, their Lemonway wallet is created or linked. They set their own PIN.",
	}, func(ctx context.Context, call auth.Call, in *route.Body[orchestratorapi.EnrolRequest]) (idempotency.Reply, error) {
		return registrar.Enrol(ctx, call, in.Body)
	})
	route.Read(r, route.Op{ID: "find-user", Path: "/v1/users", Roles: auth.Operators, Summary: "Find a user by phone number"},
		func(ctx context.Context, _ auth.Call, in *struct {
			Phone   string                  `query:"phone" required:"true" maxLength:"40" doc:"Write + as %2B or 00"`
			Country orchestratorapi.Country `query:"country" doc:"In which to read a national number"`
		},
		) (orchestratorapi.User, error) {
			number, err := phone.Canonical(in.Phone, in.Country)
			if err != nil {
				return orchestratorapi.User{}, problem.Invalid("phone", "%v", err)
			}
			return registrar.ByPhone(ctx, number)
		})
	route.Read(r, route.Op{ID: "read-user", Path: "/v1/users/{userId}", Roles: auth.Operators, Summary: "Read a user"},
		func(ctx context.Context, _ auth.Call, in *UserPath) (orchestratorapi.User, error) {
			return registrar.ByID(ctx, in.UserID)
		})
	route.Read(r, route.Op{ID: "list-user-events", Path: "/v1/users/{userId}/events", Roles: auth.Operators, Summary: "List who changed a user, and why"},
		func(ctx context.Context, _ auth.Call, in *struct {
			UserPath
			httpapi.PageQuery
		},
		) (httpapi.Page[orchestratorapi.UserEvent], error) {
			return registrar.Events(ctx, in.UserID, in.PageQuery)
		})
	route.Write[orchestratorapi.User](r, route.Op{ID: "set-tier", Path: "/v1/users/{userId}/tier", Roles: auth.Compliance, Summary: "Move a client to another KYC tier"},
		func(ctx context.Context, call auth.Call, in *userBody[orchestratorapi.TierRequest]) (idempotency.Reply, error) {
			return registrar.SetTier(ctx, call, in.UserID, in.Body)
		})
}
