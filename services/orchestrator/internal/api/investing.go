package api

import (
	"context"
	"net/http"
	"slices"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/investing"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/route"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
)

type idPath[ID any] struct {
	ID ID `path:"id"`
}

// euroOp is a route that exists only where there is a worker.
func euroOp(s *investing.Service, id, path, summary string, roles ...[]orchestratorapi.Role) route.Op {
	return route.Op{ID: id, Path: path, Summary: summary, Roles: slices.Concat(roles...), Gate: s.Available}
}

func created(op route.Op) route.Op {
	op.Status, op.Description = http.StatusCreated, "X-Idempotency-Key is required."
	return op
}

func writeBody[Out, Body any](r *route.Router, op route.Op, handler func(context.Context, auth.Call, Body) (idempotency.Reply, error)) {
	route.Write[Out](r, op, func(ctx context.Context, call auth.Call, in *route.Body[Body]) (idempotency.Reply, error) {
		return handler(ctx, call, in.Body)
	})
}

func readByID[ID, Out any](r *route.Router, op route.Op, handler func(context.Context, auth.Call, ID) (Out, error)) {
	route.Read(r, op, func(ctx context.Context, call auth.Call, in *idPath[ID]) (Out, error) {
		return handler(ctx, call, in.ID)
	})
}

func listOwn[Item any](r *route.Router, s *investing.Service, id, path, summary string, read func(*p2papi.Client, context.Context, p2papi.UserQuery) (httpapi.Page[Item], error)) {
	route.Read(r, euroOp(s, id, path, summary, auth.Clients, auth.Operators),
		func(ctx context.Context, call auth.Call, in *orchestratorapi.OwnQuery) (httpapi.Page[Item], error) {
			return investing.List(ctx, s, call, *in, read)
		})
}

// Investing adds what investors do with their euros.
func Investing(r *route.Router, s *investing.Service) {
	relayRead(r, s, euroOp(s, "list-properties", "/v1/properties", "List the properties", auth.Clients, auth.Operators), (*p2papi.Client).Properties)
	relayByID(r, s, euroOp(s, "read-property", "/v1/properties/{id}", "Read a property and its stock", auth.Clients, auth.Operators), (*p2papi.Client).Property)
	writeBody[p2papi.Purchase](r, created(euroOp(s, "buy-bricks", "/v1/purchases", "Buy bricks, gift balance first", auth.Clients)), s.BuyBricks)
	readByID(r, euroOp(s, "read-purchase", "/v1/purchases/{id}", "Read a purchase", auth.Clients, auth.Operators), s.Purchase)
	listOwn(r, s, "list-purchases", "/v1/purchases", "List a user's purchases", (*p2papi.Client).Purchases)
	listOwn(r, s, "list-holdings", "/v1/holdings", "List a user's bricks", (*p2papi.Client).Holdings)
	listOwn(r, s, "list-coupons", "/v1/coupons", "List a user's coupons and their tax", (*p2papi.Client).Coupons)

	writeBody[p2papi.Offer](r, created(euroOp(s, "sell-bricks", "/v1/offers", "Put bricks on the marketplace", auth.Clients)), s.Sell)
	route.Read(r, euroOp(s, "list-offers", "/v1/offers", "List the marketplace's offers", auth.Clients, auth.Operators),
		func(ctx context.Context, call auth.Call, in *orchestratorapi.OffersQuery) (httpapi.Page[p2papi.Offer], error) {
			return s.Offers(ctx, call, *in)
		})
	route.Write[p2papi.Offer](r, euroOp(s, "cancel-offer", "/v1/offers/{id}/cancel", "Take an offer off the marketplace", auth.Clients),
		func(ctx context.Context, call auth.Call, in *idPath[p2papi.OfferID]) (idempotency.Reply, error) {
			return s.CancelOffer(ctx, call, in.ID)
		})
	route.Write[orchestratorapi.EuroPayment](r, created(euroOp(s, "buy-offer", "/v1/offers/{id}/buy", "Buy an offer's bricks", auth.Clients)),
		func(ctx context.Context, call auth.Call, in *struct {
			ID   p2papi.OfferID `path:"id"`
			Body orchestratorapi.PINRequest
		}) (idempotency.Reply, error) {
			return s.BuyOffer(ctx, call, in.ID, in.Body.PIN)
		})

	writeBody[p2papi.GiftCard](r, created(euroOp(s, "buy-gift-card", "/v1/gift-cards", "Buy a gift card", auth.Clients)), s.BuyGiftCard)
	readByID(r, euroOp(s, "read-gift-card", "/v1/gift-cards/{id}", "Read a gift card; its buyer sees its code", auth.Clients, auth.Operators), s.GiftCard)
	listOwn(r, s, "list-gift-cards", "/v1/gift-cards", "List the gift cards that a user bought, without their codes", (*p2papi.Client).GiftCards)
	writeBody[orchestratorapi.EuroPayment](r, created(euroOp(s, "claim-gift-card", "/v1/gift-card-claims", "Claim a gift card", auth.Clients)), s.ClaimGiftCard)

	readByID(r, euroOp(s, "read-my-euro-payment", "/v1/me/euro-payments/{id}", "Follow one of my EUR payments", auth.Clients), s.Payment)
	route.Read(r, euroOp(s, "list-my-euro-payments", "/v1/me/euro-payments", "List my EUR payments, those in flight included", auth.Clients),
		func(ctx context.Context, call auth.Call, in *httpapi.PageQuery) (httpapi.Page[orchestratorapi.EuroPayment], error) {
			return s.Payments(ctx, call, *in)
		})
	writeBody[orchestratorapi.EuroAccount](r, euroOp(s, "delete-my-euro-account", "/v1/me/euro-account/deletion", "Delete my EUR account, and give up my gift balance", auth.Clients),
		func(ctx context.Context, call auth.Call, body orchestratorapi.PINRequest) (idempotency.Reply, error) {
			return s.DeleteAccount(ctx, call, body.PIN)
		})
}
