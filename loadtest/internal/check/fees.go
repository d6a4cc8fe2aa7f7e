package check

import (
	"fmt"

	"github.com/ledgerway/ledgerway/loadtest/internal/history"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// feeCollected reports whether the whole fee, and no more, went to the platform's fee account.
func (s *story) feeCollected() bool {
	if s.Transaction == nil {
		return true
	}
	var collected money.Balance
	for _, leg := range s.Transaction.Legs {
		if leg.Fee && leg.Amount > 0 {
			if leg.Account != ledgerapi.SystemAccount(ledgerapi.AccountFeeCollection, s.Transaction.Currency) {
				return false
			}
			collected += leg.Amount
		}
	}
	return collected == money.Balance(s.Fee)
}

// feeAccount requires that each balance follows from the one before, and that each of the trial's fees is there.
func (c *checker) feeAccount() {
	if !c.FeesFollowed {
		return
	}
	payers := map[string]*story{}
	for _, s := range c.stories {
		if len(s.fees) > 0 {
			payers[s.fees[0].Reference] = s
		}
	}
	credited := map[*story]money.Balance{}
	var before history.Entry
	for n, entry := range c.FeeEntries {
		if n > 0 && entry.After != before.After+entry.Amount {
			c.found(Unbalanced, these(payers[before.Reference], payers[entry.Reference]),
				"the fee account had %d, and shows %d after %s, which is of %d", before.After, entry.After, entry.Reference, entry.Amount)
		}
		credited[payers[entry.Reference]] += entry.Amount
		before = entry
	}
	if c.FeeEntriesCut {
		c.Caveat = fmt.Sprintf("only the first %d of a round's entries on the fee account were read", len(c.FeeEntries))
		return
	}
	for _, s := range c.stories {
		if len(s.fees) > 0 && credited[s] != money.Balance(s.Fee) {
			c.found(Unbalanced, these(s), "%s has a fee of %d, and the fee account lists %d for it", s.Tag, s.Fee, credited[s])
		}
	}
}
