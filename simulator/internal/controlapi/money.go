package controlapi

import (
	"net/http"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/worlds"
)

type finaliseInput struct {
	InWorld
	ID   control.TransactionID `path:"id"`
	Body control.Outcome
}

type transactionsInput struct {
	InWorld
	Wallet    string                `query:"wallet"`
	Reference string                `query:"reference"`
	After     control.TransactionID `query:"after"`
}

type ibanInput struct {
	InWorld
	ID int64 `path:"id"`
}

func (a *API) mountMoney() {
	query(a, operation("credit", http.MethodPost, "/moneyins", "Bring money in by wire or card"),
		announced(a, func(world *worlds.World, in withBody[control.MoneyIn]) (control.Transaction, error) {
			return world.Books.Credit(in.Body)
		}))
	query(a, operation("chargeback", http.MethodPost, "/chargebacks", "Take money back, even below zero"),
		announced(a, func(world *worlds.World, in withBody[control.Chargeback]) (control.Transaction, error) {
			return world.Books.Chargeback(in.Body)
		}))
	query(a, operation("finalise", http.MethodPost, "/transactions/{id}/finalise", "End a pending P2P or card payment"),
		announced(a, func(world *worlds.World, in finaliseInput) (control.Transaction, error) {
			return world.Books.Finalise(in.ID, in.Body.Status)
		}))
	query(a, operation("listTransactions", http.MethodGet, "/transactions", "List transactions, with no lag or fault"),
		func(world *worlds.World, in transactionsInput) (control.TransactionPage, error) {
			return world.Books.Transactions(control.TransactionFilter{Wallet: in.Wallet, Reference: in.Reference}, in.After), nil
		})
	command(a, operation("approveIBAN", http.MethodPost, "/ibans/{id}/approve", "Activate an IBAN"),
		func(world *worlds.World, in ibanInput) error { return world.Books.ApproveIBAN(in.ID) })
}

type movement[In any] = func(*worlds.World, In) (control.Transaction, error)

// announced follows a movement with its webhook.
func announced[In any](a *API, move movement[In]) movement[In] {
	return func(world *worlds.World, in In) (control.Transaction, error) {
		tx, err := move(world, in)
		if err == nil {
			a.Webhooks.TransactionEnded(world, tx)
		}
		return tx, err
	}
}
