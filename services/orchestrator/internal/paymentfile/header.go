package paymentfile

import (
	"slices"
	"strings"

	"github.com/ledgerway/ledgerway/services/platform/money"
)

type column string

const (
	phoneColumn       column = "phone number"
	amountColumn      column = "amount"
	nameColumn        column = "name"
	descriptionColumn column = "description"
	currencyColumn    column = "currency"
)

// labels gives the headings of each column, less their accents, spaces, fillers and currency.
// They are matched whole, so that "Montant brut" is never paid in place of "Montant net".
var labels = map[column][]string{
	phoneColumn: {
		"telephone", "tel", "phone", "mobile", "portable", "msisdn", "gsm", "phonenumber", "mobilenumber", "mobilephone",
		"telephonenumber", "telephoneportable", "telephonemobile", "mobilemoney", "momo",
	},
	amountColumn:      {"montant", "amount", "somme", "net", "montantnet", "netamount", "salairenet", "netpay"},
	nameColumn:        {"nom", "name", "beneficiaire", "nomcomplet", "fullname", "nomprenom", "nomprenoms", "nomsprenoms", "payee", "beneficiary"},
	descriptionColumn: {"motif", "description", "libelle", "objet", "reason", "commentaire", "comment", "memo"},
	currencyColumn:    {"devise", "currency", "monnaie"},
}

var fillers = []string{"n", "no", "numero", "de", "du", "en", "in", "et", "a", "payer", "verser"}

// header gives the place of each column that a file has.
type header map[column]int

// columnOf returns the column that a heading names, if any, and the currency that it mentions.
func columnOf(heading string) (named column, unit string) {
	kept := slices.DeleteFunc(words(heading), func(word string) bool {
		if slices.ContainsFunc(money.Currencies, func(currency money.Currency) bool { return slices.Contains(units[currency], word) }) {
			unit += word
			return true
		}
		return slices.Contains(fillers, word)
	})
	for candidate, spellings := range labels {
		if slices.Contains(spellings, strings.Join(kept, "")) {
			return candidate, unit
		}
	}
	return "", ""
}

// readHeader returns nil if the row is not a header, which has a phone and an amount column.
func readHeader(line int, cells []string, currency money.Currency) (header, error) {
	found := header{}
	var fault error
	for i, heading := range cells {
		named, unit := columnOf(heading)
		first, twice := found[named]
		switch {
		case named == "":
		case twice && named != nameColumn && named != descriptionColumn:
			fault = unreadable("on line %d, both %s and %s could be the %s; rename or remove one", line, quote(cells[first]), quote(heading), named)
		case unit != "" && !names(unit, currency):
			found[named], fault = i, unreadable("on line %d, the column %s is not in %s, the currency of the paying account", line, quote(heading), currency)
		case !twice:
			found[named] = i
		}
	}
	if !found.has(phoneColumn) || !found.has(amountColumn) {
		return nil, nil
	}
	return found, fault
}

func (h header) has(named column) bool {
	_, ok := h[named]
	return ok
}

func (h header) cell(cells []string, named column) string {
	if i, ok := h[named]; ok && i < len(cells) {
		return cells[i]
	}
	return ""
}
