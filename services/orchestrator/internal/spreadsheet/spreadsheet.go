// Package spreadsheet writes CSV files that a spreadsheet opens without running or rewriting anyone's text.
package spreadsheet

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// ContentType is that of the files.
const ContentType = "text/csv; charset=utf-8"

// Cell is a value that is safe to write.
type Cell string

// A spreadsheet that expects another separator cuts a cell at one of these, quoted or not.
var innerFormula = regexp.MustCompile(`([,;\t\r\n][ "]*)([=+@-])`)

// Text marks with an apostrophe whatever could be taken for a formula, a number or a date.
func Text(text string) Cell {
	if first, _ := utf8.DecodeRuneInString(text); text != "" && !unicode.IsLetter(first) {
		text = "'" + text
	}
	return Cell(innerFormula.ReplaceAllString(text, "$1'$2"))
}

// Writer writes rows in one dialect.
type Writer struct {
	csv         *csv.Writer
	decimalMark string
}

// NewWriter begins a file with its column names.
func NewWriter(out io.Writer, format orchestratorapi.Format, columns ...Cell) (*Writer, error) {
	w := &Writer{csv: csv.NewWriter(out), decimalMark: "."}
	w.csv.UseCRLF = true
	if format == orchestratorapi.FormatFrenchCSV {
		w.csv.Comma, w.decimalMark = ';', ","
	}
	// Without a byte-order mark, Excel reads accents as Windows-1252.
	columns[0] = "\uFEFF" + columns[0]
	return w, w.Row(columns...)
}

// Amount writes minor units as a number of francs or euros.
func (w *Writer) Amount(currency money.Currency, minor money.Balance) Cell {
	number, _, _ := strings.Cut(currency.Format(minor), " ")
	return Cell(strings.Replace(number, ".", w.decimalMark, 1))
}

// Row adds a row.
func (w *Writer) Row(cells ...Cell) error {
	record := make([]string, len(cells))
	for i, cell := range cells {
		record[i] = string(cell)
	}
	return w.csv.Write(record)
}

// Flush ends the file.
func (w *Writer) Flush() error {
	w.csv.Flush()
	return w.csv.Error()
}
