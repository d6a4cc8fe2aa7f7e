package ledgerapi

import (
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// LimitKind says what a limit bounds.
type LimitKind string

const (
	// LimitDaily bounds the sum of the payments that carry the limit in a calendar day.
	LimitDaily LimitKind = "daily"
	// LimitMonthly does the same for a calendar month.
	LimitMonthly LimitKind = "monthly"
	// LimitBalance bounds the account's balance after the payment, with what open holds will bring.
	LimitBalance LimitKind = "balance"
)

// Schema describes the type to OpenAPI and to request validation.
func (LimitKind) Schema(huma.Registry) *huma.Schema {
	return httpapi.Enum(LimitDaily, LimitMonthly, LimitBalance)
}

// Limit is a cap that the ledger checks under its lock. A payment's amount, without
// its fee, is counted against each daily or monthly limit that it carries. A hold
// counts from when it is placed, and stops counting if it is released.
type Limit struct {
	Kind      LimitKind    `json:"kind"`
	AccountID AccountID    `json:"accountId"`
	Name      string       `json:"name" minLength:"1" maxLength:"64" doc:"Tells apart an account's counters of one kind, such as sent and cashed-in"`
	Max       money.Amount `json:"max" minimum:"0"`
	TimeZone  string       `json:"timeZone,omitempty" maxLength:"64" doc:"IANA zone in which days begin; UTC if absent"`
}

// LimitUsage is how much of a daily or monthly limit is used.
type LimitUsage struct {
	Kind     LimitKind     `json:"kind"`
	Name     string        `json:"name"`
	Used     money.Balance `json:"used"`
	ResetsAt time.Time     `json:"resetsAt"`
}
