// Package chain gives a transaction its place in history: its id, its reference and its hash.
package chain

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
)

// Hash sums up a transaction and all that came before it. It is zero for empty books.
type Hash [sha256.Size]byte

// Next returns the hash of t, which follows previous. Stored hashes depend on
// this encoding, which docs/ledger.md describes: it must never change.
func Next(previous Hash, t *ledgerapi.Transaction) Hash {
	data := append(make([]byte, 0, 1024), previous[:]...)
	for _, id := range [...][16]byte{t.ID, t.IntentID, t.HoldID, t.ReversesID} {
		data = append(data, id[:]...)
	}
	data = appendNumbers(data, t.Seq, int64(t.Amount), int64(t.Fee), t.InitiatedAt.UnixMicro(), t.CompletedAt.UnixMicro())
	data = appendTexts(data, t.Reference, string(t.Type), string(t.Currency), string(t.CreatedBy), t.ExternalID, t.Description, string(t.Metadata))
	for _, e := range t.Entries {
		for _, id := range [...][16]byte{e.ID, e.AccountID, e.CounterpartyEntryID} {
			data = append(data, id[:]...)
		}
		data = appendNumbers(data, int64(e.Amount), int64(e.BalanceAfter))
		data = appendTexts(data, string(e.Direction), string(e.Purpose))
	}
	return sha256.Sum256(data)
}

func appendNumbers(data []byte, numbers ...int64) []byte {
	for _, number := range numbers {
		data = binary.BigEndian.AppendUint64(data, uint64(number))
	}
	return data
}

func appendTexts(data []byte, texts ...string) []byte {
	for _, text := range texts {
		data = append(binary.BigEndian.AppendUint32(data, uint32(len(text))), text...)
	}
	return data
}
