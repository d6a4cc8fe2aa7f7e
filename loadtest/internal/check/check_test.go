package check

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ledgerway/ledgerway/loadtest/internal/history"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

var account = ledgerapi.AccountID{1}

func paid(sent, answered history.Micros) history.Call {
	return history.Call{Step: history.Pay, Sent: sent, Answered: answered, Status: 200, State: "SUCCEEDED"}
}

func refused(sent, answered history.Micros) history.Call {
	return history.Call{Step: history.Pay, Sent: sent, Answered: answered, Status: 422, Code: ledgerapi.CodeInsufficientFunds}
}

func spend(tag string, calls ...history.Call) *history.Payment {
	return &history.Payment{Tag: tag, Payer: account, Amount: 100, Calls: calls}
}

// judge books the payments that were acknowledged, in the order given, on an account that began with 100.
func judge(payments ...*history.Payment) (kinds []Kind) {
	book := &history.Account{ID: account, Opening: 100, Balance: 100, Entries: []history.Entry{{Tag: history.FundingTag, Amount: 100, After: 100}}}
	for _, payment := range payments {
		if payment.Calls[0].Claim() == history.Paid {
			amount := money.Balance(payment.Amount)
			if payment.Payer == account {
				amount = -amount
			}
			book.Balance += amount
			book.Entries = append(book.Entries, history.Entry{Tag: payment.Tag, Amount: amount, After: book.Balance})
		}
	}
	for _, anomaly := range Trial(&history.Trial{Payments: payments, Accounts: []*history.Account{book}, BooksRead: true}).Anomalies {
		kinds = append(kinds, anomaly.Kind)
	}
	return kinds
}

func TestOnlyAnAnswerThatNoOrderExplainsIsAnAnomaly(t *testing.T) {
	credit := &history.Payment{Tag: "credit", Payee: account, Amount: 100, Calls: []history.Call{paid(30, 40)}}
	hold := spend("hold",
		history.Call{Step: history.Hold, Sent: 10, Answered: 20, Status: 201, State: "open"},
		history.Call{Step: history.Release, Sent: 50, Answered: 60, Status: 200, State: "released"})

	assert.Empty(t, judge(spend("a", paid(15, 25)), spend("b", refused(10, 20))), "the rival may have come first")
	assert.Equal(t, []Kind{FalseRefusal}, judge(spend("a", paid(21, 25)), spend("b", refused(10, 20))), "the rival came later")
	assert.Empty(t, judge(spend("a", paid(1, 2)), credit, spend("b", refused(35, 50))), "the credit may have come later")
	assert.Equal(t, []Kind{FalseRefusal}, judge(spend("a", paid(1, 2)), credit, spend("b", refused(41, 50))), "the credit had come")
	assert.Empty(t, judge(hold, spend("b", refused(55, 70))), "the hold may have been open")
	assert.Equal(t, []Kind{FalseRefusal}, judge(hold, spend("b", refused(61, 70))), "the hold was released")
	assert.Empty(t, judge(hold, spend("b", paid(30, 55))), "the hold may have been released")
	assert.Contains(t, judge(hold, spend("b", paid(30, 45))), Overdraft, "held money was spent, though no entry shows it")
	assert.Empty(t, judge(credit, spend("b", paid(55, 70)), spend("a", paid(50, 60))), "they overlapped")
	assert.Equal(t, []Kind{OutOfOrder}, judge(credit, spend("b", paid(61, 70)), spend("a", paid(50, 60))))
}

func TestMoneyThatNobodyAskedForIsAnAnomaly(t *testing.T) {
	found := Trial(&history.Trial{BooksRead: true, Accounts: []*history.Account{
		{ID: account, Balance: 5, Entries: []history.Entry{{Tag: "gift", Amount: 5, After: 5}}},
		{ID: ledgerapi.AccountID{2}, Balance: 5},
	}}).Anomalies
	if assert.Len(t, found, 2) {
		assert.Equal(t, []Kind{Unexplained, Unbalanced}, []Kind{found[0].Kind, found[1].Kind})
	}
}

func TestAnAnswerFromShortOfTheBooksSettlesNothing(t *testing.T) {
	lost := history.Call{Step: history.Pay, Key: "k", Status: 502}
	done := history.Call{Step: history.Pay, Key: "k", Status: 200, State: "SUCCEEDED"}
	expiredToken := history.Call{Step: history.Pay, Key: "k", Status: 401, Code: problem.Unauthenticated}
	proxyPage := history.Call{Step: history.Pay, Key: "k", Status: 404}
	for name, test := range map[string]struct {
		calls   []history.Call
		unknown bool
	}{
		"the token expired before the retry": {[]history.Call{lost, expiredToken}, true},
		"a proxy answered the retry":         {[]history.Call{lost, proxyPage}, true},
		"a proxy answered the only attempt":  {[]history.Call{proxyPage}, true},
		"the token expired before a replay":  {[]history.Call{done, expiredToken}, false},
		"a proxy answered a replay":          {[]history.Call{done, proxyPage}, false},
	} {
		found := Trial(&history.Trial{BooksRead: true, Payments: []*history.Payment{spend("a", test.calls...)}, Accounts: []*history.Account{
			{ID: account, Opening: 100, Entries: []history.Entry{{Tag: history.FundingTag, Amount: 100, After: 100}, {Tag: "a", Amount: -100}}},
		}})
		assert.Empty(t, found.Anomalies, name)
		assert.Equal(t, test.unknown, len(found.Gaps) > 0, name)
	}
}

func TestCreationsRaceOnlyWhereTheyContend(t *testing.T) {
	created := func(sent history.Micros) history.Call {
		return history.Call{Step: history.Create, Sent: sent, Answered: 10, Status: 201}
	}
	trial := &history.Trial{Payments: []*history.Payment{spend("a", created(1), paid(20, 30)), spend("b", created(2), paid(40, 50))}}
	assert.Zero(t, Trial(trial).Overlaps)
	trial.CreationsRace = true
	assert.EqualValues(t, 1, Trial(trial).Overlaps)
}

func TestAFeeAccountTooBusyToReadIsNoAnomaly(t *testing.T) {
	c := &checker{
		Trial:   &history.Trial{FeesFollowed: true, FeeEntriesCut: true, FeeEntries: []history.Entry{{Amount: 5, After: 905}, {Amount: -900, After: 5}}},
		stories: these(&story{Payment: &history.Payment{Fee: 50}, fees: []history.Entry{{Reference: "later"}}}),
	}
	c.feeAccount()
	assert.Empty(t, c.Anomalies)
	assert.Contains(t, c.Caveat, "only the first 2")
}

func TestOneRoundThatPaysIsEnough(t *testing.T) {
	var summary Summary
	summary.Add(&history.Trial{}, Findings{Overlaps: 1, Idle: true})
	assert.Equal(t, Inconclusive, summary.Verdict)
	summary.Add(&history.Trial{}, Findings{Overlaps: 1})
	assert.Equal(t, Pass, summary.Verdict)
}
