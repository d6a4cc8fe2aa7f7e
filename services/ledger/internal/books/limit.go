package books

import (
	"fmt"
	"slices"
	"sync"
	"time"
	_ "time/tzdata" // every replica must agree on when a day begins

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Counter identifies the running total of a daily or monthly limit.
type Counter struct {
	Account ledgerapi.AccountID `json:"account"`
	Kind    ledgerapi.LimitKind `json:"kind"`
	Name    string              `json:"name"`
}

// Usage is a counter's total for the period that ends at ResetsAt.
type Usage struct {
	Used     money.Balance
	ResetsAt time.Time
}

// Counted says which period of which counter a hold was added to.
type Counted struct {
	Counter
	ResetsAt time.Time `json:"resetsAt"`
}

func counterOf(limit ledgerapi.Limit) Counter {
	return Counter{limit.AccountID, limit.Kind, limit.Name}
}

func checkLimits(limits []ledgerapi.Limit) *problem.Problem {
	for i, limit := range limits {
		if _, err := zone(limit.TimeZone); err != nil || limit.TimeZone == "Local" {
			return problem.Invalid(fmt.Sprintf("limits[%d].timeZone", i), "must be an IANA time zone, such as Africa/Douala")
		}
		if slices.ContainsFunc(limits[:i], func(other ledgerapi.Limit) bool { return counterOf(other) == counterOf(limit) }) {
			return problem.Invalid(fmt.Sprintf("limits[%d].name", i), "an earlier limit has the same account, kind and name")
		}
	}
	return nil
}

func (b *Books) wantLimits(limits []ledgerapi.Limit) {
	for _, limit := range limits {
		b.Accounts.Want(limit.AccountID)
		if limit.Kind != ledgerapi.LimitBalance {
			b.Usage.Want(counterOf(limit))
		}
	}
}

// count adds a payment that has just been reserved or settled to its limits, and refuses if it passes one.
func (b *Books) count(limits []ledgerapi.Limit, amount money.Amount) (counted []Counted, refusal *problem.Problem) {
	for i, limit := range limits {
		account := b.Accounts.get(limit.AccountID)
		if account == nil {
			return nil, problem.Invalid(fmt.Sprintf("limits[%d].accountId", i), "there is no account %s", limit.AccountID)
		}
		total := account.Balance + account.Incoming
		if limit.Kind != ledgerapi.LimitBalance {
			usage := b.Usage.edit(b, counterOf(limit))
			if !usage.ResetsAt.After(b.Head.Now) {
				*usage = Usage{ResetsAt: periodEnd(limit, b.Head.Now)}
			}
			usage.Used += money.Balance(amount)
			total = usage.Used
			counted = append(counted, Counted{counterOf(limit), usage.ResetsAt})
		}
		if total > money.Balance(limit.Max) {
			return nil, refuse(ledgerapi.CodeLimitExceeded, "This would pass the %s limit %q of %s.",
				limit.Kind, limit.Name, account.Currency.Format(money.Balance(limit.Max)))
		}
	}
	return counted, nil
}

// uncount takes a released hold out of the periods that are still running.
func (b *Books) uncount(counted []Counted, amount money.Amount) {
	for _, c := range counted {
		if b.Usage.get(c.Counter).ResetsAt.Equal(c.ResetsAt) {
			b.Usage.edit(b, c.Counter).Used -= money.Balance(amount)
		}
	}
}

func periodEnd(limit ledgerapi.Limit, now time.Time) time.Time {
	location, _ := zone(limit.TimeZone) // checkLimits has loaded it
	year, month, day := now.In(location).Date()
	if limit.Kind == ledgerapi.LimitMonthly {
		month, day = month+1, 0
	}
	end := time.Date(year, month, day+1, 0, 0, 0, 0, location)
	// Where summer time skips midnight, Date may answer with the evening before.
	if end.Hour() == 23 {
		end = end.Add(time.Hour)
	}
	return end.UTC()
}

var zones sync.Map // of names to *time.Location, as loading one parses a file

func zone(name string) (*time.Location, error) {
	if known, ok := zones.Load(name); ok {
		return known.(*time.Location), nil
	}
	location, err := time.LoadLocation(name)
	if err == nil {
		zones.Store(name, location)
	}
	return location, err
}
