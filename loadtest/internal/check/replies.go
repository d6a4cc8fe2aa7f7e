package check

import (
	"cmp"
	"slices"

	"github.com/ledgerway/ledgerway/loadtest/internal/history"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// policyRefusals come from a deployment's own settings. They keep a scenario from proving anything.
var policyRefusals = []problem.Code{
	problem.Unauthenticated, problem.Forbidden, orchestratorapi.CodeAmountOutOfRange, orchestratorapi.CodeRestricted,
	orchestratorapi.CodeVelocityExceeded, orchestratorapi.CodeRiskRefused, orchestratorapi.CodeNotConfigured,
}

func (c *checker) replays(s *story) {
	for _, first := range s.Calls {
		if first.Key == "" || !first.Stored() {
			continue
		}
		for _, again := range s.Calls {
			if again.Key == first.Key && again.Settles() && (again.Status != first.Status || again.Digest != first.Digest) {
				c.found(ReplayDiffers, these(s), "key %s got two different replies, with status %d and %d", first.Key, first.Status, again.Status)
				return
			}
		}
	}
}

func (c *checker) guesses() {
	var evaluated []*story
	for _, s := range c.stories {
		for _, call := range s.Calls {
			if call.Step == history.Guess && call.Succeeded() {
				c.found(PINGuessed, these(s), "a wrong PIN, or a locked one, was accepted")
			} else if call.Step == history.Guess && call.Code == orchestratorapi.CodeWrongPIN {
				evaluated = append(evaluated, s)
			}
		}
	}
	if len(evaluated) > c.MaxGuesses {
		c.found(PINGuessed, slices.Compact(slices.Clone(evaluated)), "%d wrong PINs were evaluated, and the limit is %d", len(evaluated), c.MaxGuesses)
	}
}

// refusals asks a reason of every payment that was turned down. funds has judged those for want of money.
func (c *checker) refusals() {
	for _, s := range c.stories {
		if s.refusal == nil || s.paid != never || s.canceled || s.unknown {
			continue
		}
		switch code := cmp.Or(s.refusal.Code, problem.Code(s.refusal.State)); {
		case code == ledgerapi.CodeInsufficientFunds && !s.Payer.IsZero(), c.tolerates(s.refusal, code):
		case code == c.Quota.Refusal && s.Uses > 0:
			if used := c.mayHaveUsed(s.refusal.Answered); used+s.Uses <= c.Quota.Size {
				c.found(FalseRefusal, these(s), "it was refused with %s when at most %d of %s's %d were used", code, used, c.Quota.Name, c.Quota.Size)
			}
		case slices.Contains(policyRefusals, code):
			c.gap("the deployment's settings refuse the scenario's payments with %s", code)
		default:
			c.found(FalseRefusal, these(s), "nothing explains its refusal with %s", code)
		}
	}
}

// tolerates excuses a refusal that the scenario provokes. Only a rival that may have been created provokes that of a creation.
func (c *checker) tolerates(refusal *history.Call, code problem.Code) bool {
	if !slices.Contains(c.Tolerated, code) {
		return false
	}
	return refusal.Step != history.Create || c.CreationsRace && slices.ContainsFunc(c.stories, func(rival *story) bool {
		return (rival.Tag != "" || rival.unknown) && len(rival.Calls) > 0 && rival.Calls[0].Sent <= refusal.Answered
	})
}

func (c *checker) mayHaveUsed(by history.Micros) (used int64) {
	for _, s := range c.stories {
		if s.asked <= by && s.mayHaveTaken() {
			used += s.Uses
		}
	}
	return used
}

func (s *story) mayHaveTaken() bool { return s.applied() || s.taken != never || s.unknown }

func (c *checker) quota() {
	var used int64
	var users []*story
	for _, s := range c.stories {
		if s.Uses > 0 && (s.applied() || s.paid != never) {
			used, users = used+s.Uses, append(users, s)
		}
	}
	if used > c.Quota.Size {
		c.found(QuotaExceeded, users, "%s allows %d, and %d were used", c.Quota.Name, c.Quota.Size, used)
	}
}

// funds judges each answer by the client's own clock. Whatever order the deployment gave to requests
// that overlapped, the available balance lay between two bounds, and only an answer outside them is wrong.
func (c *checker) funds(account *history.Account) {
	for _, s := range c.spending[account.ID] {
		if s.taken != never {
			if most, spent := c.mostLeft(account, s.taken); most < 0 {
				c.found(Overdraft, c.takenBy(account, s.taken), "account %s had %d paid or held, and at most %d to spend", account.ID, spent, most+spent)
				return
			}
		} else if s.refusal != nil && s.refusal.Code == ledgerapi.CodeInsufficientFunds && !s.applied() {
			if least := c.leastLeft(account, s); least >= s.cost() {
				c.found(FalseRefusal, these(s), "%d was refused while account %s had at least %d available", s.cost(), account.ID, least)
			}
		}
	}
}

// surelyTaken reports whether the payment's money was out of its payer's reach at a given time.
func (s *story) surelyTaken(at history.Micros) bool {
	return s.taken <= at && (s.applied() || s.held && s.askedBack > at)
}

func (c *checker) takenBy(account *history.Account, at history.Micros) []*story {
	return slices.DeleteFunc(slices.Clone(c.spending[account.ID]), func(s *story) bool { return !s.surelyTaken(at) })
}

func (c *checker) mostLeft(account *history.Account, at history.Micros) (left, spent money.Balance) {
	left = account.Opening
	for _, s := range c.receipts[account.ID] {
		if s.asked <= at && s.mayHaveTaken() {
			left += money.Balance(s.Amount)
		}
	}
	for _, s := range c.spending[account.ID] {
		if s.surelyTaken(at) {
			spent += s.cost()
		}
	}
	return left - spent, spent
}

func (c *checker) leastLeft(account *history.Account, refused *story) money.Balance {
	left := account.Opening
	for _, s := range c.receipts[account.ID] {
		if s.paid < refused.asked {
			left += money.Balance(s.Amount)
		}
	}
	for _, s := range c.spending[account.ID] {
		if s != refused && s.asked <= refused.refusal.Answered && s.mayHaveTaken() && (s.applied() || s.unpaid >= refused.asked) {
			left -= s.cost()
		}
	}
	return left
}
