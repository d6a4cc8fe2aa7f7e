package check

import (
	"slices"

	"github.com/ledgerway/ledgerway/loadtest/internal/history"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// entries adds an account up again, and hands each line to the payment that it names.
// Totals are compared only once everything has settled, as they may otherwise still move.
func (c *checker) entries(account *history.Account, settled bool) {
	var balance, funded, drift money.Balance
	var order []*story
	for _, entry := range account.Entries {
		s := c.byTag[entry.Tag]
		balance += entry.Amount
		if balance < 0 && balance-entry.Amount >= 0 {
			c.found(Overdraft, append(slices.Clone(order), s), "%s took account %s to %d", entry.Reference, account.ID, balance)
		}
		if entry.After-balance != drift {
			drift = entry.After - balance
			c.found(Unbalanced, these(s), "after %s, account %s shows %d and its entries sum to %d", entry.Reference, account.ID, entry.After, balance)
		}
		switch {
		case entry.Tag == history.FundingTag:
			funded += entry.Amount
		case s != nil && s.Payer == account.ID && entry.Fee:
			s.fees = append(s.fees, entry)
		case s != nil && s.Payer == account.ID && entry.Amount < 0:
			s.debits, order = append(s.debits, entry), append(order, s)
		case s != nil && s.Payee == account.ID && entry.Amount > 0:
			s.credits = append(s.credits, entry)
		case settled:
			c.found(Unexplained, these(s), "no request explains %s, of %d on account %s", entry.Reference, entry.Amount, account.ID)
		}
	}
	// A hold takes its place in the ledger when it is captured, so a EUR account's order is read at Lemonway.
	if account.Wallet == "" {
		c.inOrder("the ledger", slices.DeleteFunc(order, func(s *story) bool { return s.held }))
	}
	if funded > account.Opening {
		c.found(AppliedTwice, nil, "account %s got %d of test money, and %d was asked for", account.ID, funded, account.Opening)
	} else if funded < account.Opening {
		c.found(Lost, nil, "account %s got %d of test money, and %d was acknowledged", account.ID, funded, account.Opening)
	}
	if settled && account.Balance != balance {
		c.found(Unbalanced, nil, "account %s shows %d and its entries sum to %d", account.ID, account.Balance, balance)
	}
	if settled && (account.Frozen != 0 || len(account.OpenHolds) > 0) {
		var holds []*story
		for _, hold := range account.OpenHolds {
			holds = append(holds, c.byTag[hold])
		}
		c.found(LeakedHold, holds, "every payment has ended, yet account %s has %d frozen and %d holds open", account.ID, account.Frozen, len(holds))
	}
}

// inOrder requires that a debit which was acknowledged before another was asked for comes first.
func (c *checker) inOrder(book string, debits []*story) {
	var latest *story
	for _, s := range debits {
		if latest != nil && s.taken < latest.asked && latest.asked != never {
			c.found(OutOfOrder, these(s, latest), "%s was acknowledged before %s was sent, yet comes after it at %s", s.Tag, latest.Tag, book)
			return
		}
		if latest == nil || s.asked > latest.asked {
			latest = s
		}
	}
}

// payment compares what the client heard with the ledger's lines.
func (c *checker) payment(s *story) {
	var references []string
	for _, call := range s.Calls {
		if call.Claim() == history.Paid && call.Reference != "" && !slices.Contains(references, call.Reference) {
			references = append(references, call.Reference)
		}
	}
	switch lines := slices.Concat(s.debits, s.credits, s.fees); {
	case len(s.debits) > 1 || len(s.credits) > 1 || len(s.fees) > 1:
		c.found(AppliedTwice, these(s), "%s has %d debits and %d credits", s.Tag, len(s.debits), len(s.credits))
	case len(lines) == 0:
		if s.paid != never {
			c.found(Lost, these(s), "%s was acknowledged, and the ledger has no entry for it", s.Tag)
		}
	case s.unpaid != never || s.paid == never && !s.unknown:
		c.found(RefusedApplied, these(s), "%s was refused, and the ledger has it as %s", s.Tag, lines[0].Reference)
	case s.unknown && s.paid == never: // it may have been posted between the reads of its two accounts
	case !s.balanced(lines):
		c.found(Unbalanced, these(s), "%s is for %d with a fee of %d; its debits sum to %d, its credits to %d and its whole transaction to %d",
			s.Tag, s.Amount, s.Fee, -sum(s.debits)-sum(s.fees), sum(s.credits), s.legs())
	case !s.feeCollected():
		c.found(Unbalanced, these(s), "%s has a fee of %d, and its fee entries do not credit just that to the fee account", s.Tag, s.Fee)
	case slices.ContainsFunc(references, func(reference string) bool { return reference != lines[0].Reference }):
		c.found(Lost, these(s), "%s was acknowledged as %v, and the ledger has only %s", s.Tag, references, lines[0].Reference)
	}
}

func (s *story) balanced(lines []history.Entry) bool {
	amount := money.Balance(s.Amount)
	return (s.Payer.IsZero() || sum(s.debits) == -amount && sum(s.fees) == -money.Balance(s.Fee)) &&
		(s.Payee.IsZero() || sum(s.credits) == amount) && s.legs() == 0 &&
		!slices.ContainsFunc(lines, func(line history.Entry) bool { return line.Reference != lines[0].Reference })
}

func (s *story) legs() (total money.Balance) {
	if s.Transaction != nil {
		for _, leg := range s.Transaction.Legs {
			total += leg.Amount
		}
	}
	return total
}

func sum(entries []history.Entry) (total money.Balance) {
	for _, entry := range entries {
		total += entry.Amount
	}
	return total
}

// lemonway compares a wallet with the client's history, and with the ledger accounts that it backs.
func (c *checker) lemonway(wallet history.Wallet, settled bool) {
	var booked money.Balance
	backed := map[ledgerapi.AccountID]bool{}
	for _, account := range c.Accounts {
		if account.Wallet == wallet.ID {
			booked, backed[account.ID] = booked+sum(account.Entries), true
		}
	}
	moved := map[*story]int{}
	var order []*story
	for _, transfer := range wallet.Transfers {
		s, outgoing := c.byTag[transfer.Reference], transfer.From == wallet.ID
		if s == nil || outgoing && !backed[s.Payer] || !outgoing && !backed[s.Payee] || money.Amount(transfer.Amount) != s.Amount {
			if settled {
				c.found(Unexplained, these(s), "no request explains Lemonway's P2P %d, of %d from %s to %s", transfer.ID, transfer.Amount, transfer.From, transfer.To)
			}
			continue
		}
		if moved[s]++; outgoing && moved[s] == 1 {
			order = append(order, s)
		}
	}
	c.inOrder("Lemonway", order)
	for _, s := range c.stories {
		switch {
		case !backed[s.Payer] && !backed[s.Payee]:
		case moved[s] > 1:
			c.found(AppliedTwice, these(s), "Lemonway paid %s %d times", s.Tag, moved[s])
		case moved[s] == 0 && s.paid != never:
			c.found(Lost, these(s), "%s was acknowledged, and Lemonway never paid it", s.Tag)
		case moved[s] == 1 && (s.unpaid != never || s.paid == never && !s.unknown):
			c.found(RefusedApplied, these(s), "%s was refused, and Lemonway paid it", s.Tag)
		}
	}
	if settled && wallet.Balance != booked {
		c.found(Unbalanced, nil, "wallet %s holds %d at Lemonway, and its entries sum to %d", wallet.ID, wallet.Balance, booked)
	}
}
