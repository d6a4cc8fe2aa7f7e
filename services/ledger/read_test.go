package ledger_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

func TestEntriesAndPastBalances(t *testing.T) {
	f := start(t)
	account := f.xaf(0)
	var times []time.Time
	for amount := range money.Amount(5) {
		times = append(times, f.pay(treasury, account, amount+1).CompletedAt)
	}
	amounts := func(query ledgerapi.EntriesQuery) (amounts []money.Amount) {
		for query.Limit = 2; ; {
			page := must(f.Entries(f.ctx, account, query))
			for _, line := range page.Items {
				assert.Equal(t, treasury, line.CounterpartyAccountID)
				assert.Equal(t, times[line.Amount-1], line.CreatedAt)
				assert.Equal(t, ledgerapi.TypeTransfer, line.Type)
				amounts = append(amounts, line.Amount)
			}
			if query.Cursor = page.NextCursor; query.Cursor == "" {
				return amounts
			}
		}
	}
	assert.Equal(t, []money.Amount{5, 4, 3, 2, 1}, amounts(ledgerapi.EntriesQuery{}))
	assert.Equal(t, []money.Amount{2, 3, 4}, amounts(ledgerapi.EntriesQuery{OldestFirst: true, From: times[1], To: times[4]}))

	for at, want := range map[time.Time]money.Balance{
		time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC): 0,
		times[2].Add(-time.Nanosecond):              3,
		times[2]:                                    6,
		time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC): 15,
	} {
		assert.Equal(t, want, must(f.BalanceAt(f.ctx, account, at)).Balance, at)
	}
}

func TestAccountListsAndTrialBalance(t *testing.T) {
	f := start(t)
	a, b := f.xaf(70), f.eur(5)
	assert.Equal(t, map[ledgerapi.AccountID]ledgerapi.Account{a: f.account(a), b: f.account(b)},
		must(f.AccountsByID(f.ctx, []ledgerapi.AccountID{a, b, id.New[ledgerapi.AccountID]()})))
	first := must(f.Accounts(f.ctx, money.EUR, httpapi.PageQuery{Limit: 4}))
	assert.Equal(t, httpapi.Page[ledgerapi.Account]{Items: []ledgerapi.Account{f.account(b)}}, must(f.Accounts(f.ctx, money.EUR, httpapi.PageQuery{Cursor: first.NextCursor})))

	lines := must(f.TrialBalance(f.ctx))
	assert.Contains(t, lines, ledgerapi.TrialBalanceLine{Currency: money.XAF, AccountType: ledgerapi.AccountMain, Accounts: 1, Balance: 70})
	assert.Contains(t, lines, ledgerapi.TrialBalanceLine{Currency: money.XAF, AccountType: ledgerapi.AccountTreasury, Accounts: 1, Balance: -70})
}

func TestFeedTellsEachFactInOrder(t *testing.T) {
	f := start(t)
	payer := f.xaf(10)
	f.create(intent(money.XAF, payer, fees, 5), pinVerified, succeeded)
	must(f.CaptureHold(f.ctx, alice, must(f.PlaceHold(f.ctx, alice, hold(money.XAF, payer, fees, 5))).ID))
	require.NoError(t, f.setStatus(payer, ledgerapi.AccountClosed))

	events := must(f.Events(f.ctx, 0, 100))
	var types []ledgerapi.EventType
	for _, event := range events {
		types = append(types, event.Type)
	}
	assert.Equal(t, []ledgerapi.EventType{
		"account.opened", "transaction.posted", "intent.created", "intent.pin_verified", "transaction.posted", "intent.succeeded",
		"hold.placed", "transaction.posted", "hold.captured", "account.closed",
	}, types)
	assert.Equal(t, payer, events[0].Account.ID)
	assert.Equal(t, events[5].Intent.ID, events[4].Transaction.IntentID)
	assert.Equal(t, events[8].Hold.TransactionID, events[7].Transaction.Entries[0].TransactionID)
}

func TestFeedHasNoGapWhileReplicasWriteAndRefuse(t *testing.T) {
	f := start(t)
	payer := f.xaf(150)
	var writing sync.WaitGroup
	defer writing.Wait()
	writing.Go(func() {
		f.race(300, func(_ int, replica *ledgertest.Ledger) error {
			return errOf(replica.Transfer(f.ctx, fresh(), transfer(payer, fees, 1)))
		})
	})
	seen := int64(0)
	for deadline := time.Now().Add(time.Minute); seen < 152; {
		require.True(t, time.Now().Before(deadline))
		for _, event := range must(f.Events(f.ctx, seen, 7)) {
			seen++
			require.Equal(t, seen, event.Seq)
		}
	}
	writing.Wait()
	assert.Equal(t, ledgerapi.Deployment{Seq: 152}, must(f.Deployment(f.ctx)))
}
