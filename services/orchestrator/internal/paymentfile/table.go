package paymentfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/ledgerway/ledgerway/services/platform/money"
)

// maxTitleLines is how far down the header may be.
const maxTitleLines = 50

// remark is a line of words, such as a footer, as opposed to a mistyped number.
var remark = regexp.MustCompile(`^\D*\pL{2}`)

func noHeader() error {
	return unreadable("none of its first %d lines names the columns; it needs a column headed Téléphone or Phone and one headed Montant or Amount, or else to be a bare JSON array", maxTitleLines)
}

// table reads the rows of a CSV file or a sheet: titles, the header, payments and totals.
type table struct {
	*reader
	header   header
	headings []string
	// sum and subtotal count the payments since the header and since the last total.
	sum, subtotal money.Balance
}

func (t *table) row(line int, cells []string) (err error) {
	for i := range cells {
		cells[i] = trim(cells[i])
	}
	filled := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
	if t.header == nil {
		if line > maxTitleLines {
			return noHeader()
		}
		t.headings = slices.Clone(cells)
		t.header, err = readHeader(line, cells, t.Currency)
		return err
	}

	number, typed := t.header.cell(cells, phoneColumn), t.header.cell(cells, amountColumn)
	amount, amountFault := readAmount(typed, t.Currency)
	switch {
	case len(filled) == 0, slices.Equal(cells, t.headings):
		return nil
	case !strings.ContainsFunc(number, unicode.IsDigit) && t.labelledTotal(cells):
		t.total(line, amount)
		return nil
	case len(filled) == 1 && filled[0] == cells[0] && remark.MatchString(cells[0]):
		t.Warnings.Add(line, "%s is not a payment, and is left out", quote(cells[0]))
		return nil
	}
	if unit := t.header.cell(cells, currencyColumn); unit != "" && !names(unit, t.Currency) {
		amountFault = fmt.Errorf("is in %s, and the paying account is in %s", quote(unit), t.Currency)
	}
	t.sum, t.subtotal = t.sum+money.Balance(amount), t.subtotal+money.Balance(amount)
	t.add(Row{
		Line: line, Phone: number, Amount: amount,
		Name: t.header.cell(cells, nameColumn), Description: t.header.cell(cells, descriptionColumn),
	}, amountFault)
	return t.count()
}

// labelledTotal disregards a named person's description, such as "Solde total".
func (t *table) labelledTotal(cells []string) bool {
	if at, described := t.header[descriptionColumn]; described && at < len(cells) && t.header.cell(cells, nameColumn) != "" {
		cells = slices.Concat(cells[:at], cells[at+1:])
	}
	return slices.ContainsFunc(cells, saysTotal)
}

func saysTotal(cell string) bool {
	return slices.ContainsFunc(words(cell), func(word string) bool {
		return slices.Contains([]string{"total", "totals", "totaux", "subtotal", "somme", "sum"}, word)
	})
}

// total compares a total with the rows above it, as a difference may mean that one is lost.
func (t *table) total(line int, stated money.Amount) {
	if total := money.Balance(stated); total != 0 && total != t.sum && total != t.subtotal {
		t.Warnings.Add(line, "the total is %s, but the payments above it come to %s", t.Currency.Format(total), t.Currency.Format(t.sum))
	}
	t.subtotal = 0
}
