package chain

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
)

var noon = time.Date(2027, 1, 2, 12, 0, 0, 123_456_000, time.UTC)

func TestReferenceSpellsItsSequenceNumber(t *testing.T) {
	for _, seq := range []int64{0, 1, 2, 36, 123_456_789, ReferenceCycle - 1, ReferenceCycle + 5} {
		reference := Reference(seq, noon.In(time.FixedZone("Kiritimati", 14*3600)))
		assert.Regexp(t, `^NXPTX270102[0-9A-Z]{7}$`, reference)
		spelled, ok := SeqOf(reference)
		assert.True(t, ok)
		assert.Equal(t, seq%ReferenceCycle, spelled)
	}
}

func TestIDsAreUUIDsInCommitOrder(t *testing.T) {
	first, last := TransactionID(noon, 0), TransactionID(noon, 1<<22-1)
	ordered := []ledgerapi.TransactionID{
		TransactionID(noon.Add(-time.Microsecond), 9), Floor(noon), first, ledgerapi.TransactionID(EntryID(first, 0)), ledgerapi.TransactionID(EntryID(first, 99)),
		TransactionID(noon, 1), last, Ceiling(noon), TransactionID(noon.Add(time.Microsecond), 0), TransactionID(noon.Add(time.Millisecond), 0),
	}
	assert.True(t, slices.IsSortedFunc(ordered, ledgerapi.TransactionID.Compare))
	assert.Equal(t, uuid.Version(7), uuid.UUID(last).Version())
	assert.Equal(t, uuid.RFC4122, uuid.UUID(last).Variant())
}

// Stored chains depend on this value.
func TestEncodingNeverChanges(t *testing.T) {
	transaction := ledgerapi.Transaction{
		Receipt: ledgerapi.Receipt{ID: ledgerapi.TransactionID{1}, Reference: "R", Seq: 2, CompletedAt: time.UnixMicro(6)},
		Type:    "T", Currency: "XAF", Amount: 3, Fee: 4, InitiatedAt: time.UnixMicro(5), CreatedBy: "é", ExternalID: "X",
		Note:     ledgerapi.Note{Description: "D", Metadata: []byte("{}")},
		IntentID: ledgerapi.IntentID{7}, HoldID: ledgerapi.HoldID{8}, ReversesID: ledgerapi.TransactionID{9},
		Entries: []ledgerapi.Entry{{
			ID: ledgerapi.EntryID{10}, AccountID: ledgerapi.AccountID{11}, CounterpartyEntryID: ledgerapi.EntryID{12},
			Amount: 3, BalanceAfter: -3, Direction: ledgerapi.Debit, Purpose: ledgerapi.PurposeFee,
		}},
	}
	assert.Equal(t, "2f7eab68e7b5ee9bc8c3202243d14eaa25f239bfa01232a91280b73d9c6a0e32", fmt.Sprintf("%x", Next(Hash{13}, &transaction)))
}
