// Package holders tells the back office whose accounts it is dealing with.
package holders

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/deal"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/postgres"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

// Account is a ledger account and its holder.
type Account struct {
	ledgerapi.Account
	Name string
	// User is zero for an organization's account, or the platform's.
	User orchestratorapi.User
}

// Party is the account as one side of a movement.
func (a Account) Party() orchestratorapi.Party {
	return orchestratorapi.Party{AccountID: a.ID, Name: a.Name}
}

// Person is the account as the rules see it.
func (a Account) Person() users.Party { return users.Party{User: a.User, Account: a.ID} }

// Cap is the limit on what the account may hold, if it is a person's.
func (a Account) Cap(book *rules.Rules) []ledgerapi.Limit {
	if a.User.ID.IsZero() {
		return nil
	}
	return []ledgerapi.Limit{deal.Holding(book, a.Person(), a.Currency)}
}

// Format writes an amount in the account's currency.
func (a Account) Format(amount money.Amount) string { return a.Currency.Format(money.Balance(amount)) }

// Finder reads accounts with their holders.
type Finder struct {
	DB     *postgres.DB
	Ledger *ledgerapi.Client
}

// Account reads the account that a request's field names.
func (f *Finder) Account(ctx context.Context, field string, id ledgerapi.AccountID) (Account, error) {
	accounts, err := f.Accounts(ctx, id)
	account, found := accounts[id]
	if err == nil && !found {
		err = problem.Invalid(field, "there is no such account")
	}
	return account, err
}

// Accounts reads those of the accounts that exist.
func (f *Finder) Accounts(ctx context.Context, ids ...ledgerapi.AccountID) (map[ledgerapi.AccountID]Account, error) {
	booked, err := f.Ledger.AccountsByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	var owners []struct {
		orchestratorapi.User
		AccountID    ledgerapi.AccountID
		Organization string
	}
	if err := f.DB.Gorm(ctx).Raw(`
		SELECT u.*, a.id AS account_id, o.name AS organization FROM orchestrator.accounts a
		LEFT JOIN (SELECT `+postgres.Columns[orchestratorapi.User]()+` FROM orchestrator.users) u USING (wallet_id)
		LEFT JOIN orchestrator.organizations o ON o.wallet_id = a.wallet_id
		WHERE a.id = ANY (?)`, postgres.IDs(ids)).Scan(&owners).Error; err != nil {
		return nil, err
	}
	accounts := make(map[ledgerapi.AccountID]Account, len(booked))
	for id, account := range booked {
		accounts[id] = Account{Account: account, Name: fmt.Sprintf("Platform (%s)", account.Type)}
	}
	for _, owner := range owners {
		account := booked[owner.AccountID]
		name := strings.TrimSpace(strings.Join([]string{owner.Organization, owner.FirstName, owner.LastName, owner.Phone}, " "))
		accounts[account.ID] = Account{Account: account, Name: fmt.Sprintf("%s (%s)", name, account.Type), User: owner.User}
	}
	return accounts, nil
}

// ByPhone finds people by their canonical numbers, each with their main account in a currency if they have one.
func (f *Finder) ByPhone(ctx context.Context, currency money.Currency, phones ...string) (map[string]users.Party, error) {
	// The lateral join keeps to the indexes, whatever the tables held when the statement was prepared.
	rows, _ := f.DB.Pool.Query(ctx, `
		SELECT u.phone, u.id, u.role, u.country, u.tier, u.first_name, u.last_name,
			(SELECT a.id FROM orchestrator.accounts a WHERE a.wallet_id = u.wallet_id AND a.currency = $2 AND a.type = 'main')
		FROM unnest($1::text[]) wanted (phone), LATERAL (SELECT * FROM orchestrator.users WHERE phone = wanted.phone LIMIT 1) u`,
		phones, string(currency))
	people := make(map[string]users.Party, len(phones))
	var p users.Party
	_, err := pgx.ForEachRow(rows, []any{&p.Phone, &p.ID, &p.Role, &p.Country, &p.Tier, &p.FirstName, &p.LastName, &p.Account}, func() error {
		people[p.Phone] = p
		return nil
	})
	return people, err
}

// Transaction finds a transaction by its reference or its id.
func (f *Finder) Transaction(ctx context.Context, name string) (ledgerapi.Transaction, error) {
	name = strings.TrimSpace(name)
	if id, err := uuid.Parse(name); err == nil && id != uuid.Nil {
		return f.Ledger.Transaction(ctx, ledgerapi.TransactionID(id))
	}
	transaction, err := f.Ledger.TransactionByReference(ctx, strings.ToUpper(name))
	if problem.Is(err, problem.InvalidRequest) {
		err = problem.Missing("transaction")
	}
	return transaction, err
}
