package locale

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/ledgerway/ledgerway/services/platform/money"
)

const noBreak = "\u00a0"

// symbols are those of the Unicode CLDR, which are the same in both languages.
var symbols = map[money.Currency]string{money.XAF: "FCFA", money.XOF: "F\u202fCFA", money.EUR: "€"}

// Number writes a whole number with its thousands apart.
func (l *Locale) Number(n int64) string {
	switch {
	case n < 0:
		return "−" + l.Number(-n)
	case n < 1000:
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s%s%03d", l.Number(n/1000), l.thousands, n%1000)
}

// Money writes a number of minor units, as in €1,234.50 or 1 234,50 €.
func (l *Locale) Money(currency money.Currency, minor int64) string {
	if minor < 0 {
		return "−" + l.Money(currency, -minor)
	}
	figure := l.Number(minor)
	if currency.Decimals() > 0 {
		figure = fmt.Sprintf("%s%s%02d", l.Number(minor/100), l.decimal, minor%100)
	}
	switch {
	case l == French:
		return figure + noBreak + symbols[currency]
	case currency == money.EUR:
		return symbols[currency] + figure
	}
	return symbols[currency] + noBreak + figure
}

// Day writes a day and its month.
func (l *Locale) Day(at time.Time) string {
	return strconv.Itoa(at.Day()) + noBreak + strings.Fields(l.Text("time.months"))[at.Month()-1]
}

// Moment writes a date and a time, to the second.
func (l *Locale) Moment(at time.Time) string { return l.Day(at) + at.Format(noBreak+"2006, 15:04:05") }

// Duration writes a length of time in the largest unit that suits it.
func (l *Locale) Duration(length time.Duration) string {
	switch {
	case length < 2*time.Minute:
		return l.Text("time.seconds", max(0, length/time.Second))
	case length < 2*time.Hour:
		return l.Text("time.minutes", length/time.Minute)
	case length < 48*time.Hour:
		return l.Text("time.hours", length/time.Hour)
	}
	return l.Text("time.days", length/(24*time.Hour))
}
