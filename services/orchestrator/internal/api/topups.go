package api

import (
	"context"
	"net/http"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/route"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/topups"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
)

// signedCallback adds a route that a provider calls, with no token but a signature.
func signedCallback[Out, Body any](r *route.Router, op route.Op, providers topups.Providers,
	receive func(ctx context.Context, call auth.Call, provider string, body Body) (idempotency.Reply, error),
) {
	op.Public, op.Description = true, "The body is signed with the provider's secret, as a Standard Webhook."
	route.Write[Out](r, op, func(ctx context.Context, call auth.Call, in *struct {
		Provider  string `path:"provider" maxLength:"64"`
		ID        string `header:"webhook-id"`
		Timestamp string `header:"webhook-timestamp"`
		Signature string `header:"webhook-signature"`
		Body      Body
		RawBody   []byte
	}) (idempotency.Reply, error) {
		signed := http.Header{}
		signed.Set(standardwebhooks.HeaderWebhookID, in.ID)
		signed.Set(standardwebhooks.HeaderWebhookTimestamp, in.Timestamp)
		signed.Set(standardwebhooks.HeaderWebhookSignature, in.Signature)
		if err := providers.Verify(in.Provider, signed, in.RawBody); err != nil {
			return idempotency.Reply{}, err
		}
		return receive(ctx, call, in.Provider, in.Body)
	})
	// The raw body is kept for its signature, and is not a second format.
	delete(r.Server.API.OpenAPI().Paths[op.Path].Post.RequestBody.Content, "application/octet-stream")
}

// TopUps adds the mobile-money providers' callback, and the list of what they sent.
func TopUps(r *route.Router, service *topups.Service) {
	signedCallback[orchestratorapi.TopUpAcknowledgement](r, route.Op{
		ID: "receive-top-up", Path: "/v1/providers/{provider}/top-ups", Summary: "Report money collected by a mobile-money provider",
	}, service.Providers, service.Receive)
	route.Read(r, route.Op{ID: "list-top-ups", Path: "/v1/top-ups", Roles: auth.Operators, Summary: "List the top-ups, such as those that wait in suspense"},
		func(ctx context.Context, _ auth.Call, in *orchestratorapi.TopUpsQuery) (httpapi.Page[orchestratorapi.TopUp], error) {
			return service.List(ctx, *in)
		})
}
