package routes

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/ledgerway/ledgerway/services/ledger/internal/reader"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

type byID[ID any] struct {
	ID ID `path:"id"`
}

type byKey struct {
	Key   idempotency.Key `query:"key" required:"true"`
	Actor httpapi.Actor   `query:"actor" doc:"Anyone if absent"`
}

func read(id, path, summary string) huma.Operation {
	return huma.Operation{OperationID: id, Method: http.MethodGet, Path: ledgerapi.Prefix + path, Summary: summary}
}

func getByID[ID, Out any](s *httpapi.Server, op huma.Operation, find func(context.Context, ID) (Out, error)) {
	httpapi.Handle(s, op, func(ctx context.Context, in *byID[ID]) (Out, error) { return find(ctx, in.ID) })
}

func list[Item any](items []Item, err error) (ledgerapi.List[Item], error) {
	return ledgerapi.List[Item]{Items: items}, err
}

// AddReads adds the routes that read the books.
func AddReads(s *httpapi.Server, r reader.Reader) {
	getByID(s, read("getWallet", "/wallets/{id}", "Read a wallet and its balances"), r.Wallet)
	getByID(s, read("getAccount", "/accounts/{id}", "Read an account and its balances"), r.Account)
	getByID(s, read("getTransaction", "/transactions/{id}", "Read a transaction and its entries"), r.Transaction)
	getByID(s, read("getIntent", "/intents/{id}", "Read an intent"), r.Intent)
	getByID(s, read("getHold", "/holds/{id}", "Read a hold"), r.Hold)
	addAccountReads(s, r)
	addSearches(s, r)
	addAuditReads(s, r)
}

func addAccountReads(s *httpapi.Server, r reader.Reader) {
	httpapi.Handle(s, read("listAccounts", "/accounts", "List accounts"), func(ctx context.Context, in *struct {
		IDs      []string       `query:"ids" maxItems:"500" doc:"Only these accounts, separated by commas"`
		Currency money.Currency `query:"currency"`
		httpapi.PageQuery
	}) (page httpapi.Page[ledgerapi.Account], _ error) {
		ids := make([]ledgerapi.AccountID, len(in.IDs))
		for i, text := range in.IDs {
			if err := ids[i].UnmarshalText([]byte(text)); err != nil {
				return page, problem.Invalid(fmt.Sprintf("ids[%d]", i), "%v", err)
			}
		}
		return r.Accounts(ctx, ids, in.Currency, in.PageQuery)
	})
	httpapi.Handle(s, read("getPastBalance", "/accounts/{id}/balance", "Read a balance at a past moment"), func(ctx context.Context, in *struct {
		ID ledgerapi.AccountID `path:"id"`
		At time.Time           `query:"at" required:"true"`
	}) (ledgerapi.PastBalance, error) {
		return r.BalanceAt(ctx, in.ID, in.At)
	})
	httpapi.Handle(s, read("listEntries", "/accounts/{id}/entries", "List an account's entries"), func(ctx context.Context, in *struct {
		ID ledgerapi.AccountID `path:"id"`
		ledgerapi.EntriesQuery
	}) (httpapi.Page[ledgerapi.StatementLine], error) {
		return r.Entries(ctx, in.ID, in.EntriesQuery)
	})
	httpapi.Handle(s, read("listOpenHolds", "/accounts/{id}/holds", "List the open holds on an account or in its favour"), func(ctx context.Context, in *struct {
		ID ledgerapi.AccountID `path:"id"`
		httpapi.PageQuery
	}) (httpapi.Page[ledgerapi.Hold], error) {
		return r.OpenHolds(ctx, in.ID, in.PageQuery)
	})
	getByID(s, read("listLimitUsage", "/accounts/{id}/limits", "Read how much of its limits an account has used"),
		func(ctx context.Context, id ledgerapi.AccountID) (ledgerapi.List[ledgerapi.LimitUsage], error) {
			return list(r.LimitUsage(ctx, id))
		})
}

func addSearches(s *httpapi.Server, r reader.Reader) {
	httpapi.Handle(s, read("findWallet", "/wallets", "Find an owner's wallet"), func(ctx context.Context, in *struct {
		OwnerType ledgerapi.OwnerType `query:"ownerType" required:"true"`
		OwnerID   string              `query:"ownerId" required:"true"`
	}) (ledgerapi.Wallet, error) {
		return r.WalletOf(ctx, in.OwnerType, in.OwnerID)
	})
	httpapi.Handle(s, read("findTransaction", "/transactions", "Find a transaction by reference or by external id"), func(ctx context.Context, in *struct {
		Reference  string `query:"reference"`
		ExternalID string `query:"externalId"`
	}) (ledgerapi.Transaction, error) {
		switch {
		case (in.Reference == "") == (in.ExternalID == ""):
			return ledgerapi.Transaction{}, problem.Invalid("reference", "give either reference or externalId")
		case in.Reference != "":
			return r.TransactionByReference(ctx, in.Reference)
		}
		return r.TransactionByExternalID(ctx, in.ExternalID)
	})
	httpapi.Handle(s, read("findIntents", "/intents", "Find intents by their idempotency key"),
		func(ctx context.Context, in *byKey) (ledgerapi.List[ledgerapi.Intent], error) {
			return list(r.IntentsByKey(ctx, in.Actor, in.Key))
		})
	httpapi.Handle(s, read("findStoredReplies", "/idempotency-keys", "Find what an idempotency key was answered"),
		func(ctx context.Context, in *byKey) (ledgerapi.List[ledgerapi.StoredReply], error) {
			return list(r.StoredReplies(ctx, in.Actor, in.Key))
		})
}

func addAuditReads(s *httpapi.Server, r reader.Reader) {
	getByID(s, read("listIntentEvents", "/intents/{id}/events", "List an intent's transitions"),
		func(ctx context.Context, id ledgerapi.IntentID) (ledgerapi.List[ledgerapi.IntentEvent], error) {
			return list(r.IntentEvents(ctx, id))
		})
	httpapi.Handle(s, read("listEvents", "/events", "Follow the feed of committed events"), func(ctx context.Context, in *struct {
		After int64 `query:"after" minimum:"0" maximum:"9007199254740991" doc:"The last seq already seen"`
		Limit int   `query:"limit" minimum:"1" maximum:"1000" default:"50"`
	}) (ledgerapi.List[ledgerapi.Event], error) {
		return list(r.Events(ctx, in.After, in.Limit))
	})
	httpapi.Handle(s, read("getTrialBalance", "/trial-balance", "Total every account by currency and type"),
		func(ctx context.Context, _ *struct{}) (ledgerapi.List[ledgerapi.TrialBalanceLine], error) {
			return list(r.TrialBalance(ctx))
		})
	httpapi.Handle(s, read("listIntegrityChecks", "/integrity-checks", "List the integrity checks, newest first"),
		func(ctx context.Context, in *httpapi.PageQuery) (httpapi.Page[ledgerapi.IntegrityCheck], error) {
			return r.IntegrityChecks(ctx, *in)
		})
	httpapi.Handle(s, read("getDeployment", "/deployment", "Tell whether the books are a sandbox"),
		func(ctx context.Context, _ *struct{}) (ledgerapi.Deployment, error) { return r.Deployment(ctx) })
}
