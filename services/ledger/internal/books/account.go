package books

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Account is an account's row.
type Account = ledgerapi.Account

// Owner identifies a wallet.
type Owner struct {
	Type ledgerapi.OwnerType
	ID   string
}

// Wallet is a wallet's row, and the ids of its accounts.
type Wallet struct {
	ID        ledgerapi.WalletID
	CreatedAt time.Time
	Accounts  []ledgerapi.AccountID
}

// AccountEvent is something that happened to an account or a hold.
type AccountEvent struct {
	Seq     int64
	Type    ledgerapi.EventType
	Subject [16]byte
	Actor   httpapi.Actor
	Reason  string
}

func (b *Books) record(eventType ledgerapi.EventType, subject [16]byte, by Requester, reason string) {
	b.AccountEvents = append(b.AccountEvents, AccountEvent{b.nextSeq(), eventType, subject, by.Actor, reason})
}

// expect refuses an account that a request should not have named.
func (b *Books) expect(field string, accountID ledgerapi.AccountID, currency money.Currency) *problem.Problem {
	account := b.Accounts.get(accountID)
	switch {
	case account == nil:
		return problem.Invalid(field, "there is no account %s", accountID)
	case account.Currency != currency:
		return problem.Invalid(field, "the account is in %s, but currency is %s", account.Currency, currency)
	case currency.Backed() && account.Type.SystemOnly():
		return problem.Invalid(field, "a %s account has no wallet at the provider", account.Type)
	}
	return nil
}

// OpenWallet makes sure that an owner has a wallet with some accounts.
type OpenWallet struct {
	plain
	ledgerapi.WalletRequest
}

// Check implements Command.
func (c OpenWallet) Check() *problem.Problem {
	for i, spec := range c.Accounts {
		if spec.Type.SystemOnly() && c.OwnerType != ledgerapi.OwnerSystem {
			return problem.Invalid(fmt.Sprintf("accounts[%d].type", i), "only a system wallet has a %s account", spec.Type)
		}
	}
	return nil
}

// Want implements Command.
func (c OpenWallet) Want(b *Books) {
	if wallet := b.Wallets.Want(Owner{c.OwnerType, c.OwnerID}); wallet != nil {
		for _, account := range wallet.Accounts {
			b.Accounts.Want(account)
		}
	}
}

// Apply implements Command.
func (c OpenWallet) Apply(b *Books, by Requester) (int, any, *problem.Problem) {
	wallet := b.Wallets.edit(b, Owner{c.OwnerType, c.OwnerID})
	if wallet.ID.IsZero() {
		wallet.ID, wallet.CreatedAt = id.New[ledgerapi.WalletID](), b.Head.Now
	}
	reply := ledgerapi.Wallet{ID: wallet.ID, OwnerType: c.OwnerType, OwnerID: c.OwnerID, CreatedAt: wallet.CreatedAt}
	for _, account := range wallet.Accounts {
		reply.Accounts = append(reply.Accounts, *b.Accounts.get(account))
	}
	for _, spec := range c.Accounts {
		if _, exists := reply.Account(spec.Type, spec.Currency); exists {
			continue
		}
		account := Account{ID: id.New[ledgerapi.AccountID](), WalletID: wallet.ID, Type: spec.Type, Currency: spec.Currency, Status: ledgerapi.AccountActive}
		*b.Accounts.edit(b, account.ID) = account
		b.record(ledgerapi.EventAccountOpened, account.ID, by, "")
		wallet.Accounts = append(slices.Clip(wallet.Accounts), account.ID)
		reply.Accounts = append(reply.Accounts, account)
	}
	return http.StatusOK, reply, nil
}

// SetStatus blocks, unblocks or closes an account.
type SetStatus struct {
	plain
	Account ledgerapi.AccountID
	ledgerapi.StatusRequest
}

var statusEvents = map[ledgerapi.AccountStatus]ledgerapi.EventType{
	ledgerapi.AccountActive:  ledgerapi.EventAccountUnblocked,
	ledgerapi.AccountBlocked: ledgerapi.EventAccountBlocked,
	ledgerapi.AccountClosed:  ledgerapi.EventAccountClosed,
}

// Want implements Command.
func (c SetStatus) Want(b *Books) { b.Accounts.Want(c.Account) }

// Apply implements Command.
func (c SetStatus) Apply(b *Books, by Requester) (int, any, *problem.Problem) {
	account := b.Accounts.get(c.Account)
	closing := c.Status == ledgerapi.AccountClosed
	switch {
	case account == nil:
		return 0, nil, problem.Missing("account")
	case account.Status == c.Status:
		return http.StatusOK, account, nil
	case account.Status == ledgerapi.AccountClosed:
		return 0, nil, conflict(ledgerapi.CodeIllegalTransition, "The account is closed for good.")
	case account.WalletID == ledgerapi.PlatformWallet:
		return 0, nil, conflict(ledgerapi.CodeIllegalTransition, "The platform's own accounts stay active, as every payment may need them.")
	case closing && (account.Balance != 0 || account.Frozen != 0 || account.Incoming != 0):
		return 0, nil, refuse(ledgerapi.CodeAccountNotEmpty, "The account has money or an open hold. Empty it and end its holds first.")
	}
	b.Accounts.edit(b, c.Account).Status = c.Status
	b.record(statusEvents[c.Status], c.Account, by, c.Reason)
	return http.StatusOK, account, nil
}
