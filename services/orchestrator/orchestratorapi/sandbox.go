package orchestratorapi

import (
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

// Sandbox says what a sandbox can make.
type Sandbox struct {
	Currencies []money.Currency `json:"currencies" doc:"Those in which it can make users and money"`
}

// MaxSandboxUsers is how many users one request makes.
const MaxSandboxUsers = 10_000

// SandboxUsersRequest makes test users who are alike.
type SandboxUsersRequest struct {
	Count          int            `json:"count" minimum:"1" maximum:"10000"`
	Currency       money.Currency `json:"currency"`
	Balance        money.Amount   `json:"balance,omitzero" minimum:"0" doc:"Test money for each"`
	PIN            PIN            `json:"pin"`
	Role           Role           `json:"role,omitempty" enum:"client,agent,master_agent" doc:"client if absent"`
	Tier           rules.Tier     `json:"tier,omitempty" enum:"basic,standard,premium,sandbox" doc:"sandbox, whose limits are high, if absent"`
	OrganizationID OrganizationID `json:"organizationId,omitzero"`
}

// SandboxUsers is a batch of test users.
type SandboxUsers struct {
	Users          []SandboxUser `json:"users"`
	Caps           SandboxCaps   `json:"caps" doc:"Those of their tier"`
	TokensExpireAt time.Time     `json:"tokensExpireAt"`
}

// SandboxCaps is what a client may send in a day and in a month, and hold.
type SandboxCaps struct {
	Daily   money.Amount `json:"daily"`
	Monthly money.Amount `json:"monthly"`
	Balance money.Amount `json:"balance"`
}

// SandboxUser is a test user, ready to pay.
type SandboxUser struct {
	ID                  UserID              `json:"id"`
	Subject             Subject             `json:"subject"`
	Phone               string              `json:"phone"`
	Token               string              `json:"token"`
	WalletID            ledgerapi.WalletID  `json:"walletId"`
	AccountID           ledgerapi.AccountID `json:"accountId" doc:"The main account"`
	CommissionAccountID ledgerapi.AccountID `json:"commissionAccountId,omitzero"`
	GiftAccountID       ledgerapi.AccountID `json:"giftAccountId,omitzero"`
	LemonwayWalletID    string              `json:"lemonwayWalletId,omitempty"`
}

// SandboxOrganizationRequest makes a test organization.
type SandboxOrganizationRequest struct {
	Currency money.Currency `json:"currency"`
	Balance  money.Amount   `json:"balance,omitzero" minimum:"0"`
}

// SandboxOrganization is a test organization.
type SandboxOrganization struct {
	Organization
	AccountID           ledgerapi.AccountID `json:"accountId" doc:"The main account"`
	CommissionAccountID ledgerapi.AccountID `json:"commissionAccountId"`
}

// SandboxFundsRequest gives a user more test money.
type SandboxFundsRequest struct {
	UserID   UserID         `json:"userId"`
	Currency money.Currency `json:"currency"`
	Amount   money.Amount   `json:"amount"`
}

// SandboxIntentRequest creates an intent for a user, with a lifetime of one's choice. Its key belongs to that user.
type SandboxIntentRequest struct {
	InitiatorID UserID `json:"initiatorId"`
	IntentRequest
	LifetimeSeconds int `json:"lifetimeSeconds" minimum:"1" maximum:"86400"`
}
