package controlapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/worlds"
)

type walletInput struct {
	InWorld
	ID string `path:"id"`
}

type walletChangeInput struct {
	InWorld
	ID   string `path:"id"`
	Body control.WalletChange
}

func (a *API) mountWallets() {
	command(a, operation("seed", http.MethodPost, "/seed", "Create the wallets that do not exist yet"),
		func(world *worlds.World, in withBody[control.Seed]) error {
			if err := checkDistinct(in.Body.Wallets); err != nil {
				return huma.Error422UnprocessableEntity(err.Error())
			}
			return world.Books.Seed(in.Body)
		})
	query(a, operation("readWallet", http.MethodGet, "/wallets/{id}", "Read a wallet"),
		func(world *worlds.World, in walletInput) (control.Wallet, error) {
			account, err := world.Books.Account(in.ID, "")
			return account.Wallet, err
		})
	command(a, operation("changeWallet", http.MethodPatch, "/wallets/{id}", "Set a wallet's status or block"),
		func(world *worlds.World, in walletChangeInput) error {
			account, err := world.Books.ForceChange(in.ID, in.Body)
			if err == nil {
				a.Webhooks.WalletChanged(world, account, in.Body)
			}
			return err
		})
	query(a, operation("readBooks", http.MethodGet, "/books", "Read every balance, and the totals"),
		func(world *worlds.World, _ InWorld) (control.Books, error) { return world.Books.Summary(), nil })
}

// ParseSeed decodes a JSON seed under the rules that POST /_sim/seed applies.
func ParseSeed(document []byte) (control.Seed, error) {
	var seed control.Seed
	var untyped any
	if err := json.Unmarshal(document, &untyped); err != nil || untyped == nil {
		return seed, err
	}
	if faults := huma.NewModelValidator().Validate(reflect.TypeFor[control.Seed](), untyped); faults != nil {
		return seed, errors.Join(faults...)
	}
	if err := json.Unmarshal(document, &seed); err != nil {
		return seed, err
	}
	return seed, checkDistinct(seed.Wallets)
}

func checkDistinct(wallets []control.Wallet) error {
	seen := make(map[string]bool, len(wallets))
	for i, wallet := range wallets {
		if seen[wallet.ID] {
			return fmt.Errorf("wallets[%d].id: %q is listed twice", i, wallet.ID)
		}
		seen[wallet.ID] = true
	}
	return nil
}
