package api

import (
	"context"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/pin"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/route"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
)

// PINs adds the setting, change and reset of PINs.
func PINs(r *route.Router, manager *pin.Manager) {
	route.Write[orchestratorapi.UserEvent](r, route.Op{ID: "set-pin", Path: "/v1/me/pin", Roles: auth.Users, Summary: "Set a first PIN, or a first since a reset"},
		func(ctx context.Context, call auth.Call, in *route.Body[orchestratorapi.PINRequest]) (idempotency.Reply, error) {
			return manager.Set(ctx, call, in.Body.PIN)
		})
	route.Write[orchestratorapi.UserEvent](r, route.Op{ID: "change-pin", Path: "/v1/me/pin/change", Roles: auth.Users, Summary: "Change one's PIN"},
		func(ctx context.Context, call auth.Call, in *route.Body[orchestratorapi.PINChangeRequest]) (idempotency.Reply, error) {
			return manager.Change(ctx, call, in.Body)
		})
	route.Write[orchestratorapi.UserEvent](r, route.Op{
		ID: "reset-pin", Path: "/v1/users/{userId}/pin/reset", Roles: auth.Compliance, Summary: "Erase a forgotten or locked PIN",
		Description: "The user then sets a new one, which the operator never sees.",
	}, func(ctx context.Context, call auth.Call, in *userBody[orchestratorapi.PINResetRequest]) (idempotency.Reply, error) {
		return manager.Reset(ctx, call, in.UserID, in.Body)
	})
}
