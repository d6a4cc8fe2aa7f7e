package rules

import "github.com/ledgerway/ledgerway/services/platform/money"

// BasisPoints is a proportion in hundredths of a percent.
type BasisPoints int64

const whole BasisPoints = 10_000

// Of returns that proportion of an amount, rounded down.
func (b BasisPoints) Of(amount money.Amount) money.Amount {
	// In two parts, since MaxAmount times 10,000 overflows.
	rate, unit := money.Amount(b), money.Amount(whole)
	return amount/unit*rate + amount%unit*rate/unit
}

// Tariff is the terms of one type of payment in one currency.
type Tariff struct {
	// Min and Max bound the amount; zero means no bound.
	Min        money.Amount `yaml:"min"`
	Max        money.Amount `yaml:"max"`
	Fee        Schedule     `yaml:"fee"`
	Commission Schedule     `yaml:"commission"`
	// OrganizationShare is the part of the commission that goes to the agent's organization.
	OrganizationShare BasisPoints `yaml:"organizationBasisPoints"`
}

// Commissions splits the commission on an amount. What rounding leaves goes to the agent.
func (t Tariff) Commissions(amount money.Amount, affiliated bool) (agent, organization money.Amount) {
	total := t.Commission.On(amount)
	if affiliated {
		organization = t.OrganizationShare.Of(total)
	}
	return total - organization, organization
}

// Schedule is a list of bands, in rising order. The last has no upper bound.
type Schedule []Band

// Band prices the amounts above the previous band's, up to and including UpTo.
type Band struct {
	UpTo        money.Amount `yaml:"upTo"`
	Fixed       money.Amount `yaml:"fixed"`
	BasisPoints BasisPoints  `yaml:"basisPoints"`
	// Cap is the most that the band charges; zero means no cap.
	Cap money.Amount `yaml:"cap"`
}

// On returns the charge on an amount. The whole amount is priced by the one band that it falls in.
func (s Schedule) On(amount money.Amount) money.Amount {
	for _, band := range s {
		if band.UpTo != 0 && amount > band.UpTo {
			continue
		}
		charge := band.Fixed + band.BasisPoints.Of(amount)
		if band.Cap != 0 {
			return min(charge, band.Cap)
		}
		return charge
	}
	return 0
}
