package rules

import (
	"maps"
	"time"

	"github.com/ledgerway/ledgerway/services/platform/money"
)

var defaultRisk = Risk{
	ClientVelocity:  Rate{Max: 30, Window: 10 * time.Minute},
	AgentVelocity:   Rate{Max: 200, Window: 10 * time.Minute},
	SplitDeposits:   Rate{Max: 3, Window: time.Hour},
	RoundTripWindow: 10 * time.Minute,
	Lookups:         Rate{Max: 60, Window: 10 * time.Minute},
}

func defaultCaps(currency money.Currency) map[Tier]Caps {
	if currency == money.EUR {
		return map[Tier]Caps{
			TierBasic:    {Daily: 150_00, Monthly: 150_00, Balance: 150_00},
			TierStandard: {Daily: 2_500_00, Monthly: 10_000_00, Balance: 25_000_00},
			TierPremium:  {Daily: 25_000_00, Monthly: 100_000_00, Balance: 250_000_00},
		}
	}
	return map[Tier]Caps{
		TierBasic:    {Daily: 100_000, Monthly: 200_000, Balance: 200_000},
		TierStandard: {Daily: 500_000, Monthly: 5_000_000, Balance: 2_000_000},
		TierPremium:  {Daily: 2_000_000, Monthly: 10_000_000, Balance: 10_000_000},
	}
}

// fillCurrencies gives default limits to whatever the file leaves out, so that nobody is unlimited by omission.
func (r *Rules) fillCurrencies() {
	filled := make(map[money.Currency]CurrencyRules, len(money.Currencies))
	for _, currency := range money.Currencies {
		section := r.Currencies[currency]
		tiers := defaultCaps(currency)
		maps.Copy(tiers, section.Tiers)
		section.Tiers = tiers
		if section.Agents == nil {
			section.Agents = &Ceilings{DailyCashIn: 10_000_000, DailyCashOut: 10_000_000, Float: 20_000_000}
		}
		filled[currency] = section
	}
	r.Currencies = filled
}
