package directkit

import (
	"math"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/books"
)

// query reads URL parameters, whatever their case, and remembers the last fault among them.
type query struct {
	values url.Values
	err    error
}

func (c *call) query() *query {
	q := &query{values: url.Values{}}
	parsed, err := url.ParseQuery(c.http.Request.URL.RawQuery)
	if err != nil {
		// Going on without the faulty filter would answer with other people's transactions.
		q.err = badInput("The query string is malformed")
	}
	for name, values := range parsed {
		q.values[strings.ToLower(name)] = values
	}
	return q
}

func (q *query) all(name string) []string { return q.values[strings.ToLower(name)] }

func (q *query) get(name string) string { return q.values.Get(strings.ToLower(name)) }

func (q *query) text(name string, maxLength int) string {
	value := q.get(name)
	if utf8.RuneCountInString(value) > maxLength {
		q.err = badInput("The field %s breaks the rule max=%d", name, maxLength)
	}
	return value
}

// number returns 0 for an absent parameter.
func (q *query) number(name string, least, most int64) int64 {
	text := q.get(name)
	if text == "" {
		return 0
	}
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil || value < least || value > most {
		q.err = badInput("The field %s must be a whole number from %d to %d", name, least, most)
	}
	return value
}

func (q *query) transactionID() control.TransactionID {
	return control.TransactionID(q.number("transactionId", 1, math.MaxInt64))
}

// date reads Unix seconds, and returns the zero time for an absent parameter.
func (q *query) date(name string) time.Time {
	const earliest, twelveDigits = -9_999_999_999, 999_999_999_999
	if q.get(name) == "" {
		return time.Time{}
	}
	return time.Unix(q.number(name, earliest, twelveDigits), 0)
}

// endDate includes the whole of the second that it names.
func (q *query) endDate(name string) time.Time {
	date := q.date(name)
	if date.IsZero() {
		return date
	}
	return date.Add(time.Second - 1)
}

func (q *query) period(from, to string) books.Period {
	return books.Period{From: q.date(from), To: q.endDate(to)}
}

func (q *query) paging() books.Paging {
	return books.Paging{Number: int(q.number("page", 1, math.MaxInt32)), Size: int(q.number("limit", 1, math.MaxInt32))}
}
