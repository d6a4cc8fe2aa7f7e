package investing

import (
	"context"
	"net/http"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// withoutPIN returns a request's PIN, and clears it from the request.
func withoutPIN(field *orchestratorapi.PIN) *orchestratorapi.PIN {
	code := *field
	*field = ""
	return &code
}

// BuyBricks answers with the Purchase.
func (s *Service) BuyBricks(ctx context.Context, call auth.Call, request orchestratorapi.PurchaseRequest) (idempotency.Reply, error) {
	code := withoutPIN(&request.PIN)
	return asInvestor(ctx, s, call, http.StatusCreated, request, code, func(origin httpapi.Origin, user p2papi.UserID) (p2papi.Purchase, error) {
		return s.Worker.BuyBricks(ctx, origin, p2papi.PurchaseRequest{UserID: user, PropertyID: request.PropertyID, Bricks: request.Bricks})
	})
}

// Purchase reads the caller's purchase, or anyone's for an operator.
func (s *Service) Purchase(ctx context.Context, call auth.Call, id p2papi.PurchaseID) (p2papi.Purchase, error) {
	viewer, err := s.viewer(ctx, call)
	if err != nil {
		return p2papi.Purchase{}, err
	}
	purchase, err := s.Worker.Purchase(ctx, id)
	if err == nil && viewer != "" && purchase.UserID != viewer {
		return p2papi.Purchase{}, problem.Missing("purchase")
	}
	return purchase, err
}

// Sell answers with the Offer.
func (s *Service) Sell(ctx context.Context, call auth.Call, request orchestratorapi.SaleRequest) (idempotency.Reply, error) {
	code := withoutPIN(&request.PIN)
	return asInvestor(ctx, s, call, http.StatusCreated, request, code, func(origin httpapi.Origin, user p2papi.UserID) (p2papi.Offer, error) {
		return s.Worker.CreateOffer(ctx, origin, p2papi.OfferRequest{SellerID: user, PropertyID: request.PropertyID, Bricks: request.Bricks, Price: request.Price})
	})
}

// Offers lists the open offers, or the caller's own.
func (s *Service) Offers(ctx context.Context, call auth.Call, query orchestratorapi.OffersQuery) (page httpapi.Page[p2papi.Offer], err error) {
	selection := p2papi.OfferQuery{PageQuery: query.PageQuery, PropertyID: query.PropertyID}
	if query.Mine {
		if selection.SellerID, err = s.caller(ctx, call); err != nil {
			return page, err
		}
	}
	return s.Worker.Offers(ctx, selection)
}

// CancelOffer answers with the Offer.
func (s *Service) CancelOffer(ctx context.Context, call auth.Call, offer p2papi.OfferID) (idempotency.Reply, error) {
	return asInvestor(ctx, s, call, http.StatusOK, nil, nil, func(origin httpapi.Origin, user p2papi.UserID) (p2papi.Offer, error) {
		return s.Worker.CancelOffer(ctx, origin, offer, p2papi.UserRequest{UserID: user})
	})
}

// BuyOffer answers with the EuroPayment.
func (s *Service) BuyOffer(ctx context.Context, call auth.Call, offer p2papi.OfferID, code orchestratorapi.PIN) (idempotency.Reply, error) {
	return asInvestor(ctx, s, call, http.StatusCreated, nil, &code, func(origin httpapi.Origin, user p2papi.UserID) (orchestratorapi.EuroPayment, error) {
		paying, err := s.Worker.BuyOffer(ctx, origin, offer, p2papi.UserRequest{UserID: user})
		return seenBy(user, paying), err
	})
}

// BuyGiftCard answers with the GiftCard, which has no code yet.
func (s *Service) BuyGiftCard(ctx context.Context, call auth.Call, request orchestratorapi.GiftCardRequest) (idempotency.Reply, error) {
	code := withoutPIN(&request.PIN)
	return asInvestor(ctx, s, call, http.StatusCreated, request, code, func(origin httpapi.Origin, user p2papi.UserID) (p2papi.GiftCard, error) {
		return s.Worker.BuyGiftCard(ctx, origin, p2papi.GiftCardRequest{BuyerID: user, Amount: request.Amount})
	})
}

// GiftCard reads the caller's gift card with its code, or anyone's without it for an operator.
func (s *Service) GiftCard(ctx context.Context, call auth.Call, card p2papi.GiftCardID) (p2papi.GiftCard, error) {
	viewer, err := s.viewer(ctx, call)
	if err != nil {
		return p2papi.GiftCard{}, err
	}
	return s.Worker.GiftCard(ctx, card, viewer)
}

// ClaimGiftCard answers with the EuroPayment.
func (s *Service) ClaimGiftCard(ctx context.Context, call auth.Call, claim orchestratorapi.GiftCardClaim) (idempotency.Reply, error) {
	return asInvestor(ctx, s, call, http.StatusCreated, claim, nil, func(origin httpapi.Origin, user p2papi.UserID) (orchestratorapi.EuroPayment, error) {
		crediting, err := s.Worker.ClaimGiftCard(ctx, origin, p2papi.ClaimRequest{UserID: user, Code: claim.Code})
		return seenBy(user, crediting), err
	})
}

// DeleteAccount answers with the EuroAccount.
func (s *Service) DeleteAccount(ctx context.Context, call auth.Call, code orchestratorapi.PIN) (idempotency.Reply, error) {
	return asInvestor(ctx, s, call, http.StatusOK, nil, &code, func(origin httpapi.Origin, user p2papi.UserID) (orchestratorapi.EuroAccount, error) {
		wallet, err := s.Worker.DeleteWallet(ctx, origin, p2papi.DeletionRequest{UserID: user})
		return orchestratorapi.EuroAccount{Status: wallet.Status}, err
	})
}

// Payment reads one of the caller's wallet transactions.
func (s *Service) Payment(ctx context.Context, call auth.Call, id p2papi.WalletTransactionID) (none orchestratorapi.EuroPayment, _ error) {
	user, err := s.caller(ctx, call)
	if err != nil {
		return none, err
	}
	found, err := s.Worker.WalletTransaction(ctx, id)
	if err == nil && found.DebitUserID != user && found.CreditUserID != user {
		return none, problem.Missing("wallet transaction")
	}
	return seenBy(user, found), err
}

// Payments lists the caller's wallet transactions.
func (s *Service) Payments(ctx context.Context, call auth.Call, query httpapi.PageQuery) (page httpapi.Page[orchestratorapi.EuroPayment], _ error) {
	user, err := s.caller(ctx, call)
	if err != nil {
		return page, err
	}
	found, err := s.Worker.WalletTransactions(ctx, p2papi.Search{PageQuery: query, UserID: user})
	for _, transaction := range found.Items {
		page.Items = append(page.Items, seenBy(user, transaction))
	}
	page.NextCursor = found.NextCursor
	return page, err
}

// seenBy leaves out the other party's wallet, and what Lemonway said.
func seenBy(user p2papi.UserID, t p2papi.WalletTransaction) orchestratorapi.EuroPayment {
	direction := ledgerapi.Credit
	if t.DebitUserID == user {
		direction = ledgerapi.Debit
	}
	return orchestratorapi.EuroPayment{
		ID: t.ID, Kind: t.Kind, Status: t.Status, Direction: direction, Amount: t.Amount, CreatedAt: t.CreatedAt, SettledAt: t.SettledAt,
	}
}
