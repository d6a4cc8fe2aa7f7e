package reader

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/ledger/internal/chain"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/postgres"
)

// Wallet reads a wallet and its accounts.
func (r Reader) Wallet(ctx context.Context, id ledgerapi.WalletID) (ledgerapi.Wallet, error) {
	return r.wallet(ctx, r.from(ctx, "wallets").Where("id = ?", id))
}

// WalletOf reads an owner's wallet and its accounts.
func (r Reader) WalletOf(ctx context.Context, ownerType ledgerapi.OwnerType, ownerID string) (ledgerapi.Wallet, error) {
	return r.wallet(ctx, r.from(ctx, "wallets").Where("owner_type = ? AND owner_id = ?", ownerType, ownerID))
}

func (r Reader) wallet(ctx context.Context, query *gorm.DB) (ledgerapi.Wallet, error) {
	wallet, err := one[ledgerapi.Wallet]("wallet")(all[ledgerapi.Wallet](query))
	if err == nil {
		wallet.Accounts, err = all[ledgerapi.Account](r.from(ctx, "accounts").Where("wallet_id = ?", wallet.ID).Order("currency, account_type"))
	}
	return wallet, err
}

// Account reads an account.
func (r Reader) Account(ctx context.Context, id ledgerapi.AccountID) (ledgerapi.Account, error) {
	return one[ledgerapi.Account]("account")(all[ledgerapi.Account](r.from(ctx, "accounts").Where("id = ?", id)))
}

// Accounts lists accounts, narrowed to some ids and to a currency if they are given.
func (r Reader) Accounts(ctx context.Context, ids []ledgerapi.AccountID, currency money.Currency, page httpapi.PageQuery) (httpapi.Page[ledgerapi.Account], error) {
	query, err := paged(r.from(ctx, "accounts"), "id", false, page, new(ledgerapi.AccountID))
	if err != nil {
		return httpapi.Page[ledgerapi.Account]{}, err
	}
	if len(ids) > 0 {
		query = query.Where("id = ANY (?)", postgres.IDs(ids))
	}
	if currency != "" {
		query = query.Where("currency = ?", currency)
	}
	accounts, err := all[ledgerapi.Account](query)
	return httpapi.PageOf(accounts, page.Limit, func(a ledgerapi.Account) string { return a.ID.String() }), err
}

// BalanceAt reads the balance that an account had once everything committed up to a moment was in.
func (r Reader) BalanceAt(ctx context.Context, id ledgerapi.AccountID, at time.Time) (ledgerapi.PastBalance, error) {
	account, err := r.Account(ctx, id)
	if err != nil {
		return ledgerapi.PastBalance{}, err
	}
	past := ledgerapi.PastBalance{AccountID: id, Currency: account.Currency, At: at}
	err = r.from(ctx, "ledgers").Select("balance_after").Where("account_id = ? AND id < ?", id, chain.Ceiling(at)).
		Order("id DESC").Limit(1).Scan(&past.Balance).Error
	return past, err
}

// LimitUsage reads an account's counters for the periods that are running.
func (r Reader) LimitUsage(ctx context.Context, id ledgerapi.AccountID) ([]ledgerapi.LimitUsage, error) {
	usage, err := all[ledgerapi.LimitUsage](r.from(ctx, "limit_usage").Where("account_id = ? AND resets_at > now()", id).Order("kind, name"))
	return usage, r.explainEmpty(ctx, id, len(usage), err)
}

// OpenHolds lists the open holds on an account or in its favour.
func (r Reader) OpenHolds(ctx context.Context, id ledgerapi.AccountID, page httpapi.PageQuery) (httpapi.Page[ledgerapi.Hold], error) {
	query, err := paged(r.from(ctx, "holds"), "id", false, page, new(ledgerapi.HoldID))
	if err != nil {
		return httpapi.Page[ledgerapi.Hold]{}, err
	}
	holds, err := all[ledgerapi.Hold](query.Where("status = 'open' AND (legs @> ? OR legs @> ?)",
		`[{"from":"`+id.String()+`"}]`, `[{"to":"`+id.String()+`"}]`))
	return httpapi.PageOf(holds, page.Limit, func(h ledgerapi.Hold) string { return h.ID.String() }), r.explainEmpty(ctx, id, len(holds), err)
}

// explainEmpty tells an account with nothing to list from one that does not exist.
func (r Reader) explainEmpty(ctx context.Context, id ledgerapi.AccountID, found int, err error) error {
	if err == nil && found == 0 {
		_, err = r.Account(ctx, id)
	}
	return err
}

// Hold reads a hold.
func (r Reader) Hold(ctx context.Context, id ledgerapi.HoldID) (ledgerapi.Hold, error) {
	return one[ledgerapi.Hold]("hold")(all[ledgerapi.Hold](r.from(ctx, "holds").Where("id = ?", id)))
}

// TrialBalance totals every account at one instant.
func (r Reader) TrialBalance(ctx context.Context) ([]ledgerapi.TrialBalanceLine, error) {
	return all[ledgerapi.TrialBalanceLine](r.from(ctx, "accounts").
		Select("currency, account_type, count(*) AS accounts, sum(balance)::bigint AS balance, sum(frozen_balance)::bigint AS frozen").
		Group("currency, account_type").Order("currency, account_type"))
}
