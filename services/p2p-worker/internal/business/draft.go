package business

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/queue"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

// payment is what a flow says of a wallet transaction. Its kind supplies the rest.
type payment struct {
	id       p2papi.WalletTransactionID // a fresh one if zero
	kind     p2papi.Kind
	from, to p2papi.Wallet
	amount   money.Amount
	fromGift bool
	toGift   money.Amount
	subject  p2papi.SubjectID
	note     ledgerapi.Note
}

// drafter makes drafts within one transaction, and reads each technical wallet once.
type drafter struct {
	*Service
	tx        *gorm.DB
	technical map[rules.WalletRole]p2papi.Wallet
}

func (s *Service) drafter(tx *gorm.DB) *drafter {
	return &drafter{s, tx, map[rules.WalletRole]p2papi.Wallet{}}
}

func (d *drafter) wallet(side side, named p2papi.Wallet) (wallet p2papi.Wallet, err error) {
	if side.role == "" {
		return named, nil
	}
	wallet, known := d.technical[side.role]
	if !known {
		if wallet, err = d.wallets.Technical(d.tx, side.role); err == nil {
			d.technical[side.role] = wallet
		}
	}
	return wallet, err
}

func (d *drafter) draft(p payment) (draft queue.Draft, err error) {
	kind := d.kinds[p.kind]
	if p.from, err = d.wallet(kind.from, p.from); err != nil {
		return draft, err
	}
	if p.to, err = d.wallet(kind.to, p.to); err != nil {
		return draft, err
	}
	switch {
	case p.amount < 1 || p.amount > p2papi.MaxAmount:
		return draft, problem.Invalid("amount", "must be from 1 to %d cents, the most that Lemonway moves at once", p2papi.MaxAmount)
	case p.from.LemonwayID == p.to.LemonwayID:
		return draft, problem.Invalid("payee", "has the same Lemonway wallet as the payer")
	}
	if p.id.IsZero() {
		p.id = id.New[p2papi.WalletTransactionID]()
	}
	if kind.to.balance == gift {
		p.toGift = p.amount
	}
	hold := ledgerapi.HoldRequest{
		ID: ledgerapi.HoldID(p.id), Type: ledgerapi.TransactionType(p.kind), Currency: money.EUR, Amount: p.amount,
		From: []ledgerapi.AccountID{p.from.MainAccountID}, Note: p.note,
	}
	for _, share := range []ledgerapi.Share{{AccountID: p.to.GiftAccountID, Amount: p.toGift}, {AccountID: p.to.MainAccountID, Amount: p.amount - p.toGift}} {
		if share.Amount > 0 {
			hold.To = append(hold.To, share)
		}
	}
	spent := p2papi.Balances{WithdrawableBalance: -money.Balance(p.amount)}
	if p.fromGift || kind.from.balance == gift {
		hold.From, spent = []ledgerapi.AccountID{p.from.GiftAccountID}, p2papi.Balances{GiftBalance: -money.Balance(p.amount)}
	} else if kind.from.balance == giftFirst {
		hold.From = []ledgerapi.AccountID{p.from.GiftAccountID, p.from.MainAccountID}
	}
	draft = queue.Draft{
		ID: p.id, Kind: p.kind, Amount: p.amount, Balances: spent, Comment: cmp.Or(p.note.Description, kind.label), SubjectID: p.subject,
		DebitWalletID: p.from.LemonwayID, DebitUserID: p.from.UserID, CreditWalletID: p.to.LemonwayID, CreditUserID: p.to.UserID,
		Terms: queue.Terms{Hold: hold, Background: kind.background},
	}
	if p.from.UserID == "" {
		draft.Balances = p2papi.Balances{WithdrawableBalance: money.Balance(p.amount - p.toGift), GiftBalance: money.Balance(p.toGift)}
	}
	return draft, nil
}

// start stores one payment.
func (s *Service) start(tx *gorm.DB, origin httpapi.Origin, p payment) (p2papi.WalletTransactionID, error) {
	draft, err := s.drafter(tx).draft(p)
	if err != nil {
		return draft.ID, err
	}
	return draft.ID, add(tx, origin, draft)
}

// add stores drafts that stand or fall together.
func add(tx *gorm.DB, origin httpapi.Origin, drafts ...queue.Draft) error {
	refusals, err := queue.Add(tx, origin, drafts...)
	for i := range drafts {
		if refusals[i] != nil {
			return refusals[i]
		}
	}
	return err
}

// addEach stores a batch whose items stand or fall on their own.
func addEach[Request any](tx *gorm.DB, origin httpapi.Origin, requests []Request, draft func(Request) (queue.Draft, error)) ([]p2papi.Result, error) {
	results := make([]p2papi.Result, len(requests))
	var drafts []queue.Draft
	var positions []int
	for i, request := range requests {
		next, err := draft(request)
		if results[i].Refusal = problem.Refusal(err); results[i].Refusal != nil {
			continue
		}
		if err != nil {
			return nil, err
		}
		results[i].ID, drafts, positions = next.ID, append(drafts, next), append(positions, i)
	}
	refusals, err := queue.Add(tx, origin, drafts...)
	for i, refusal := range refusals {
		results[positions[i]] = p2papi.Result{Refusal: refusal}
	}
	return results, err
}

// Single unwraps the result of a batch of one.
func Single(results []p2papi.Result, err error) (p2papi.WalletTransactionID, error) {
	switch {
	case err != nil:
		return p2papi.WalletTransactionID{}, err
	case results[0].Refusal != nil:
		return p2papi.WalletTransactionID{}, results[0].Refusal
	}
	return results[0].ID, nil
}

// once is the id of a payment that may be made only once for these names.
func once(kind p2papi.Kind, names ...string) p2papi.WalletTransactionID {
	return id.Derive[p2papi.WalletTransactionID](fmt.Sprintf("%s %q", kind, names))
}

// Occasion evens out the spaces in a typed period or case, so that a stray one cannot make it payable again.
func Occasion(typed string) string { return strings.Join(strings.Fields(typed), " ") }

// only adapts a consequence that leads to no further payment.
func only(confirm func(*gorm.DB, queue.Item) error) func(*gorm.DB, queue.Item) ([]queue.Draft, error) {
	return func(tx *gorm.DB, item queue.Item) ([]queue.Draft, error) { return nil, confirm(tx, item) }
}

// changed fails if a write found its record in another state than the one expected.
func changed(write *gorm.DB) error {
	if write.Error == nil && write.RowsAffected != 1 {
		return errors.New("its record is not in the state expected")
	}
	return write.Error
}

func illegal[Status ~string](thing string, status Status) error {
	return problem.New(http.StatusConflict, p2papi.CodeIllegalTransition, "This cannot be done to %s that is %s.", thing, status)
}

func refuse(code problem.Code, format string, args ...any) error {
	return problem.New(http.StatusUnprocessableEntity, code, format, args...)
}

func needKey(origin httpapi.Origin) error {
	if origin.Key == "" {
		return problem.Invalid("X-Idempotency-Key", "is required, so that a retry cannot pay twice")
	}
	return nil
}
