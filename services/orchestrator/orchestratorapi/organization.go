package orchestratorapi

import (
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// Organization is a company with agents and a corporate wallet.
type Organization struct {
	ID        OrganizationID     `json:"id"`
	Name      string             `json:"name"`
	WalletID  ledgerapi.WalletID `json:"walletId"`
	CreatedBy Subject            `json:"createdBy"`
	CreatedAt time.Time          `json:"createdAt"`
}

// OrganizationRequest registers an organization.
type OrganizationRequest struct {
	Name       string           `json:"name" minLength:"1" maxLength:"200"`
	Currencies []money.Currency `json:"currencies" minItems:"1" maxItems:"2" uniqueItems:"true"`
}

// Agent is one of an organization's agents, with their float and commissions.
type Agent struct {
	User
	Accounts []ledgerapi.Account `json:"accounts"`
}

// FloatRequest moves float between an organization and one of its agents.
type FloatRequest struct {
	AgentID  UserID         `json:"agentId"`
	Currency money.Currency `json:"currency"`
	Amount   money.Amount   `json:"amount"`
	PIN      PIN            `json:"pin" doc:"The master agent's"`
}

// The types of the transactions that move float.
const (
	TypeFloatFunding ledgerapi.TransactionType = "FLOAT_FUNDING"
	TypeFloatRecall  ledgerapi.TransactionType = "FLOAT_RECALL"
)
