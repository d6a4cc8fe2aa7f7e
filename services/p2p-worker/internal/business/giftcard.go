package business

import (
	"crypto/rand"
	"strings"
	"unicode"

	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/pipeline"
	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/queue"
	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/store"
	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/wallets"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
)

// codeLength gives a code 100 random bits, so that it cannot be guessed.
const codeLength = 20

// BuyGiftCard stores a gift card and its payment.
func (s *Service) BuyGiftCard(tx *gorm.DB, origin httpapi.Origin, request p2papi.GiftCardRequest) (card p2papi.GiftCard, err error) {
	if err := needKey(origin); err != nil {
		return card, err
	}
	buyer, err := wallets.OfUser(tx, request.BuyerID, "buyerId")
	if err != nil {
		return card, err
	}
	card = p2papi.GiftCard{ID: id.New[p2papi.GiftCardID](), GiftCardRequest: request, Status: p2papi.GiftCardPurchasing, Code: rand.Text()[:codeLength]}
	card.WalletTransactionID, err = s.start(tx, origin, payment{
		kind: p2papi.KindGiftCardPurchase, from: buyer, amount: request.Amount, subject: p2papi.SubjectID(card.ID),
	})
	if err == nil {
		err = tx.Table(store.GiftCards).Create(&card).Error
	}
	card.Code = "" // the reply is stored
	return card, err
}

// GiftCard reads a gift card. Only its buyer sees its code, and only while it can be claimed.
func GiftCard(db *gorm.DB, cardID p2papi.GiftCardID, buyer p2papi.UserID) (p2papi.GiftCard, error) {
	query := db.Table(store.GiftCards).Where("id = ?", cardID)
	if buyer != "" {
		query = query.Where("buyer_id = ?", buyer)
	}
	card, err := store.One[p2papi.GiftCard](query, "gift card")
	if buyer == "" || card.Status != p2papi.GiftCardClaimable {
		card.Code = ""
	} else {
		card.Code = strings.Join([]string{card.Code[:5], card.Code[5:10], card.Code[10:15], card.Code[15:]}, "-")
	}
	return card, err
}

// asTyped undoes what people do to a code. Its alphabet has no 0, 1 or 8, which can only be misread letters.
func asTyped(r rune) rune {
	if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
		return -1
	}
	if i := strings.IndexRune("018", r); i >= 0 {
		return rune("OIB"[i])
	}
	return unicode.ToUpper(r)
}

// ClaimGiftCard pays a gift card to whoever has its code.
func (s *Service) ClaimGiftCard(tx *gorm.DB, origin httpapi.Origin, request p2papi.ClaimRequest) (p2papi.WalletTransactionID, error) {
	card, err := store.One[p2papi.GiftCard](tx.Table(store.GiftCards).Clauses(store.ForUpdate).Where("code = ?", strings.Map(asTyped, request.Code)), "gift card")
	if err != nil {
		return p2papi.WalletTransactionID{}, err
	}
	card.ClaimedBy = request.UserID
	return s.payOut(tx, origin, card, p2papi.KindGiftCardCredit, p2papi.GiftCardClaiming, request.UserID)
}

// RefundGiftCard pays a gift card back to its buyer.
func (s *Service) RefundGiftCard(tx *gorm.DB, origin httpapi.Origin, cardID p2papi.GiftCardID) (p2papi.WalletTransactionID, error) {
	card, err := GiftCard(tx.Clauses(store.ForUpdate), cardID, "")
	if err != nil {
		return p2papi.WalletTransactionID{}, err
	}
	return s.payOut(tx, origin, card, p2papi.KindGiftCardRefund, p2papi.GiftCardRefunding, card.BuyerID)
}

func (s *Service) payOut(tx *gorm.DB, origin httpapi.Origin, card p2papi.GiftCard, kind p2papi.Kind, status p2papi.GiftCardStatus, user p2papi.UserID) (none p2papi.WalletTransactionID, err error) {
	if card.Status != p2papi.GiftCardClaimable {
		return none, illegal("a gift card", card.Status)
	}
	payee, err := wallets.OfUser(tx, user, "userId")
	if err != nil {
		return none, err
	}
	if err := tx.Exec(`UPDATE p2p.gift_cards SET status = ?, claimed_by = ? WHERE id = ?`, status, card.ClaimedBy, card.ID).Error; err != nil {
		return none, err
	}
	return s.start(tx, origin, payment{kind: kind, to: payee, amount: card.Amount, subject: p2papi.SubjectID(card.ID)})
}

// giftCardStep takes a card out of the state that it has during a payment.
func giftCardStep(during, onSuccess, onFailure p2papi.GiftCardStatus) pipeline.Consequences {
	to := func(status p2papi.GiftCardStatus) func(*gorm.DB, queue.Item) error {
		return func(tx *gorm.DB, item queue.Item) error {
			return changed(tx.Exec(`UPDATE p2p.gift_cards SET status = ?, claimed_by = CASE WHEN ? THEN claimed_by ELSE '' END WHERE id = ? AND status = ?`,
				status, status == p2papi.GiftCardClaimed, item.SubjectID, during))
		}
	}
	return pipeline.Consequences{Confirm: only(to(onSuccess)), Decline: to(onFailure)}
}
