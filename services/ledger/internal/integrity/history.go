package integrity

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/ledgerway/ledgerway/services/ledger/internal/chain"
	"github.com/ledgerway/ledgerway/services/ledger/internal/store"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
)

// link is a stored transaction and the hash stored with it.
type link struct {
	ledgerapi.Transaction
	hash chain.Hash
}

// walkHistory reads every transaction once, in order.
func (c *check) walkHistory(ctx context.Context, saved *Head) error {
	var head Head
	savedFound := saved == nil || *saved == head
	var after [16]byte
	for more := true; more; {
		var links []link
		err := c.snapshot(ctx, func(tx pgx.Tx) (err error) {
			links, err = c.readChunk(ctx, tx, after)
			return err
		})
		if err != nil {
			return err
		}
		for i := range links {
			t := &links[i]
			c.checkEntries(&t.Transaction)
			if chain.Next(head.Hash, &t.Transaction) != t.hash {
				c.object(ledgerapi.ChainBroken, t.ID, "%s was altered, or the transaction before it was removed", t.Reference)
			}
			// Going on from the stored hash keeps one alteration from condemning all that follows.
			head, after = Head{t.Seq, t.hash}, t.ID
			savedFound = savedFound || *saved == head
		}
		c.report.Transactions += int64(len(links))
		more = len(links) == chunkSize
	}

	c.report.Head = head.String()
	if head.Hash != c.hash {
		c.object(ledgerapi.ChainBroken, "head", "the last transaction is not the one that the books ended with")
	}
	if !savedFound {
		c.object(ledgerapi.HeadMismatch, saved, "history does not pass through the saved head: it was rewritten or cut short")
	}
	return nil
}

// readChunk reads the next transactions, and every entry in their range, whether or not it belongs to one.
func (c *check) readChunk(ctx context.Context, tx pgx.Tx, after [16]byte) ([]link, error) {
	links := make([]link, 0, chunkSize)
	var t link
	var hash []byte
	err := each(ctx, tx, append(store.TransactionFields(&t.Transaction), &hash), func() {
		t.hash = chain.Hash{}
		copy(t.hash[:], hash)
		links = append(links, t)
	}, `SELECT `+store.TransactionColumns+`, t.hash FROM ledger_wallet.transactions t WHERE t.id >= $1 AND t.id < $2 ORDER BY t.id LIMIT $3`,
		following(after), c.end, chunkSize)
	if err != nil {
		return nil, err
	}

	end := [16]byte(c.end)
	if len(links) == chunkSize {
		end = following(links[chunkSize-1].ID)
	}
	var entry ledgerapi.Entry
	var createdBy string
	var createdAt time.Time
	rest := links
	return links, each(ctx, tx, append(store.EntryFields(&entry), &createdBy, &createdAt), func() {
		c.report.Entries++
		for len(rest) > 0 && rest[0].ID.Compare(entry.TransactionID) < 0 {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0].ID != entry.TransactionID {
			c.object(ledgerapi.StrayEntry, entry.ID, "its transaction does not exist")
			return
		}
		if owner := &rest[0]; createdBy != string(owner.CreatedBy) || !createdAt.Equal(owner.CompletedAt) {
			c.object(ledgerapi.ChainBroken, entry.ID, "its author or time is not that of %s", owner.Reference)
		}
		rest[0].Entries = append(rest[0].Entries, entry)
	}, `SELECT `+store.EntryColumns+`, e.created_by, e.created_at FROM ledger_wallet.ledgers e
		WHERE e.transaction_id >= $1 AND e.transaction_id < $2 ORDER BY e.transaction_id, e.id`, following(after), end)
}

// following returns the next id in order, or the first of all if given none.
func following(id [16]byte) [16]byte {
	if id == [16]byte{} {
		return id
	}
	for i := len(id) - 1; i >= 0; i-- {
		if id[i]++; id[i] != 0 {
			break
		}
	}
	return id
}

func (c *check) checkEntries(t *ledgerapi.Transaction) {
	paired := len(t.Entries) > 0 && len(t.Entries)%2 == 0
	for i, entry := range t.Entries {
		if paired {
			other := t.Entries[i^1]
			paired = entry.Amount > 0 && entry.CounterpartyEntryID == other.ID && entry.Signed() == -other.Signed()
		}
		c.tally.move(entry.AccountID, t.Currency, entry.BalanceAfter-entry.Signed(), entry.BalanceAfter)
	}
	if !paired {
		c.object(ledgerapi.Unbalanced, t.ID, "the entries of %s do not come in pairs that sum to zero", t.Reference)
	}
}
