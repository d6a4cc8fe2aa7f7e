// Package phone gives each phone number one spelling.
package phone

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/nyaruka/phonenumbers"

	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
)

const gabon = 241

// gabonOperators gives the digit that 2019 put in place of a number's leading zero, by the digit after it.
var gabonOperators = map[byte]string{'1': "1", '2': "6", '5': "6", '6': "6", '4': "7", '7': "7"}

// Known reports whether numbers can be read in a country.
func Known(country orchestratorapi.Country) bool {
	return phonenumbers.GetCountryCodeForRegion(string(country)) != 0
}

// Canonical reads a number as someone in the given country would mean it, and
// returns its E.164 form. With no country, the number must be international.
func Canonical(typed string, country orchestratorapi.Country) (string, error) {
	// The library would read letters as keypad digits, and skip or cut at other signs.
	var plain strings.Builder
	for _, r := range typed {
		switch {
		case '0' <= r && r <= '9', r == '+' && plain.Len() == 0:
			plain.WriteRune(r)
		case !unicode.In(r, unicode.White_Space, unicode.Pd, unicode.Cf) && !strings.ContainsRune(".()", r):
			return "", errors.New("must have only digits, spaces, dots, dashes, brackets and a leading +")
		}
	}
	digits := plain.String()
	if rest, international := strings.CutPrefix(digits, "00"); international {
		digits = "+" + rest
	}

	number, err := phonenumbers.Parse(digits, string(country))
	if err == nil && number.GetCountryCode() == gabon {
		number, err = phonenumbers.Parse("+241"+currentGabonese(number.GetNationalNumber()), "")
	}
	switch {
	case err == nil && phonenumbers.IsValidNumber(number):
		return phonenumbers.Format(number, phonenumbers.E164), nil
	case country == "" || strings.HasPrefix(digits, "+"):
		return "", errors.New("is not a valid number in international form, such as +237671234567")
	default:
		return "", fmt.Errorf("is not a valid number in %s; begin another country's with + and its code", country)
	}
}

// currentGabonese rewrites a number from before 2019, which the library takes for a different one.
func currentGabonese(national uint64) string {
	digits := strconv.FormatUint(national, 10)
	if len(digits) == 7 {
		return gabonOperators[digits[0]] + digits
	}
	return digits
}
