package paymentfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// maxLineBytes bounds the cells of one record.
const maxLineBytes = 64 << 10

func (r *reader) readCSV(text []byte) error {
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	for line := range bytes.Lines(text) {
		if len(line) > maxLineBytes {
			return unreadable("it has a line of more than %d bytes, so it is not a list of payments in CSV", maxLineBytes)
		}
	}
	// The separator is the one that makes a header of one of the first lines.
	for _, separator := range ";,\t|" {
		t := &table{reader: r}
		if err := t.readRecords(text, separator); t.header != nil {
			return err
		}
	}
	return noHeader()
}

func (t *table) readRecords(text []byte, separator rune) error {
	records := csv.NewReader(bytes.NewReader(text))
	records.Comma, records.FieldsPerRecord, records.ReuseRecord = separator, -1, true
	records.LazyQuotes, records.TrimLeadingSpace = true, separator != '\t'
	for {
		start := records.InputOffset()
		cells, err := records.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return unreadable("%v", err)
		}
		line, _ := records.FieldPos(0)
		if t.header != nil && t.misshapen(line, cells, text[start:records.InputOffset()], separator) {
			continue
		}
		if err := t.row(line, cells); err != nil {
			return err
		}
	}
}

// misshapen reports a record whose cells are not those that its author meant.
func (t *table) misshapen(line int, cells []string, source []byte, separator rune) bool {
	switch {
	case slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") }) && !wellQuoted(source, separator):
		t.Faults.Add(line, "a quotation mark is not closed, and hides the lines that follow")
	case len(cells) > len(t.headings) && trim(strings.Join(cells[len(t.headings):], "")) != "":
		t.Faults.Add(line, "it has more cells than the header; put quotation marks around a value that contains %q", separator)
	case separator == ',' && t.splitAmount(cells):
		t.Faults.Add(line, "%s may belong to the amount before it; write that amount without a comma, or between quotation marks", quote(cells[t.header[amountColumn]+1]))
	default:
		return false
	}
	return true
}

func wellQuoted(source []byte, separator rune) bool {
	strict := csv.NewReader(bytes.NewReader(source))
	strict.Comma, strict.TrimLeadingSpace = separator, separator != '\t'
	_, err := strict.Read()
	return err == nil
}

// splitAmount notices 12,50 or 1,500 without quotation marks, by its shape or because its end
// falls in a column that is not for numbers.
func (t *table) splitAmount(cells []string) bool {
	next := t.header[amountColumn] + 1
	if next >= len(cells) || !amountEnd.MatchString(cells[next]) {
		return false
	}
	thousands := len(cells[next]) == 3 && len(trim(cells[next-1])) <= 3
	return thousands || len(cells) > len(t.headings) || t.headings[next] == "" || slices.Contains(slices.Collect(maps.Values(t.header)), next)
}

var amountEnd = regexp.MustCompile(`^\d{1,3}(\.\d+)?$`)
