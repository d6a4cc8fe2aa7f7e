package integrity

import (
	"hash/maphash"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// tally verifies every balance in fixed memory.
//
// Give each state of an account a random weight. An entry takes its account from one state
// to the next, and adds the difference of their weights. For sound entries those differences
// cancel, leaving the weight of the last state less that of the first, which the account's own
// row then takes away. A fault leaves a remainder, except with a chance of one in 2^64.
// Accounts share buckets, so a remainder narrows the search to a few of them.
type tally struct {
	seed    maphash.Seed
	buckets [1 << 16]uint64
}

func newTally() *tally { return &tally{seed: maphash.MakeSeed()} }

func (t *tally) bucket(account ledgerapi.AccountID) *uint64 {
	return &t.buckets[uint16(maphash.Comparable(t.seed, account))]
}

// move records that an account went from one balance to another.
func (t *tally) move(account ledgerapi.AccountID, currency money.Currency, from, to money.Balance) {
	type state struct {
		account  ledgerapi.AccountID
		currency money.Currency
		balance  money.Balance
	}
	*t.bucket(account) += maphash.Comparable(t.seed, state{account, currency, to}) - maphash.Comparable(t.seed, state{account, currency, from})
}

func (t *tally) suspects(account ledgerapi.AccountID) bool { return *t.bucket(account) != 0 }

func (t *tally) sound() bool { return t.buckets == [len(t.buckets)]uint64{} }
