package p2papi

import (
	"context"
	"net/url"
	"strconv"

	"github.com/ledgerway/ledgerway/services/platform/httpapi"
)

// CreateProperty puts a property on sale.
func (c *Client) CreateProperty(ctx context.Context, origin httpapi.Origin, request PropertyRequest) (Property, error) {
	return httpapi.Post[Property](ctx, c.http, "/properties", origin, request)
}

// Property reads a property.
func (c *Client) Property(ctx context.Context, property PropertyID) (Property, error) {
	return httpapi.Get[Property](ctx, c.http, "/properties/"+property.String(), nil)
}

// Properties lists the properties, newest first.
func (c *Client) Properties(ctx context.Context, page httpapi.PageQuery) (httpapi.Page[Property], error) {
	return httpapi.Get[httpapi.Page[Property]](ctx, c.http, "/properties", page.Values())
}

// BuyBricks reserves stock for a purchase, whose funds are then held in the background. It needs a key.
func (c *Client) BuyBricks(ctx context.Context, origin httpapi.Origin, request PurchaseRequest) (Purchase, error) {
	return httpapi.Post[Purchase](ctx, c.http, "/purchases", origin, request)
}

// RefundPurchase pays a confirmed purchase back, once, to the balances that paid for it.
func (c *Client) RefundPurchase(ctx context.Context, origin httpapi.Origin, purchase PurchaseID) (WalletTransaction, error) {
	return httpapi.Post[WalletTransaction](ctx, c.http, "/purchases/"+purchase.String()+"/refund", origin, nil)
}

// Purchase reads anyone's purchase.
func (c *Client) Purchase(ctx context.Context, purchase PurchaseID) (Purchase, error) {
	return httpapi.Get[Purchase](ctx, c.http, "/purchases/"+purchase.String(), nil)
}

// Purchases lists a user's purchases.
func (c *Client) Purchases(ctx context.Context, query UserQuery) (httpapi.Page[Purchase], error) {
	return listOfUser[Purchase](ctx, c, "/purchases", query)
}

// Holdings lists a user's bricks.
func (c *Client) Holdings(ctx context.Context, query UserQuery) (httpapi.Page[Holding], error) {
	return listOfUser[Holding](ctx, c, "/holdings", query)
}

// CreateOffer puts bricks on the marketplace.
func (c *Client) CreateOffer(ctx context.Context, origin httpapi.Origin, request OfferRequest) (Offer, error) {
	return httpapi.Post[Offer](ctx, c.http, "/offers", origin, request)
}

// CancelOffer withdraws an open offer. To anyone but its seller it does not exist.
func (c *Client) CancelOffer(ctx context.Context, origin httpapi.Origin, offer OfferID, seller UserRequest) (Offer, error) {
	return httpapi.Post[Offer](ctx, c.http, "/offers/"+offer.String()+"/cancellation", origin, seller)
}

// BuyOffer pays for an open offer with withdrawable money.
func (c *Client) BuyOffer(ctx context.Context, origin httpapi.Origin, offer OfferID, buyer UserRequest) (WalletTransaction, error) {
	return httpapi.Post[WalletTransaction](ctx, c.http, "/offers/"+offer.String()+"/deal", origin, buyer)
}

// Offer reads an offer.
func (c *Client) Offer(ctx context.Context, offer OfferID) (Offer, error) {
	return httpapi.Get[Offer](ctx, c.http, "/offers/"+offer.String(), nil)
}

// Offers lists offers.
func (c *Client) Offers(ctx context.Context, selection OfferQuery) (httpapi.Page[Offer], error) {
	query := withProperty(selection.Values(), selection.PropertyID)
	query.Set("sellerId", string(selection.SellerID))
	return httpapi.Get[httpapi.Page[Offer]](ctx, c.http, "/offers", query)
}

// BuyGiftCard buys a gift card. It needs a key. The reply has no code: GiftCard gives it once the card is paid for.
func (c *Client) BuyGiftCard(ctx context.Context, origin httpapi.Origin, request GiftCardRequest) (GiftCard, error) {
	return httpapi.Post[GiftCard](ctx, c.http, "/gift-cards", origin, request)
}

// ClaimGiftCard credits a gift card to whoever has its code.
func (c *Client) ClaimGiftCard(ctx context.Context, origin httpapi.Origin, request ClaimRequest) (WalletTransaction, error) {
	return httpapi.Post[WalletTransaction](ctx, c.http, "/gift-card-claims", origin, request)
}

// RefundGiftCard pays an unclaimed gift card back to its buyer.
func (c *Client) RefundGiftCard(ctx context.Context, origin httpapi.Origin, card GiftCardID) (WalletTransaction, error) {
	return httpapi.Post[WalletTransaction](ctx, c.http, "/gift-cards/"+card.String()+"/refund", origin, nil)
}

// GiftCard reads a gift card: with its code for its buyer, and without if buyer is empty.
// To any other user it does not exist.
func (c *Client) GiftCard(ctx context.Context, card GiftCardID, buyer UserID) (GiftCard, error) {
	return httpapi.Get[GiftCard](ctx, c.http, "/gift-cards/"+card.String(), url.Values{"buyerId": {string(buyer)}})
}

// GiftCards lists the gift cards that a user bought, without their codes.
func (c *Client) GiftCards(ctx context.Context, query UserQuery) (httpapi.Page[GiftCard], error) {
	return listOfUser[GiftCard](ctx, c, "/gift-cards", query)
}

// RewardReferral pays both rewards of a referral.
func (c *Client) RewardReferral(ctx context.Context, origin httpapi.Origin, request ReferralRequest) (Referral, error) {
	return httpapi.Post[Referral](ctx, c.http, "/referrals", origin, request)
}

// PayCoupons pays a period's coupons, each on its own.
func (c *Client) PayCoupons(ctx context.Context, origin httpapi.Origin, request CouponsRequest) (BatchReply, error) {
	return httpapi.Post[BatchReply](ctx, c.http, "/coupons", origin, request)
}

// RefundTax gives back tax withheld on a coupon. It needs a key.
func (c *Client) RefundTax(ctx context.Context, origin httpapi.Origin, coupon CouponID, request TaxRefundRequest) (WalletTransaction, error) {
	return httpapi.Post[WalletTransaction](ctx, c.http, "/coupons/"+coupon.String()+"/tax-refunds", origin, request)
}

// Coupons lists a user's coupons.
func (c *Client) Coupons(ctx context.Context, query UserQuery) (httpapi.Page[Coupon], error) {
	return listOfUser[Coupon](ctx, c, "/coupons", query)
}

// PayInstalment makes a scheduled payment, and waits for Lemonway's answer. Its status tells the outcome.
func (c *Client) PayInstalment(ctx context.Context, origin httpapi.Origin, request ScheduledPaymentRequest) (ScheduledPayment, error) {
	return httpapi.Post[ScheduledPayment](ctx, c.http, "/scheduled-payments", origin, request)
}

// RetryScheduledPayment approves the resend of a scheduled payment whose outcome is unknown.
func (c *Client) RetryScheduledPayment(ctx context.Context, origin httpapi.Origin, payment ScheduledPaymentID, request ReasonRequest) (ScheduledPayment, error) {
	return httpapi.Post[ScheduledPayment](ctx, c.http, "/scheduled-payments/"+payment.String()+"/retry", origin, request)
}

// ResolveScheduledPayment ends a scheduled payment whose outcome is unknown.
func (c *Client) ResolveScheduledPayment(ctx context.Context, origin httpapi.Origin, payment ScheduledPaymentID, request ResolveRequest) (ScheduledPayment, error) {
	return httpapi.Post[ScheduledPayment](ctx, c.http, "/scheduled-payments/"+payment.String()+"/resolution", origin, request)
}

// ScheduledPayment reads a scheduled payment.
func (c *Client) ScheduledPayment(ctx context.Context, payment ScheduledPaymentID) (ScheduledPayment, error) {
	return httpapi.Get[ScheduledPayment](ctx, c.http, "/scheduled-payments/"+payment.String(), nil)
}

// ScheduledPayments lists scheduled payments.
func (c *Client) ScheduledPayments(ctx context.Context, selection ScheduleQuery) (httpapi.Page[ScheduledPayment], error) {
	query := withProperty(selection.Values(), selection.PropertyID)
	query.Set("needsOperator", strconv.FormatBool(selection.NeedsOperator))
	return httpapi.Get[httpapi.Page[ScheduledPayment]](ctx, c.http, "/scheduled-payments", query)
}

func listOfUser[Item any](ctx context.Context, c *Client, path string, selection UserQuery) (httpapi.Page[Item], error) {
	query := selection.Values()
	query.Set("userId", string(selection.UserID))
	return httpapi.Get[httpapi.Page[Item]](ctx, c.http, path, query)
}

func withProperty(query url.Values, property PropertyID) url.Values {
	if !property.IsZero() {
		query.Set("propertyId", property.String())
	}
	return query
}
