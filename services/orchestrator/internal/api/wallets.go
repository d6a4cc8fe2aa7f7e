package api

import (
	"context"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/route"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/wallets"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

type history = httpapi.Page[orchestratorapi.HistoryLine]

// CurrencyQuery is the input of a route about one currency.
type CurrencyQuery struct {
	Currency money.Currency `query:"currency" required:"true"`
}

// Wallets adds the reading of a user's balances, history and limits, by themselves or by an operator.
func Wallets(r *route.Router, viewer *wallets.Viewer) {
	route.Read(r, route.Op{ID: "read-my-balances", Path: "/v1/me/balances", Roles: auth.Users, Summary: "Read one's balances"},
		func(ctx context.Context, call auth.Call, _ *route.None) (orchestratorapi.Balances, error) {
			user, err := viewer.Users.Caller(ctx, call)
			if err != nil {
				return orchestratorapi.Balances{}, err
			}
			return viewer.Balances(ctx, user.WalletID)
		})
	route.Read(r, route.Op{ID: "list-my-history", Path: "/v1/me/history", Roles: auth.Users, Summary: "List the changes to one of one's accounts"},
		func(ctx context.Context, call auth.Call, in *orchestratorapi.HistoryQuery) (history, error) {
			user, err := viewer.Users.Caller(ctx, call)
			if err != nil {
				return history{}, err
			}
			return viewer.History(ctx, user.WalletID, *in)
		})
	route.Read(r, route.Op{ID: "read-my-limits", Path: "/v1/me/limits", Roles: auth.Users, Summary: "Read one's limits, and how much of each is used"},
		func(ctx context.Context, call auth.Call, in *CurrencyQuery) (orchestratorapi.Allowances, error) {
			user, err := viewer.Users.Caller(ctx, call)
			if err != nil {
				return orchestratorapi.Allowances{}, err
			}
			return viewer.Limits(ctx, user, in.Currency)
		})
	route.Read(r, route.Op{ID: "read-user-balances", Path: "/v1/users/{userId}/balances", Roles: auth.Operators, Summary: "Read a user's balances"},
		func(ctx context.Context, _ auth.Call, in *UserPath) (orchestratorapi.Balances, error) {
			user, err := viewer.Users.ByID(ctx, in.UserID)
			if err != nil {
				return orchestratorapi.Balances{}, err
			}
			return viewer.Balances(ctx, user.WalletID)
		})
	route.Read(r, route.Op{ID: "list-user-history", Path: "/v1/users/{userId}/history", Roles: auth.Operators, Summary: "List the changes to one of a user's accounts"},
		func(ctx context.Context, _ auth.Call, in *struct {
			UserPath
			orchestratorapi.HistoryQuery
		},
		) (history, error) {
			user, err := viewer.Users.ByID(ctx, in.UserID)
			if err != nil {
				return history{}, err
			}
			return viewer.History(ctx, user.WalletID, in.HistoryQuery)
		})
}
