package investing

import (
	"cmp"
	"context"
	"slices"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/approvals"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

// PurchaseRefund sends a purchase's price back, to the balances that paid it.
func (s *Service) PurchaseRefund() approvals.Kind[orchestratorapi.RefundPurchase] {
	return action(s, "Refund a purchase of bricks", auth.Operators,
		func(ctx context.Context, a orchestratorapi.RefundPurchase) (effect, error) {
			p := s.planner(ctx)
			purchase := found(p, "purchaseId", func() (p2papi.Purchase, error) { return s.Worker.Purchase(ctx, a.PurchaseID) })
			p.refuseUnless(purchase.Status == p2papi.PurchaseConfirmed, "The purchase is %s. Only a confirmed one can be refunded.", purchase.Status)
			paid := found(p, "purchaseId", func() (p2papi.WalletTransaction, error) {
				return s.Worker.WalletTransaction(ctx, purchase.WalletTransactionID)
			})
			property, spv := p.spv("purchaseId", purchase.PropertyID)
			main, gift := p.investor("purchaseId", purchase.UserID)
			p.move(spv, gift.Party(), money.Amount(-paid.GiftBalance))
			p.move(spv, main.Party(), money.Amount(-paid.WithdrawableBalance))
			return p.effect("Refund %s for %d bricks of %s, which go back on sale.", euros(purchase.Amount), purchase.Bricks, property.Name)
		},
		func(ctx context.Context, job approvals.Job, a orchestratorapi.RefundPurchase) (result, error) {
			return taken(s.Worker.RefundPurchase(ctx, job.Origin(), a.PurchaseID))
		})
}

// GiftCardRefund pays an unclaimed gift card back.
func (s *Service) GiftCardRefund() approvals.Kind[orchestratorapi.RefundGiftCard] {
	return action(s, "Refund an unclaimed gift card", auth.Operators,
		func(ctx context.Context, a orchestratorapi.RefundGiftCard) (effect, error) {
			p := s.planner(ctx)
			card := found(p, "giftCardId", func() (p2papi.GiftCard, error) { return s.Worker.GiftCard(ctx, a.GiftCardID, "") })
			p.refuseUnless(card.Status == p2papi.GiftCardClaimable, "The gift card is %s. Only a claimable one can be refunded.", card.Status)
			buyer, _ := p.investor("giftCardId", card.BuyerID)
			p.move(p.technical(rules.WalletGiftCards), buyer.Party(), card.Amount)
			return p.effect("Refund a gift card of %s to %s.", euros(card.Amount), buyer.Name)
		},
		func(ctx context.Context, job approvals.Job, a orchestratorapi.RefundGiftCard) (result, error) {
			return taken(s.Worker.RefundGiftCard(ctx, job.Origin(), a.GiftCardID))
		})
}

// TaxRefund gives back withheld tax.
func (s *Service) TaxRefund() approvals.Kind[orchestratorapi.RefundTax] {
	return action(s, "Refund tax withheld on a coupon", auth.Finance,
		func(ctx context.Context, a orchestratorapi.RefundTax) (effect, error) {
			p := s.planner(ctx)
			investor, _ := p.investor("userId", a.UserID)
			coupon := found(p, "couponId", func() (p2papi.Coupon, error) { return s.coupon(ctx, a.UserID, a.CouponID) })
			left := coupon.TaxWithheld - coupon.TaxRefunded
			p.refuseUnless(a.Amount <= left, "Only %s of the coupon's tax is left to refund.", euros(left))
			p.move(p.technical(rules.WalletTax), investor.Party(), a.Amount)
			return p.effect("Refund %s of the tax on the coupon for %s to %s.", euros(a.Amount), coupon.Period, investor.Name)
		},
		func(ctx context.Context, job approvals.Job, a orchestratorapi.RefundTax) (result, error) {
			return taken(s.Worker.RefundTax(ctx, job.Origin(), a.CouponID, p2papi.TaxRefundRequest{Amount: a.Amount}))
		})
}

func (s *Service) coupon(ctx context.Context, user p2papi.UserID, id p2papi.CouponID) (p2papi.Coupon, error) {
	for query := (p2papi.UserQuery{UserID: user, PageQuery: httpapi.PageQuery{Limit: httpapi.MaxPageSize}}); ; {
		page, err := s.Worker.Coupons(ctx, query)
		if i := slices.IndexFunc(page.Items, func(c p2papi.Coupon) bool { return c.ID == id }); i >= 0 {
			return page.Items[i], nil
		}
		if query.Cursor = page.NextCursor; query.Cursor == "" {
			return p2papi.Coupon{}, cmp.Or(err, error(problem.Missing("coupon of this user")))
		}
	}
}

// AccountDeletion deletes a user's EUR account for them.
func (s *Service) AccountDeletion() approvals.Kind[orchestratorapi.DeleteEuroAccount] {
	return action(s, "Delete a user's EUR account", auth.Compliance,
		func(ctx context.Context, a orchestratorapi.DeleteEuroAccount) (effect, error) {
			p := s.planner(ctx)
			main, gift := p.investor("userId", a.UserID)
			p.refuseUnless(main.Balance == 0, "The user still has %s to withdraw.", money.EUR.Format(main.Balance))
			if gift.Balance > 0 {
				p.move(gift.Party(), p.technical(rules.WalletMain), money.Amount(gift.Balance))
			}
			return p.effect("Delete the EUR account of %s, and take back whatever gift balance it then has.", main.Name)
		},
		func(ctx context.Context, job approvals.Job, a orchestratorapi.DeleteEuroAccount) (result, error) {
			deleted, err := s.Worker.DeleteWallet(ctx, job.Origin(), p2papi.DeletionRequest(a))
			return result{ID: string(deleted.LemonwayID)}, err
		})
}
