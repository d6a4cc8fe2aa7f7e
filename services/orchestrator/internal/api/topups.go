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

type topUpInput struct {
	Provider  string `path:"provider" maxLength:"64"`
	ID        string `header:"webhook-id"`
	Timestamp string `header:"webhook-timestamp"`
	Signature string `header:"webhook-signature"`
	Body      orchestratorapi.TopUpNotice
	RawBody   []byte
}

// TopUps adds the mobile-money providers' callback, and the list of what they sent.
func TopUps(r *route.Router, service *topups.Service) {
	const callback = "/v1/providers/{provider}/top-ups"
	route.Write[orchestratorapi.TopUpAcknowledgement](r, route.Op{
		ID: "receive-top-up", Path: callback, Public: true,
		Summary: "Report money collected by a mobile-money provider", Description: "The body is signed with the provider's secret, as a Standard Webhook.",
	}, func(ctx context.Context, call auth.Call, in *topUpInput) (idempotency.Reply, error) {
		signed := http.Header{}
		signed.Set(standardwebhooks.HeaderWebhookID, in.ID)
		signed.Set(standardwebhooks.HeaderWebhookTimestamp, in.Timestamp)
		signed.Set(standardwebhooks.HeaderWebhookSignature, in.Signature)
		if err := service.Providers.Verify(in.Provider, signed, in.RawBody); err != nil {
			return idempotency.Reply{}, err
		}
		return service.Receive(ctx, call, in.Provider, in.Body)
	})
	// The raw body is kept for its signature, and is not a second format.
	delete(r.Server.API.OpenAPI().Paths[callback].Post.RequestBody.Content, "application/octet-stream")
	route.Read(r, route.Op{ID: "list-top-ups", Path: "/v1/top-ups", Roles: auth.Operators, Summary: "List the top-ups, such as those that wait in suspense"},
		func(ctx context.Context, _ auth.Call, in *orchestratorapi.TopUpsQuery) (httpapi.Page[orchestratorapi.TopUp], error) {
			return service.List(ctx, *in)
		})
}
