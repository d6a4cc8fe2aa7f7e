package paymentfile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ledgerway/ledgerway/services/platform/money"
)

var (
	units = map[money.Currency][]string{
		money.XAF: {"xaf", "fcfa", "cfa", "f", "fr", "frs", "francs", "francscfa"},
		money.XOF: {"xof", "fcfa", "cfa", "f", "fr", "frs", "francs", "francscfa"},
		money.EUR: {"eur", "euro", "euros", "€"},
	}
	numberAndUnit = regexp.MustCompile(`^([\pL\p{Sc} ]*)(\d[\d., ]*?) ?((?:[\pL\p{Sc}][\pL. ]*)?)$`)
	ambiguous     = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	// Each has the whole part, then the decimals. Thousands come in threes.
	numberForms = []*regexp.Regexp{
		regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?: \d{3})+)(?:[.,](\d+))?$`),
		regexp.MustCompile(`^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?$`),
		regexp.MustCompile(`^([1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?$`),
	}
	errNotAnAmount = errors.New("is not a number above zero, such as 150000 or 150 000")
)

// readAmount reads francs or euros, as people write them, into minor units.
func readAmount(typed string, currency money.Currency) (money.Amount, error) {
	if typed = unmarked(typed); typed == "" {
		return 0, errMissing
	}
	amount, err := minorUnits(typed, currency)
	if err != nil {
		return 0, fmt.Errorf("%s %w", quote(typed), err)
	}
	return amount, nil
}

func minorUnits(typed string, currency money.Currency) (money.Amount, error) {
	if parts := scientific.FindStringSubmatch(typed); parts != nil {
		// It is exact only if it shows every digit down to the minor unit.
		exponent, err := strconv.ParseUint(parts[3], 10, 8)
		if err != nil || len(parts[2]) < int(exponent)+currency.Decimals() {
			return 0, errors.New("may have lost digits in the spreadsheet; write it in full")
		}
		return scale(parts[1]+parts[2][:exponent], parts[2][exponent:], currency)
	}
	spaced := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '\'' || r == '’' {
			return ' '
		}
		return r
	}, typed)
	parts := numberAndUnit.FindStringSubmatch(spaced)
	if parts == nil {
		return 0, errNotAnAmount
	}
	number := parts[2]
	switch unit := parts[1] + parts[3]; {
	case unit != "" && !names(unit, currency):
		return 0, fmt.Errorf("is not a plain sum in %s, the currency of the paying account", currency)
	case ambiguous.MatchString(number):
		return 0, errors.New("is ambiguous: its mark may part thousands or decimals; write thousands with a space, or with nothing")
	}
	for _, form := range numberForms {
		if parts := form.FindStringSubmatch(number); parts != nil {
			return scale(parts[1], parts[2], currency)
		}
	}
	return 0, errNotAnAmount
}

var thousandsMarks = strings.NewReplacer(" ", "", ".", "", ",", "")

func scale(whole, decimals string, currency money.Currency) (money.Amount, error) {
	decimals = strings.TrimRight(decimals, "0")
	switch missing := currency.Decimals() - len(decimals); {
	case missing >= 0:
		decimals += strings.Repeat("0", missing)
	case currency.Decimals() == 0:
		return 0, fmt.Errorf("has decimals, and %s has no cents; round it", currency)
	default:
		return 0, errors.New("has a fraction of a cent; round it")
	}
	minor, err := strconv.ParseInt(thousandsMarks.Replace(whole)+decimals, 10, 64)
	switch {
	case err != nil || money.Amount(minor) > money.MaxAmount:
		return 0, errors.New("is too large")
	case minor == 0:
		return 0, errNotAnAmount
	}
	return money.Amount(minor), nil
}

// names reports whether a unit is a way to write the currency.
func names(unit string, currency money.Currency) bool {
	return slices.Contains(units[currency], strings.Join(words(unit), ""))
}
