package wallets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"time"

	"gorm.io/gorm/clause"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/lemonway"
	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/store"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

const (
	actor httpapi.Actor = "lemonway-sync"
	// syncOverlap is how much history is read again, for lines that show late or change.
	syncOverlap = 5 * 24 * time.Hour
	// pendingPatience stops an abandoned card payment from being looked for for ever.
	pendingPatience = 60 * 24 * time.Hour
	syncRetry       = time.Minute
	syncBatch       = 20
)

// SyncDue syncs the wallets whose turn has come, so that a lost webhook only delays a booking.
func (d *Directory) SyncDue(ctx context.Context) (more bool, err error) {
	var due []p2papi.LemonwayID
	err = d.DB.Gorm(ctx).Raw(`
		UPDATE p2p.wallets SET sync_due_at = now() + ?::interval WHERE lemonway_id = ANY (ARRAY(
			SELECT lemonway_id FROM p2p.wallets WHERE status <> 'deleted' AND sync_due_at <= now()
			ORDER BY sync_due_at LIMIT ? FOR NO KEY UPDATE SKIP LOCKED))
		RETURNING lemonway_id`, min(syncRetry, d.SyncEvery), syncBatch).Scan(&due).Error
	for _, wallet := range due {
		if _, failure := d.Sync(ctx, wallet); failure != nil {
			err = errors.Join(err, fmt.Errorf("wallet %s: %w", wallet, failure))
		}
	}
	return len(due) == syncBatch, err
}

// Sync books the money that has entered or left a wallet from outside. The ledger books each external id once.
func (d *Directory) Sync(ctx context.Context, wallet p2papi.LemonwayID) (reply p2papi.SyncReply, err error) {
	db, started := d.DB.Gorm(ctx), time.Now()
	row, err := store.One[record](db.Table(store.Wallets).Where("lemonway_id = ?", wallet), "linked wallet")
	if err != nil {
		return reply, err
	}
	reply.Wallet = row.Wallet
	movements, err := d.movements(ctx, wallet, row.SyncFrom)
	if err != nil {
		return reply, providerProblem(ctx, err)
	}
	if row.OpeningBalance != 0 {
		movements = slices.Insert(movements, 0, movement{name: fmt.Sprintf("lemonway:%s:opening", wallet), change: row.OpeningBalance})
	}
	var names []string
	for _, movement := range movements {
		names = append(names, movement.name, movement.undoes)
	}
	booked, err := store.Set[string](db, `SELECT external_id FROM p2p.bookings WHERE external_id = ANY ($1)`, names)
	if err != nil {
		return reply, err
	}

	readAgainFrom := started.Add(-syncOverlap)
	for _, movement := range movements {
		if movement.pending && movement.date.Before(readAgainFrom) && started.Sub(movement.date) < pendingPatience {
			readAgainFrom = movement.date
		}
		if movement.change == 0 || booked[movement.name] || movement.undoes != "" && !booked[movement.undoes] {
			continue
		}
		booking, err := d.book(ctx, row.Wallet, movement)
		if err != nil {
			return reply, err
		}
		reply.Booked = append(reply.Booked, booking)
	}
	return reply, db.Exec(`UPDATE p2p.wallets SET sync_from = greatest(sync_from, ?), sync_due_at = now() + ?::interval WHERE lemonway_id = ?`,
		readAgainFrom, d.SyncEvery, wallet).Error
}

func (d *Directory) book(ctx context.Context, wallet p2papi.Wallet, movement movement) (p2papi.Booking, error) {
	booking := p2papi.Booking{ExternalID: movement.name, Type: ledgerapi.TypeMoneyIn, Amount: money.Amount(movement.change)}
	if movement.change < 0 {
		booking.Type, booking.Amount = cmp.Or(movement.debit, ledgerapi.TypeMoneyOut), -booking.Amount
	}
	receipt, err := d.Ledger.Book(ctx, httpapi.Origin{Actor: actor}, ledgerapi.BookingRequest{
		Type: booking.Type, ExternalID: booking.ExternalID, Currency: money.EUR, Amount: booking.Amount,
		AccountIDs: []ledgerapi.AccountID{wallet.MainAccountID, wallet.GiftAccountID}, ReceivableAccountID: wallet.ReceivableAccountID,
	})
	if err != nil {
		return booking, err
	}
	booking.TransactionID = receipt.ID
	return booking, d.DB.Gorm(ctx).Table(store.Bookings).Clauses(clause.OnConflict{DoNothing: true}).Create(&booking).Error
}

// openingBalance is the part of a wallet's balance that its movements from a moment on do not explain.
func (d *Directory) openingBalance(ctx context.Context, wallet p2papi.LemonwayID, from time.Time) (money.Balance, error) {
	before, err := d.Provider.Account(ctx, wallet)
	if err != nil {
		return 0, err
	}
	if before.ID != wallet {
		return 0, problem.Invalid("lemonwayId", "must be spelled as Lemonway does: %s", httpapi.Clean(string(before.ID), 100))
	}
	movements, err := d.movements(ctx, wallet, from)
	if err != nil {
		return 0, err
	}
	after, err := d.Provider.Account(ctx, wallet)
	if err == nil && after.Balance != before.Balance {
		err = problem.New(http.StatusServiceUnavailable, problem.Unavailable, "The wallet's balance changed while it was being linked. Try again.")
	}
	for _, movement := range movements {
		if movement.undoes == "" {
			before.Balance -= movement.change
		}
	}
	return before.Balance, err
}

// movement is money crossing Lemonway's edge.
type movement struct {
	name    string
	change  money.Balance
	debit   ledgerapi.TransactionType
	undoes  string // it counts only if this movement was booked
	pending bool
	date    time.Time
}

// In a history, money-ins and money-outs have a scale of status of their own.
const (
	historyDone, historyPending, historyUnvalidated = 0, 4, 16
	historyError, historyPSPError, historyCanceled  = 3, 6, 7
	methodWireOut                                   = 3
)

func (d *Directory) movements(ctx context.Context, wallet p2papi.LemonwayID, from time.Time) ([]movement, error) {
	found := map[int64]movement{}
	err := d.Provider.History(ctx, wallet, from, func(items []lemonway.HistoryItem) error {
		for _, item := range items {
			if line := cmp.Or(item.In, item.Out); line != nil {
				found[line.ID] = movementOf(wallet, *line, item.In != nil)
			}
		}
		return nil
	})
	var movements []movement
	for _, id := range slices.Sorted(maps.Keys(found)) {
		movements = append(movements, found[id])
	}
	return movements, err
}

func movementOf(wallet p2papi.LemonwayID, line lemonway.Transaction, in bool) movement {
	m := movement{
		name: fmt.Sprintf("lemonway:%s:%d", wallet, line.ID), change: -money.Balance(line.DebitAmount),
		debit: ledgerapi.TypeChargeback, date: time.Unix(line.Date, 0),
	}
	withdrawal := !in && line.Method == methodWireOut
	if in {
		m.change = money.Balance(line.CreditAmount)
	} else if withdrawal {
		m.debit = ledgerapi.TypeMoneyOut
	}
	switch line.Status {
	case historyDone:
	case historyError, historyPSPError, historyCanceled:
		m.undoes, m.name, m.change = m.name, m.name+":undone", -m.change
	case historyPending, historyUnvalidated:
		// A withdrawal leaves the wallet as soon as it is asked for.
		if m.pending = true; !withdrawal {
			m.change = 0
		}
	default:
		m.pending, m.change = true, 0
	}
	return m
}

// providerProblem tells a caller of a call to Lemonway that failed.
func providerProblem(ctx context.Context, err error) error {
	failure, ok := errors.AsType[*lemonway.Failure](err)
	switch {
	case !ok:
		return err
	case failure.Outcome == lemonway.Refused:
		return problem.New(http.StatusUnprocessableEntity, p2papi.CodeProviderRefused, "Lemonway refused (%s): %s", failure.Cause, failure.Text)
	}
	slog.WarnContext(ctx, "a call to Lemonway failed", "outcome", failure.Outcome, "error", failure.Text)
	return problem.New(http.StatusServiceUnavailable, problem.Unavailable, "Lemonway did not answer. Retry with the same key.")
}
