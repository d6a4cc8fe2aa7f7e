package books

import (
	"sort"
	"time"

	"github.com/ledgerway/ledgerway/simulator/control"
)

// list holds transactions in order of time.
type list []*control.Transaction

// with appends a transaction, unless it is already the last.
func (l list) with(tx *control.Transaction) list {
	if len(l) > 0 && l[len(l)-1] == tx {
		return l
	}
	return append(l, tx)
}

// firstWhere finds by bisection where a condition starts to hold.
func (l list) firstWhere(holds func(*control.Transaction) bool) int {
	return sort.Search(len(l), func(i int) bool { return holds(l[i]) })
}

// during narrows a list that is sorted by date to a period.
func (l list) during(period Period, date func(*control.Transaction) time.Time) list {
	l = l[l.firstWhere(func(tx *control.Transaction) bool { return !date(tx).Before(period.From) }):]
	return l[:l.firstWhere(func(tx *control.Transaction) bool { return !period.contains(date(tx)) })]
}

func (l list) where(keep func(*control.Transaction) bool) list {
	var kept list
	for _, tx := range l {
		if keep(tx) {
			kept = append(kept, tx)
		}
	}
	return kept
}

func createdAt(tx *control.Transaction) time.Time  { return tx.CreatedAt }
func executedAt(tx *control.Transaction) time.Time { return tx.ExecutedAt }

// Period includes both its ends. A zero end is open.
type Period struct{ From, To time.Time }

func (p Period) contains(at time.Time) bool {
	return !at.Before(p.From) && (p.To.IsZero() || !at.After(p.To))
}

// index finds one family of transactions by each field that Lemonway can search.
type index struct {
	all           list
	byReference   map[string]list // The only one with hidden attempts, which may have consumed a reference.
	byComment     map[string]list
	byPrivateData map[string]list
}

func newIndex() index {
	return index{byReference: map[string]list{}, byComment: map[string]list{}, byPrivateData: map[string]list{}}
}

func (x *index) add(tx *control.Transaction) {
	x.all = append(x.all, tx)
	x.addReference(tx)
	if tx.Comment != "" {
		x.byComment[tx.Comment] = append(x.byComment[tx.Comment], tx)
	}
	for _, value := range tx.PrivateData {
		x.byPrivateData[value] = x.byPrivateData[value].with(tx)
	}
}

func (x *index) addReference(tx *control.Transaction) {
	if tx.Reference != "" {
		x.byReference[tx.Reference] = append(x.byReference[tx.Reference], tx)
	}
}
