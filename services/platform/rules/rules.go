// Package rules reads the one YAML file in which an operator sets fees,
// commissions, limits, restrictions and risk rules.
package rules

import (
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/ledgerway/ledgerway/services/platform/money"
)

// Rules is a checked rules file, with defaults in place of what it leaves out.
type Rules struct {
	// TimeZone is the IANA zone in which a limit's days and months begin.
	TimeZone      string                           `yaml:"timeZone"`
	Currencies    map[money.Currency]CurrencyRules `yaml:"currencies"`
	Restrictions  []Restriction                    `yaml:"restrictions"`
	Risk          Risk                             `yaml:"risk"`
	BusinessRules BusinessRules                    `yaml:"businessRules"`
}

// CurrencyRules is everything that is counted in one currency's minor unit.
type CurrencyRules struct {
	Payments map[PaymentType]Tariff `yaml:"payments"`
	Tiers    map[Tier]Caps          `yaml:"tiers"`
	Agents   *Ceilings              `yaml:"agents"`
}

// PaymentType is a kind of payment between two people.
type PaymentType string

// The payment types.
const (
	P2P     PaymentType = "P2P"
	CashIn  PaymentType = "CASH_IN"
	CashOut PaymentType = "CASH_OUT"
)

// PaymentTypes lists every payment type.
var PaymentTypes = []PaymentType{P2P, CashIn, CashOut}

// Schema describes the type to OpenAPI and to request validation.
func (PaymentType) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Enum: []any{string(P2P), string(CashIn), string(CashOut)}}
}

// Tier says how well a client's identity is established.
type Tier string

// The tiers. TierSandbox is for a sandbox's test users, and the file cannot change its limits.
const (
	TierBasic    Tier = "basic"
	TierStandard Tier = "standard"
	TierPremium  Tier = "premium"
	TierSandbox  Tier = "sandbox"
)

// Tiers lists the tiers of real clients, lowest first.
var Tiers = []Tier{TierBasic, TierStandard, TierPremium}

// Caps bound a client: what they send or withdraw in a day and in a month, and what they hold.
type Caps struct {
	Daily   money.Amount `yaml:"daily"`
	Monthly money.Amount `yaml:"monthly"`
	Balance money.Amount `yaml:"balance"`
}

// Ceilings bound an agent: the cash that they handle in a day, and the float that they hold.
type Ceilings struct {
	DailyCashIn  money.Amount `yaml:"dailyCashIn"`
	DailyCashOut money.Amount `yaml:"dailyCashOut"`
	Float        money.Amount `yaml:"float"`
}

// Restriction forbids the payments that match every field that it sets.
type Restriction struct {
	Type        PaymentType    `yaml:"type"`
	Currency    money.Currency `yaml:"currency"`
	Tier        Tier           `yaml:"tier"`
	CrossBorder bool           `yaml:"crossBorder"`
	// Reason is shown to the person who is refused.
	Reason string `yaml:"reason"`
}

// Risk holds the rules that run before a payment is confirmed.
type Risk struct {
	ClientVelocity Rate `yaml:"clientVelocity"`
	AgentVelocity  Rate `yaml:"agentVelocity"`
	// SplitDeposits bounds the cash-ins to one client by one agent or organization.
	SplitDeposits Rate `yaml:"splitDeposits"`
	// RoundTripWindow is how long after a cash-in the same agent or organization cannot
	// cash the same client out, and the reverse. Zero turns the rule off.
	RoundTripWindow time.Duration `yaml:"roundTripWindow"`
	// Lookups bounds how many recipients one person may resolve.
	Lookups Rate `yaml:"lookups"`
}

// Rate allows Max events in a window that opens with the first of them.
type Rate struct {
	Max    int           `yaml:"max"`
	Window time.Duration `yaml:"window"`
}

// Tariff returns the terms of one type of payment.
func (r *Rules) Tariff(paymentType PaymentType, currency money.Currency) Tariff {
	return r.Currencies[currency].Payments[paymentType]
}

// Caps returns a client's caps.
func (r *Rules) Caps(tier Tier, currency money.Currency) Caps {
	if tier == TierSandbox {
		return Caps{Daily: money.MaxAmount, Monthly: money.MaxAmount, Balance: money.MaxAmount}
	}
	return r.Currencies[currency].Tiers[tier]
}

// Ceilings returns an agent's ceilings.
func (r *Rules) Ceilings(tier Tier, currency money.Currency) Ceilings {
	if tier == TierSandbox {
		return Ceilings{DailyCashIn: money.MaxAmount, DailyCashOut: money.MaxAmount, Float: money.MaxAmount}
	}
	return *r.Currencies[currency].Agents
}

// RiskFor returns the risk rules for a person of the given tier.
func (r *Rules) RiskFor(tier Tier) Risk {
	if tier == TierSandbox {
		high := Rate{Max: 1_000_000, Window: time.Minute}
		return Risk{ClientVelocity: high, AgentVelocity: high, SplitDeposits: high, Lookups: high}
	}
	return r.Risk
}

// Restricted returns the first restriction that forbids a payment by a client of the given tier.
func (r *Rules) Restricted(paymentType PaymentType, currency money.Currency, tier Tier, crossBorder bool) (Restriction, bool) {
	for _, rule := range r.Restrictions {
		if (rule.Type == "" || rule.Type == paymentType) && (rule.Currency == "" || rule.Currency == currency) &&
			(rule.Tier == "" || rule.Tier == tier) && (!rule.CrossBorder || crossBorder) {
			return rule, true
		}
	}
	return Restriction{}, false
}
