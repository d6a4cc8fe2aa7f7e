package chain

import (
	"encoding/binary"
	"math/rand/v2"
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
)

// TransactionID returns a version 7 UUID for the nth transaction of the batch
// committed at a time. No two batches share a time, so ids are unique and in
// commit order. The last byte is left for the position of an entry.
func TransactionID(at time.Time, nth int) ledgerapi.TransactionID {
	id := Floor(at)
	binary.BigEndian.PutUint64(id[8:], 0b10<<62|uint64(nth)<<40|uint64(rand.Uint32())<<8)
	return id
}

// EntryID returns the id of a transaction's entry, counting from 0.
func EntryID(transaction ledgerapi.TransactionID, position int) ledgerapi.EntryID {
	transaction[15] = byte(position + 1)
	return ledgerapi.EntryID(transaction)
}

// Floor sorts after the id of every transaction and entry committed before a time, and before all others.
func Floor(at time.Time) (id ledgerapi.TransactionID) {
	// An id counts whole microseconds, from 1970 for 2^48 milliseconds.
	micros := uint64(min(max(at.Add(time.Microsecond-1).UnixMicro(), 0), (1<<48-1)*1000))
	binary.BigEndian.PutUint64(id[:], micros/1000<<16|0x7000|micros%1000)
	return id
}

// Ceiling sorts after the id of every transaction and entry committed up to a time, and before all others.
func Ceiling(at time.Time) ledgerapi.TransactionID { return Floor(at.Add(time.Nanosecond)) }
