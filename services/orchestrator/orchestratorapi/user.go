package orchestratorapi

import (
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

type (
	userKind         struct{}
	organizationKind struct{}
)

// The ids of the orchestrator's records.
type (
	UserID         = id.Of[userKind]
	OrganizationID = id.Of[organizationKind]
)

// Language is the one in which a person is written to.
type Language string

// The languages.
const (
	French  Language = "fr"
	English Language = "en"
)

// Schema describes the type to OpenAPI and to request validation.
func (Language) Schema(huma.Registry) *huma.Schema { return httpapi.Enum(French, English) }

// Country is an ISO 3166-1 alpha-2 code.
type Country string

// Schema describes the type to OpenAPI and to request validation.
func (Country) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Pattern: `^[A-Z]{2}$`, PatternDescription: "a two-letter country code, such as CM"}
}

// PIN is a user's secret.
type PIN string

// Schema describes the type to OpenAPI and to request validation.
func (PIN) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Pattern: `^[0-9]{4,8}$`, PatternDescription: "4 to 8 digits"}
}

// User is a client, an agent or a master agent.
type User struct {
	ID             UserID             `json:"id"`
	Subject        Subject            `json:"subject"`
	Role           Role               `json:"role" enum:"client,agent,master_agent"`
	Phone          string             `json:"phone" doc:"In international form"`
	Country        Country            `json:"country"`
	FirstName      string             `json:"firstName"`
	LastName       string             `json:"lastName"`
	Language       Language           `json:"language"`
	Tier           rules.Tier         `json:"tier" enum:"basic,standard,premium,sandbox"`
	OrganizationID OrganizationID     `json:"organizationId,omitzero"`
	WalletID       ledgerapi.WalletID `json:"walletId"`
	CreatedAt      time.Time          `json:"createdAt"`
}

// Profile is what a person says of themselves when they enrol.
type Profile struct {
	FirstName   string           `json:"firstName" minLength:"1" maxLength:"100"`
	LastName    string           `json:"lastName" minLength:"1" maxLength:"100"`
	Country     Country          `json:"country" doc:"The phone numbers that they type are read in it"`
	Language    Language         `json:"language,omitempty" doc:"fr if absent"`
	Currencies  []money.Currency `json:"currencies" minItems:"1" maxItems:"3" uniqueItems:"true"`
	Email       string           `json:"email,omitempty" format:"email" maxLength:"255" doc:"Needed to create a Lemonway wallet, for EUR"`
	Nationality Country          `json:"nationality,omitempty" doc:"Told to Lemonway; country if absent"`
}

// EnrolRequest is an operator's enrolment of a person whose identity they have checked.
type EnrolRequest struct {
	Subject Subject `json:"subject" minLength:"1" maxLength:"255" doc:"The sub claim of the person's tokens"`
	Phone   string  `json:"phone" minLength:"1" maxLength:"40"`
	Profile
	Role             Role           `json:"role,omitempty" enum:"client,agent,master_agent" doc:"client if absent"`
	Tier             rules.Tier     `json:"tier,omitempty" enum:"basic,standard,premium" doc:"basic if absent"`
	OrganizationID   OrganizationID `json:"organizationId,omitzero" doc:"Required for a master agent, optional for an agent"`
	LemonwayWalletID string         `json:"lemonwayWalletId,omitempty" maxLength:"100" doc:"An existing wallet to link, in place of a new one. Only in the action wallet-link"`
}

// TierRequest moves a client to another tier.
type TierRequest struct {
	Tier   rules.Tier `json:"tier" enum:"basic,standard,premium"`
	Reason string     `json:"reason" minLength:"1" maxLength:"500"`
}

// PINRequest presents a PIN.
type PINRequest struct {
	PIN PIN `json:"pin"`
}

// PINChangeRequest replaces a PIN.
type PINChangeRequest struct {
	PIN    PIN `json:"pin" doc:"The current one"`
	NewPIN PIN `json:"newPin"`
}

// PINResetRequest erases a forgotten or locked PIN, so that its owner can set another.
type PINResetRequest struct {
	Reason string `json:"reason" minLength:"1" maxLength:"500"`
}

// UserEventName is what happened to a user.
type UserEventName string

// The events in a user's record.
const (
	UserEnrolled    UserEventName = "enrolled"
	UserTierChanged UserEventName = "tier_changed"
	UserPINSet      UserEventName = "pin_set"
	UserPINChanged  UserEventName = "pin_changed"
	UserPINReset    UserEventName = "pin_reset"
)

// UserEvent records who changed a user, and why.
type UserEvent struct {
	ID        int64         `json:"id"`
	UserID    UserID        `json:"userId"`
	Event     UserEventName `json:"event"`
	Actor     Subject       `json:"actor"`
	Detail    string        `json:"detail,omitempty"`
	CreatedAt time.Time     `json:"createdAt"`
}
