package api

import (
	"context"
	"net/http"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/payments"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/route"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
)

// IntentPath is the input of a route under /v1/intents/{intentId}.
type IntentPath struct {
	IntentID ledgerapi.IntentID `path:"intentId"`
}

type intentBody[Request any] struct {
	IntentPath
	Body Request
}

// Intents adds the steps of a payment.
func Intents(r *route.Router, service *payments.Service) {
	const one, whoStarts = "/v1/intents/{intentId}", "Clients start P2P payments; agents start CASH_IN and CASH_OUT."

	route.Read(r, route.Op{ID: "quote", Path: "/v1/quote", Roles: auth.Users, Summary: "Price a payment, or learn why it would be refused", Description: whoStarts},
		func(ctx context.Context, call auth.Call, in *orchestratorapi.QuoteRequest) (orchestratorapi.Quote, error) {
			return service.Quote(ctx, call, *in)
		})
	route.Write[orchestratorapi.Intent](r, route.Op{
		ID: "create-intent", Path: "/v1/intents", Roles: auth.Users, Status: http.StatusCreated, Summary: "Start a payment", StartsPayment: true,
		Description: "The amount, the fee, the commission and the need for an OTP are frozen now. " + whoStarts,
	}, func(ctx context.Context, call auth.Call, in *route.Body[orchestratorapi.IntentRequest]) (idempotency.Reply, error) {
		return service.Create(ctx, call, in.Body, 0)
	})
	route.Write[orchestratorapi.Intent](r, route.Op{ID: "send-otp", Path: one + "/send-otp", Roles: auth.Agents, Summary: "Text the customer of a cash-out their code"},
		func(ctx context.Context, call auth.Call, in *IntentPath) (idempotency.Reply, error) {
			return service.SendOTP(ctx, call, in.IntentID)
		})
	route.Write[orchestratorapi.Intent](r, route.Op{ID: "verify-otp", Path: one + "/verify-otp", Roles: auth.Agents, Summary: "Present the customer's code"},
		func(ctx context.Context, call auth.Call, in *intentBody[orchestratorapi.OTP]) (idempotency.Reply, error) {
			return service.VerifyOTP(ctx, call, in.IntentID, in.Body.Code)
		})
	route.Write[orchestratorapi.Intent](r, route.Op{ID: "verify-pin", Path: one + "/verify-pin", Roles: auth.Users, Summary: "Present the initiator's PIN"},
		func(ctx context.Context, call auth.Call, in *intentBody[orchestratorapi.PINRequest]) (idempotency.Reply, error) {
			return service.VerifyPIN(ctx, call, in.IntentID, in.Body.PIN)
		})
	route.Write[orchestratorapi.Intent](r, route.Op{
		ID: "confirm-intent", Path: one + "/confirm", Roles: auth.Users, Summary: "Make the payment",
		Description: "In XAF and XOF the intent has SUCCEEDED on return. In EUR it is PROCESSING until Lemonway answers.",
	}, func(ctx context.Context, call auth.Call, in *IntentPath) (idempotency.Reply, error) {
		return service.Confirm(ctx, call, in.IntentID)
	})
	route.Write[orchestratorapi.Intent](r, route.Op{ID: "cancel-intent", Path: one + "/cancel", Roles: auth.Users, Summary: "Cancel a payment that is not yet confirmed"},
		func(ctx context.Context, call auth.Call, in *IntentPath) (idempotency.Reply, error) {
			return service.Cancel(ctx, call, in.IntentID)
		})

	const ownOnly = "Users see only the intents that they started."
	route.Read(r, route.Op{ID: "read-intent", Path: one, Roles: orchestratorapi.Roles, Summary: "Read a payment", Description: ownOnly},
		func(ctx context.Context, call auth.Call, in *IntentPath) (orchestratorapi.Intent, error) {
			return service.Read(ctx, call, in.IntentID)
		})
	route.Read(r, route.Op{ID: "find-intents", Path: "/v1/intents", Roles: orchestratorapi.Roles, Summary: "Find a payment by the key that it was created with", Description: ownOnly},
		func(ctx context.Context, call auth.Call, in *struct {
			Key idempotency.Key `query:"idempotencyKey" required:"true"`
		},
		) (httpapi.Page[orchestratorapi.Intent], error) {
			return service.ByKey(ctx, call, in.Key)
		})
	route.Read(r, route.Op{ID: "list-intent-events", Path: one + "/events", Roles: auth.Operators, Summary: "List a payment's transitions, with actor and address"},
		func(ctx context.Context, _ auth.Call, in *IntentPath) (httpapi.Page[ledgerapi.IntentEvent], error) {
			events, err := service.Ledger.IntentEvents(ctx, in.IntentID)
			return httpapi.Page[ledgerapi.IntentEvent]{Items: events}, err
		})
}
