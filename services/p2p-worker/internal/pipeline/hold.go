package pipeline

import (
	"context"
	"net/http"
	"net/netip"
	"slices"

	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/attempt"
	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/queue"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// HoldNow places the holds of wallet transactions that a request has just stored, and
// declines at once those that the ledger refuses. After an error, the workers finish the job.
func (p *Pipeline) HoldNow(ctx context.Context, ids ...p2papi.WalletTransactionID) error {
	for chunk := range slices.Chunk(ids, queue.MaxBatch) {
		items, err := queue.Load(p.DB.Gorm(ctx), chunk...)
		if err != nil {
			return err
		}
		items = slices.DeleteFunc(items, func(item queue.Item) bool { return item.P2P != nil })
		var refused []queue.Item
		if unheld := slices.DeleteFunc(slices.Clone(items), func(item queue.Item) bool { return item.Step != queue.Hold }); len(unheld) > 0 {
			if refused, err = p.place(ctx, unheld); err != nil {
				return err
			}
		}
		refused = append(refused, slices.DeleteFunc(items, func(item queue.Item) bool { return item.Step == queue.Hold })...)
		if len(refused) > 0 {
			if err := p.isolate(ctx, refused, p.settle); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Pipeline) hold(ctx context.Context, items []queue.Item) error {
	ctx, end := p.follow(ctx, holdWorker, items...)
	defer end()
	refused, err := p.place(ctx, items)
	if len(refused) > 0 {
		p.Wake(queue.Settle)
	}
	return err
}

// place attaches a pending P2P to each item whose funds the ledger holds, and returns the others.
func (p *Pipeline) place(ctx context.Context, items []queue.Item) (refused []queue.Item, err error) {
	results, err := p.askForHolds(ctx, items)
	if err != nil {
		return nil, err
	}
	moves := make([]queue.Move, len(items))
	for i, item := range items {
		if moves[i] = afterHold(item, results[i]); moves[i].Refusal != nil {
			item.Step, item.Refusal = queue.Settle, moves[i].Refusal
			refused = append(refused, item)
		}
	}
	err = p.DB.Gorm(ctx).Transaction(func(tx *gorm.DB) error {
		counted, err := queue.Advance(tx, moves...)
		if err != nil {
			return err
		}
		subjects, lost := map[p2papi.Kind][]p2papi.SubjectID{}, map[p2papi.WalletTransactionID]bool{}
		for _, item := range refused {
			lost[item.ID] = true
		}
		for _, move := range counted {
			delete(lost, move.ID)
			if move.To == queue.Play && p.Kinds[move.Kind].Held != nil {
				subjects[move.Kind] = append(subjects[move.Kind], move.SubjectID)
			}
		}
		// Another's result came first. If that was a hold, it must not be released on the strength of this one.
		refused = slices.DeleteFunc(refused, func(item queue.Item) bool { return lost[item.ID] })
		for kind, held := range subjects {
			if err := p.Kinds[kind].Held(tx, held); err != nil {
				return err
			}
		}
		return nil
	})
	p.Wake(queue.Play)
	return refused, err
}

// askForHolds sends an intent's hold on its own, since the intent's event records where its request came from.
func (p *Pipeline) askForHolds(ctx context.Context, items []queue.Item) ([]ledgerapi.HoldResult, error) {
	results := make([]ledgerapi.HoldResult, len(items))
	var batch ledgerapi.HoldBatchRequest
	var positions []int
	for i, item := range items {
		if item.Terms.Hold.IntentID.IsZero() && len(items) > 1 {
			batch.Place = append(batch.Place, ledgerapi.HoldPlacement{HoldRequest: item.Terms.Hold, Actor: item.CreatedBy})
			positions = append(positions, i)
			continue
		}
		address, _ := netip.ParseAddr(item.ClientIP)
		hold, err := p.Ledger.PlaceHold(ctx, httpapi.Origin{Actor: item.CreatedBy, IP: address, UserAgent: item.Terms.UserAgent}, item.Terms.Hold)
		if results[i] = (ledgerapi.HoldResult{Hold: &hold, Refusal: problem.Refusal(err)}); err != nil && results[i].Refusal == nil {
			return nil, err
		}
	}
	if len(positions) == 0 {
		return results, nil
	}
	reply, err := p.Ledger.HoldBatch(ctx, httpapi.Origin{Actor: holdWorker}, batch)
	for i, result := range reply.Place {
		if result.Refusal != nil && problem.Refusal(result.Refusal) == nil {
			return nil, result.Refusal
		}
		results[positions[i]] = result
	}
	return results, err
}

func afterHold(item queue.Item, result ledgerapi.HoldResult) queue.Move {
	if item.Refusal = RefusalOf(result); item.Refusal != nil {
		return queue.Move{Item: item, To: queue.Settle}
	}
	item.P2P = new(attempt.Pending(item.DebitWalletID, item.CreditWalletID, item.Amount, item.Comment))
	item.P2P.WalletTransactionID = item.ID
	move := queue.Move{Item: item, To: queue.Play}
	// Only the ledger knows how much of a gift-first payment the gift balance covered.
	if from := item.Terms.Hold.From; len(from) > 1 {
		move.Balances = &p2papi.Balances{}
		for _, leg := range result.Hold.Legs {
			if leg.From == from[0] {
				move.Balances.GiftBalance -= money.Balance(leg.Amount)
			} else {
				move.Balances.WithdrawableBalance -= money.Balance(leg.Amount)
			}
		}
	}
	return move
}

// RefusalOf returns why a hold that was asked for is not open, or nil.
func RefusalOf(result ledgerapi.HoldResult) *problem.Problem {
	switch {
	case result.Refusal != nil:
		return result.Refusal
	case result.Hold.Refusal != nil:
		return result.Hold.Refusal
	case result.Hold.Status != ledgerapi.HoldOpen:
		return problem.New(http.StatusConflict, ledgerapi.CodeHoldIDReused, "The ledger has already %s a hold with this id.", result.Hold.Status)
	}
	return nil
}
