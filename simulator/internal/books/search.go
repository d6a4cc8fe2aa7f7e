package books

import (
	"slices"
	"strings"
	"time"

	"github.com/ledgerway/ledgerway/simulator/control"
)

// Query selects the transactions that match all its non-zero fields.
type Query struct {
	ID          control.TransactionID
	Reference   string
	Comment     string
	PrivateData []string
	Created     Period
	Paging      Paging
}

// Results is a page of transactions.
type Results = Page[control.Transaction]

// SearchP2Ps finds P2Ps, as late and as loosely as the settings say.
func (b *Books) SearchP2Ps(query Query) (Results, error) {
	b.lock()
	defer b.mu.Unlock()
	query.Created.To = b.searchHorizon()
	if part := query.Reference; part != "" && b.Settings().SearchBySubstring {
		query.Reference = ""
		found := b.p2ps.find(query).where(func(tx *control.Transaction) bool { return strings.Contains(tx.Reference, part) })
		return b.searchResults(found, query.Paging)
	}
	return b.searchResults(b.p2ps.find(query), query.Paging)
}

// SearchMoneyIns finds wires, card payments and chargebacks.
func (b *Books) SearchMoneyIns(query Query) (Results, error) {
	b.lock()
	defer b.mu.Unlock()
	return b.searchResults(b.moneyIns.find(query), query.Paging)
}

// SearchWires finds the wires received in a period.
func (b *Books) SearchWires(period Period, paging Paging) (Results, error) {
	b.lock()
	defer b.mu.Unlock()
	return b.searchResults(b.wires.during(period, createdAt), paging)
}

// SearchMoneyOuts finds withdrawals.
func (b *Books) SearchMoneyOuts(query Query) (Results, error) {
	b.lock()
	defer b.mu.Unlock()
	return b.searchResults(b.moneyOuts.find(query), query.Paging)
}

// History lists a wallet's transactions of every kind.
func (b *Books) History(wallet string, created, executed Period, paging Paging) (Results, error) {
	b.lock()
	defer b.mu.Unlock()
	a := b.byID[wallet]
	if a == nil {
		return Results{}, CodeWalletNotFound
	}
	found, date := a.history.during(created, createdAt), createdAt
	if executed != (Period{}) {
		found, date = a.executed.during(executed, executedAt), executedAt
		if created != (Period{}) {
			found = found.where(func(tx *control.Transaction) bool { return created.contains(tx.CreatedAt) })
		}
	}
	horizon := b.searchHorizon()
	if horizon.IsZero() {
		return b.results(found, nil, paging), nil
	}
	recent := found.firstWhere(func(tx *control.Transaction) bool { return date(tx).After(horizon) })
	shown := found[recent:].where(func(tx *control.Transaction) bool {
		return tx.Kind != control.KindP2P || !tx.CreatedAt.After(horizon)
	})
	return b.results(found[:recent], shown, paging), nil
}

const controlPageSize = 1000

// Transactions lists what really happened after a cursor, with no lag and nothing hidden.
// A wallet's list is its history, which has no hidden attempts.
func (b *Books) Transactions(filter control.TransactionFilter, after control.TransactionID) control.TransactionPage {
	b.lock()
	defer b.mu.Unlock()
	found := b.transactions
	if reference := filter.Reference; reference != "" {
		found = slices.Concat(b.p2ps.byReference[reference], b.moneyIns.byReference[reference], b.moneyOuts.byReference[reference])
		slices.SortFunc(found, func(x, y *control.Transaction) int { return int(x.ID - y.ID) })
		found = found.where(func(tx *control.Transaction) bool {
			return filter.Wallet == "" || tx.From == filter.Wallet || tx.To == filter.Wallet
		})
	} else if filter.Wallet != "" {
		found = nil
		if a := b.byID[filter.Wallet]; a != nil {
			found = a.history
		}
	}
	found = found[found.firstWhere(func(tx *control.Transaction) bool { return tx.ID > after }):]
	page := control.TransactionPage{Transactions: []control.Transaction{}}
	if len(found) > controlPageSize {
		found = found[:controlPageSize]
		page.Next = found[controlPageSize-1].ID
	}
	for _, tx := range found {
		page.Transactions = append(page.Transactions, *tx)
	}
	return page
}

// searchHorizon is the date of the youngest P2P that a search may show, or zero without a lag.
func (b *Books) searchHorizon() time.Time {
	if lag := time.Duration(b.Settings().SearchLag); lag > 0 {
		return b.now.Add(-lag)
	}
	return time.Time{}
}

// find starts from the shortest list that a criterion gives, and reads it only if there are several.
func (x *index) find(query Query) list {
	var lists []list
	if query.ID != 0 {
		from := x.all.firstWhere(func(tx *control.Transaction) bool { return tx.ID >= query.ID })
		lists = append(lists, x.all[from:min(from+1, len(x.all))].where(query.matches))
	}
	if query.Reference != "" {
		lists = append(lists, x.byReference[query.Reference].where(query.matches))
	}
	if query.Comment != "" {
		lists = append(lists, x.byComment[query.Comment])
	}
	for _, value := range query.PrivateData {
		lists = append(lists, x.byPrivateData[value])
	}
	if len(lists) == 0 {
		return x.all.during(query.Created, createdAt)
	}
	found := slices.MinFunc(lists, func(a, b list) int { return len(a) - len(b) }).during(query.Created, createdAt)
	if len(lists) > 1 {
		found = found.where(query.matches)
	}
	return found
}

func (q Query) matches(tx *control.Transaction) bool {
	return !tx.Hidden &&
		(q.ID == 0 || tx.ID == q.ID) &&
		(q.Reference == "" || tx.Reference == q.Reference) &&
		(q.Comment == "" || tx.Comment == q.Comment) &&
		!slices.ContainsFunc(q.PrivateData, func(value string) bool { return !slices.Contains(tx.PrivateData, value) })
}

func (b *Books) searchResults(found list, paging Paging) (Results, error) {
	if len(found) == 0 && !b.Settings().SearchMissIsEmpty {
		return Results{}, CodeTransactionNotFound
	}
	return b.results(found, nil, paging), nil
}

// results pages through two lists as one, to spare copying a long one.
func (b *Books) results(head, tail list, paging Paging) Results {
	settings, total := b.Settings(), len(head)+len(tail)
	return cut(total, paging, settings, func(i int) control.Transaction {
		if settings.NewestFirst {
			i = total - 1 - i
		}
		if i < len(head) {
			return *head[i]
		}
		return *tail[i-len(head)]
	})
}
