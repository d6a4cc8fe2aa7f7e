package scenario

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/ledgerway/ledgerway/loadtest/internal/history"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

const (
	// sampleSize bounds the reads of a round of transfers in volume, whatever its scale.
	sampleSize = 50
	// maxFeeEntries bounds a round's reads and memory beside heavy traffic.
	maxFeeEntries = 20_000
)

// drawSample picks the payments whose whole transactions are read, where there are too many to read all.
func (t *trial) drawSample() {
	t.sample = map[*history.Payment]bool{}
	for _, n := range t.dice.Perm(len(t.record.Payments))[:min(sampleSize, len(t.record.Payments))] {
		t.sample[t.record.Payments[n]] = true
	}
}

func (t *trial) wantTransactions() (wanted []*history.Payment) {
	t.transactionIDs = map[string]string{}
	for _, payment := range t.record.Payments {
		if payment.Tag != "" && (t.sample == nil || t.sample[payment] || payment.Fee > 0) {
			wanted, t.transactionIDs[payment.Tag] = append(wanted, payment), ""
		}
	}
	return wanted
}

func (t *trial) noteTransaction(tag, transactionID string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, wanted := t.transactionIDs[tag]; wanted {
		t.transactionIDs[tag] = transactionID
	}
}

func (t *trial) readTransactions(payments []*history.Payment) error {
	faults := make([]error, len(payments))
	t.race(len(payments), func(n int) {
		if id := t.transactionIDs[payments[n].Tag]; id != "" {
			payments[n].Transaction, faults[n] = t.readTransaction(id)
		}
	})
	return cmp.Or(faults...)
}

func (t *trial) readTransaction(id string) (*history.Transaction, error) {
	stated, err := fetch[ledgerapi.Transaction](t, t.readBook("/transactions/"+id))
	if err != nil {
		return nil, err
	}
	transaction := &history.Transaction{Currency: stated.Currency}
	for _, entry := range stated.Entries {
		transaction.Legs = append(transaction.Legs, history.Leg{ID: entry.ID, Account: entry.AccountID, Amount: entry.Signed(), Fee: entry.Purpose == ledgerapi.PurposeFee})
	}
	return transaction, nil
}

// readFeeEntries reads the fee account over the span of the trial's fees. Entries are listed in the order of their ids.
func (t *trial) readFeeEntries() error {
	var span []ledgerapi.EntryID
	for _, payment := range t.record.Payments {
		if payment.Transaction != nil && payment.Fee > 0 {
			for _, leg := range payment.Transaction.Legs {
				span = append(span, leg.ID)
			}
		}
	}
	if len(span) == 0 {
		return nil
	}
	order := func(a, b ledgerapi.EntryID) int { return bytes.Compare(a[:], b[:]) }
	slices.SortFunc(span, order)
	// The fee account's past may be long. A cursor is an entry's id, so start after the first leg, a payer's debit.
	start := span[0].String()
	return t.readEntries(ledgerapi.SystemAccount(ledgerapi.AccountFeeCollection, money.XAF), start, func(line line) bool {
		if order(line.ID, span[len(span)-1]) > 0 {
			return false
		}
		entry := line.entry()
		entry.Tag = "" // it may be somebody else's description
		t.record.FeeEntries = append(t.record.FeeEntries, entry)
		t.record.FeeEntriesCut = len(t.record.FeeEntries) == maxFeeEntries
		return !t.record.FeeEntriesCut
	})
}
