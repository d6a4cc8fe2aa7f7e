package directkit

import (
	"github.com/gin-gonic/gin"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/books"
)

type accountDetails struct {
	ID          string               `json:"id"`
	InternalID  int64                `json:"internalId"`
	ClientTitle string               `json:"clientTitle,omitempty"`
	FirstName   string               `json:"firstname"`
	LastName    string               `json:"lastname"`
	Email       string               `json:"email"`
	Balance     control.Cents        `json:"balance"`
	Status      control.WalletStatus `json:"status"`
	IsBlocked   bool                 `json:"isblocked"`
	AccountType int                  `json:"accountType"`
	books.Profile
}

func presentAccount(a books.Account) accountDetails {
	details := accountDetails{
		ID: a.ID, InternalID: a.InternalID, ClientTitle: a.Title, FirstName: a.FirstName, LastName: a.LastName,
		Email: a.Email, Balance: a.Balance, Status: a.Status, IsBlocked: a.Blocked, Profile: a.Profile,
	}
	if a.Legal {
		details.AccountType = 1
	}
	return details
}

func readAccount(c *call) (work, error) {
	return func() (any, error) {
		account, err := c.world.Books.Account(c.entry.Wallet, "")
		return gin.H{"account": presentAccount(account)}, err
	}, nil
}

func retrieveAccounts(c *call) (work, error) {
	var in struct {
		Accounts []struct {
			AccountID string `json:"accountid"`
			Email     string `json:"email"`
		} `json:"accounts" validate:"required"`
	}
	return func() (any, error) {
		found := make([]accountDetails, len(in.Accounts))
		for i, wanted := range in.Accounts {
			account, err := c.world.Books.Account(wanted.AccountID, wanted.Email)
			if err != nil {
				return nil, err
			}
			found[i] = presentAccount(account)
		}
		return gin.H{"accounts": found}, nil
	}, c.readBody(&in)
}

func blockAccount(c *call) (work, error) {
	var in struct {
		IsBlocked *bool  `json:"isBlocked" validate:"required"`
		Comment   string `json:"comment" validate:"max=256"`
	}
	return func() (any, error) {
		change := control.WalletChange{Blocked: in.IsBlocked}
		account, err := c.world.Books.ForceChange(c.entry.Wallet, change)
		if err != nil {
			return nil, err
		}
		c.api.Webhooks.WalletChanged(c.world, account, change)
		return gin.H{"account": gin.H{"id": account.ID, "isBlocked": account.Blocked}}, nil
	}, c.readBody(&in)
}

func changeStatus(c *call) (work, error) {
	var in struct {
		Status *control.WalletStatus `json:"status" validate:"required,min=0,max=16,ne=4"`
	}
	return func() (any, error) {
		account, err := c.world.Books.RequestStatus(c.entry.Wallet, *in.Status)
		if err != nil {
			return nil, err
		}
		c.api.Webhooks.WalletChanged(c.world, account, control.WalletChange{Status: in.Status})
		return gin.H{"account": gin.H{"id": account.ID, "status": account.Status}}, nil
	}, c.readBody(&in)
}
