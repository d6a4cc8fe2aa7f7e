package books

import (
	"sort"
	"time"

	"github.com/ledgerway/ledgerway/simulator/control"
)

// tally keeps running totals of amounts, so that any period is summed by a binary search.
type tally []mark

type mark struct {
	unixMicro int64
	total     control.Cents
}

func (t *tally) add(at time.Time, amount control.Cents) {
	*t = append(*t, mark{at.UnixMicro(), t.total() + amount})
}

func (t tally) total() control.Cents {
	if len(t) == 0 {
		return 0
	}
	return t[len(t)-1].total
}

// until returns the part of the tally up to and including a moment.
func (t tally) until(at time.Time) tally {
	return t[:sort.Search(len(t), func(i int) bool { return t[i].unixMicro > at.UnixMicro() })]
}

// since counts and sums the amounts after a moment.
func (t tally) since(at time.Time) (int, control.Cents) {
	earlier := t.until(at)
	return len(t) - len(earlier), t.total() - earlier.total()
}
