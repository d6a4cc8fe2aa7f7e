package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ledgerway/ledgerway/services/platform/money"
)

// maxWindow bounds how long risk counters are kept.
const maxWindow = 24 * time.Hour

// checker keeps the first fault found.
type checker struct {
	path string
	err  error
}

func (c *checker) require(ok bool, path, format string, args ...any) {
	if !ok && c.err == nil {
		c.path, c.err = path, fmt.Errorf(format, args...)
	}
}

func (c *checker) amount(path string, value, least money.Amount) {
	c.require(least <= value && value <= money.MaxAmount, path, "must be an amount from %d to %d", least, money.MaxAmount)
}

func (c *checker) proportion(path string, value BasisPoints) {
	c.require(0 <= value && value <= whole, path, "must be from 0 to %d", whole)
}

func oneOf[Name ~string](c *checker, path string, value Name, known []Name) {
	c.require(slices.Contains(known, value), path, "must be one of %v", known)
}

func (r *Rules) check() (yamlPath string, err error) {
	var c checker
	_, err = time.LoadLocation(r.TimeZone)
	c.require(err == nil && r.TimeZone != "" && r.TimeZone != "Local", "$.timeZone", "must be an IANA zone, such as Africa/Douala")
	for _, currency := range slices.Sorted(maps.Keys(r.Currencies)) {
		c.currency("$.currencies."+string(currency), currency, r.Currencies[currency])
	}
	for i, restriction := range r.Restrictions {
		c.restriction(fmt.Sprintf("$.restrictions[%d]", i), restriction)
	}
	c.rate("$.risk.clientVelocity", r.Risk.ClientVelocity)
	c.rate("$.risk.agentVelocity", r.Risk.AgentVelocity)
	c.rate("$.risk.splitDeposits", r.Risk.SplitDeposits)
	c.rate("$.risk.lookups", r.Risk.Lookups)
	if r.Risk.RoundTripWindow != 0 {
		c.window("$.risk.roundTripWindow", r.Risk.RoundTripWindow)
	}
	if c.err != nil {
		return c.path, c.err
	}
	return r.BusinessRules.Check()
}

func (c *checker) currency(path string, currency money.Currency, section CurrencyRules) {
	oneOf(c, path, currency, money.Currencies)
	for _, paymentType := range slices.Sorted(maps.Keys(section.Payments)) {
		path, tariff := path+".payments."+string(paymentType), section.Payments[paymentType]
		oneOf(c, path, paymentType, PaymentTypes)
		if currency.Backed() {
			c.require(len(tariff.Fee) == 0, path+".fee", "%s has no fees, since a payment is one transfer at the provider", currency)
			c.require(paymentType == P2P, path, "%s has no cash payments, and so no commissions", currency)
		}
		c.require(paymentType != P2P || len(tariff.Commission) == 0, path+".commission", "a P2P has no agent to pay")
		c.tariff(path, tariff)
	}
	for _, tier := range slices.Sorted(maps.Keys(section.Tiers)) {
		path, caps := path+".tiers."+string(tier), section.Tiers[tier]
		oneOf(c, path, tier, Tiers)
		c.amount(path+".daily", caps.Daily, 1)
		c.amount(path+".monthly", caps.Monthly, caps.Daily)
		c.amount(path+".balance", caps.Balance, 1)
	}
	if agents := section.Agents; agents != nil {
		c.require(!currency.Backed(), path+".agents", "%s has no agents", currency)
		c.amount(path+".agents.dailyCashIn", agents.DailyCashIn, 1)
		c.amount(path+".agents.dailyCashOut", agents.DailyCashOut, 1)
		c.amount(path+".agents.float", agents.Float, 1)
	}
}

func (c *checker) tariff(path string, tariff Tariff) {
	c.amount(path+".min", tariff.Min, 0)
	if tariff.Max != 0 {
		c.amount(path+".max", tariff.Max, max(1, tariff.Min))
	}
	c.schedule(path+".fee", tariff.Fee)
	c.schedule(path+".commission", tariff.Commission)
	c.proportion(path+".organizationBasisPoints", tariff.OrganizationShare)
}

func (c *checker) schedule(path string, schedule Schedule) {
	var covered money.Amount
	for i, band := range schedule {
		path := fmt.Sprintf("%s[%d]", path, i)
		if i == len(schedule)-1 {
			c.require(band.UpTo == 0, path+".upTo", "the last band must have no upTo, so that every amount has a price; max bounds the amount")
		} else {
			c.amount(path+".upTo", band.UpTo, covered+1)
		}
		covered = band.UpTo
		c.amount(path+".fixed", band.Fixed, 0)
		c.proportion(path+".basisPoints", band.BasisPoints)
		if band.Cap != 0 {
			c.amount(path+".cap", band.Cap, band.Fixed)
		}
	}
}

func (c *checker) restriction(path string, rule Restriction) {
	c.require(strings.TrimSpace(rule.Reason) != "", path+".reason", "is required")
	c.require(rule != Restriction{Reason: rule.Reason}, path, "would forbid every payment; set type, currency, tier or crossBorder")
	if rule.Type != "" {
		oneOf(c, path+".type", rule.Type, PaymentTypes)
	}
	if rule.Currency != "" {
		oneOf(c, path+".currency", rule.Currency, money.Currencies)
	}
	if rule.Tier != "" {
		oneOf(c, path+".tier", rule.Tier, Tiers)
	}
}

func (c *checker) rate(path string, rate Rate) {
	c.require(rate.Max >= 1, path+".max", "must be at least 1")
	c.window(path+".window", rate.Window)
}

func (c *checker) window(path string, window time.Duration) {
	c.require(time.Second <= window && window <= maxWindow, path, "must be a duration from 1s to 24h, such as 10m")
}
