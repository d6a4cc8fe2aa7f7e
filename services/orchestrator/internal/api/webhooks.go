package api

import (
	"context"
	"net/http"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/route"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/webhooks"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
)

// EndpointPath is the input of a route under /v1/webhook-endpoints/{endpointId}.
type EndpointPath struct {
	EndpointID orchestratorapi.EndpointID `path:"endpointId"`
}

// Webhooks adds the management of endpoints, and the inspection and replay of their deliveries.
func Webhooks(r *route.Router, service *webhooks.Service) {
	const all, one = "/v1/webhook-endpoints", "/v1/webhook-endpoints/{endpointId}"
	route.Write[orchestratorapi.Endpoint](r, route.Op{ID: "create-webhook-endpoint", Path: all, Roles: auth.Finance, Status: http.StatusCreated, Summary: "Register a webhook endpoint"},
		func(ctx context.Context, call auth.Call, in *route.Body[orchestratorapi.EndpointRequest]) (idempotency.Reply, error) {
			return service.Create(ctx, call, in.Body)
		})
	route.Read(r, route.Op{ID: "list-webhook-endpoints", Path: all, Roles: auth.Operators, Summary: "List the webhook endpoints"},
		func(ctx context.Context, _ auth.Call, _ *route.None) (ledgerapi.List[orchestratorapi.Endpoint], error) {
			return service.List(ctx)
		})
	route.Read(r, route.Op{ID: "read-webhook-secret", Path: one + "/secret", Roles: auth.Finance, Summary: "Read an endpoint's signing secret"},
		func(ctx context.Context, call auth.Call, in *EndpointPath) (orchestratorapi.EndpointSecret, error) {
			return service.Secret(ctx, call, in.EndpointID)
		})
	change := func(verb, summary string, change webhooks.Change) {
		route.Write[orchestratorapi.Endpoint](r, route.Op{ID: verb + "-webhook-endpoint", Path: one + "/" + verb, Roles: auth.Finance, Summary: summary},
			func(ctx context.Context, call auth.Call, in *EndpointPath) (idempotency.Reply, error) {
				return service.Apply(ctx, call, in.EndpointID, change)
			})
	}
	change("pause", "Hold back an endpoint's events", webhooks.Paused)
	change("resume", "Send a paused endpoint its events, from where it stopped", webhooks.Resumed)
	change("rotate", "Replace an endpoint's secret; the old one also signs for a day", webhooks.SecretRotated)
	change("delete", "Delete an endpoint", webhooks.Deleted)

	route.Read(r, route.Op{ID: "list-webhook-deliveries", Path: one + "/deliveries", Roles: auth.Operators, Summary: "List an endpoint's deliveries, with their attempts"},
		func(ctx context.Context, _ auth.Call, in *struct {
			EndpointPath
			orchestratorapi.DeliveriesQuery
		},
		) (httpapi.Page[orchestratorapi.Delivery], error) {
			return service.Deliveries(ctx, in.EndpointID, in.DeliveriesQuery)
		})
	route.Write[orchestratorapi.Replay](r, route.Op{ID: "replay-webhooks", Path: one + "/replay", Roles: auth.Finance, Summary: "Send events again"},
		func(ctx context.Context, call auth.Call, in *struct {
			EndpointPath
			Body orchestratorapi.ReplayRequest
		},
		) (idempotency.Reply, error) {
			return service.Replay(ctx, call, in.EndpointID, in.Body)
		})
}
