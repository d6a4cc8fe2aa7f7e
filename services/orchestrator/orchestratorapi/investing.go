package orchestratorapi

import (
	"context"
	"net/url"
	"strconv"
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// OwnQuery asks for a page of one user's records, newest first.
type OwnQuery struct {
	httpapi.PageQuery
	UserID UserID `query:"userId" doc:"Required of an operator; a client sees only their own"`
}

func (q OwnQuery) values() url.Values {
	values := q.Values()
	if !q.UserID.IsZero() {
		values.Set("userId", q.UserID.String())
	}
	return values
}

// PurchaseRequest buys bricks from a property's stock, gift balance first.
type PurchaseRequest struct {
	PropertyID p2papi.PropertyID `json:"propertyId"`
	Bricks     int64             `json:"bricks" minimum:"1" maximum:"1000000000"`
	PIN        PIN               `json:"pin"`
}

// SaleRequest puts some of the caller's bricks on the marketplace, as one lot.
type SaleRequest struct {
	PurchaseRequest
	Price money.Amount `json:"price" maximum:"2147483647" doc:"Of the whole lot"`
}

// OffersQuery selects offers, newest first.
type OffersQuery struct {
	httpapi.PageQuery
	PropertyID p2papi.PropertyID `query:"propertyId"`
	Mine       bool              `query:"mine" doc:"The caller's own, in any state. Otherwise everyone's open ones"`
}

// GiftCardRequest buys a gift card with withdrawable money.
type GiftCardRequest struct {
	Amount money.Amount `json:"amount" maximum:"2147483647"`
	PIN    PIN          `json:"pin"`
}

// GiftCardClaim credits a gift card to the caller's gift balance.
type GiftCardClaim struct {
	Code string `json:"code" minLength:"1" maxLength:"100" doc:"Case, spaces and hyphens do not matter"`
}

// EuroPayment is a wallet transaction, as the person on one side of it sees it.
type EuroPayment struct {
	ID        p2papi.WalletTransactionID `json:"id"`
	Kind      p2papi.Kind                `json:"kind"`
	Status    p2papi.Status              `json:"status" enum:"waiting,confirmed,declined"`
	Direction ledgerapi.Direction        `json:"direction" enum:"DEBIT,CREDIT"`
	Amount    money.Amount               `json:"amount"`
	CreatedAt time.Time                  `json:"createdAt"`
	SettledAt time.Time                  `json:"settledAt,omitzero"`
}

// EuroAccount says how far the deletion of a EUR account has come.
type EuroAccount struct {
	Status p2papi.WalletStatus `json:"status" enum:"active,deleting,closing,deleted"`
}

// Properties lists the properties.
func (c *Client) Properties(ctx context.Context, page httpapi.PageQuery) (httpapi.Page[p2papi.Property], error) {
	return Get[httpapi.Page[p2papi.Property]](ctx, c, "/v1/properties", page.Values())
}

// Property reads a property and its stock.
func (c *Client) Property(ctx context.Context, property p2papi.PropertyID) (p2papi.Property, error) {
	return Get[p2papi.Property](ctx, c, "/v1/properties/"+property.String(), nil)
}

// BuyBricks starts a primary purchase. Purchase tells how it ends.
func (c *Client) BuyBricks(ctx context.Context, key idempotency.Key, request PurchaseRequest) (p2papi.Purchase, error) {
	return Post[p2papi.Purchase](ctx, c, "/v1/purchases", key, request)
}

// Purchase reads a purchase.
func (c *Client) Purchase(ctx context.Context, purchase p2papi.PurchaseID) (p2papi.Purchase, error) {
	return Get[p2papi.Purchase](ctx, c, "/v1/purchases/"+purchase.String(), nil)
}

// Purchases lists a user's purchases.
func (c *Client) Purchases(ctx context.Context, query OwnQuery) (httpapi.Page[p2papi.Purchase], error) {
	return Get[httpapi.Page[p2papi.Purchase]](ctx, c, "/v1/purchases", query.values())
}

// Holdings lists a user's bricks.
func (c *Client) Holdings(ctx context.Context, query OwnQuery) (httpapi.Page[p2papi.Holding], error) {
	return Get[httpapi.Page[p2papi.Holding]](ctx, c, "/v1/holdings", query.values())
}

// Coupons lists a user's coupons and their tax.
func (c *Client) Coupons(ctx context.Context, query OwnQuery) (httpapi.Page[p2papi.Coupon], error) {
	return Get[httpapi.Page[p2papi.Coupon]](ctx, c, "/v1/coupons", query.values())
}

// Sell puts bricks on the marketplace.
func (c *Client) Sell(ctx context.Context, key idempotency.Key, request SaleRequest) (p2papi.Offer, error) {
	return Post[p2papi.Offer](ctx, c, "/v1/offers", key, request)
}

// Offers lists offers.
func (c *Client) Offers(ctx context.Context, selection OffersQuery) (httpapi.Page[p2papi.Offer], error) {
	query := selection.Values()
	query.Set("mine", strconv.FormatBool(selection.Mine))
	if !selection.PropertyID.IsZero() {
		query.Set("propertyId", selection.PropertyID.String())
	}
	return Get[httpapi.Page[p2papi.Offer]](ctx, c, "/v1/offers", query)
}

// CancelOffer takes the caller's open offer off the marketplace.
func (c *Client) CancelOffer(ctx context.Context, key idempotency.Key, offer p2papi.OfferID) (p2papi.Offer, error) {
	return Post[p2papi.Offer](ctx, c, "/v1/offers/"+offer.String()+"/cancel", key, nil)
}

// BuyOffer starts paying for an offer.
func (c *Client) BuyOffer(ctx context.Context, key idempotency.Key, offer p2papi.OfferID, pin PIN) (EuroPayment, error) {
	return Post[EuroPayment](ctx, c, "/v1/offers/"+offer.String()+"/buy", key, PINRequest{PIN: pin})
}

// BuyGiftCard starts paying for a gift card. GiftCard shows its code once that is done.
func (c *Client) BuyGiftCard(ctx context.Context, key idempotency.Key, request GiftCardRequest) (p2papi.GiftCard, error) {
	return Post[p2papi.GiftCard](ctx, c, "/v1/gift-cards", key, request)
}

// GiftCard reads a gift card.
func (c *Client) GiftCard(ctx context.Context, card p2papi.GiftCardID) (p2papi.GiftCard, error) {
	return Get[p2papi.GiftCard](ctx, c, "/v1/gift-cards/"+card.String(), nil)
}

// GiftCards lists the gift cards that a user bought.
func (c *Client) GiftCards(ctx context.Context, query OwnQuery) (httpapi.Page[p2papi.GiftCard], error) {
	return Get[httpapi.Page[p2papi.GiftCard]](ctx, c, "/v1/gift-cards", query.values())
}

// ClaimGiftCard starts crediting a gift card to the caller.
func (c *Client) ClaimGiftCard(ctx context.Context, key idempotency.Key, code string) (EuroPayment, error) {
	return Post[EuroPayment](ctx, c, "/v1/gift-card-claims", key, GiftCardClaim{Code: code})
}

// EuroPayment reads one of the caller's wallet transactions.
func (c *Client) EuroPayment(ctx context.Context, payment p2papi.WalletTransactionID) (EuroPayment, error) {
	return Get[EuroPayment](ctx, c, "/v1/me/euro-payments/"+payment.String(), nil)
}

// EuroPayments lists the caller's wallet transactions.
func (c *Client) EuroPayments(ctx context.Context, page httpapi.PageQuery) (httpapi.Page[EuroPayment], error) {
	return Get[httpapi.Page[EuroPayment]](ctx, c, "/v1/me/euro-payments", page.Values())
}

// DeleteEuroAccount starts deleting the caller's EUR account, and gives up their gift balance.
func (c *Client) DeleteEuroAccount(ctx context.Context, key idempotency.Key, pin PIN) (EuroAccount, error) {
	return Post[EuroAccount](ctx, c, "/v1/me/euro-account/deletion", key, PINRequest{PIN: pin})
}
