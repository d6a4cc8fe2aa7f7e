package paymentfile

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/ledgerway/ledgerway/services/platform/problem"
)

func (r *reader) readWorkbook(content []byte) error {
	if err := checkArchive(content); err != nil {
		return err
	}
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: maxUnpackedBytes, UnzipXMLSizeLimit: spillBytes})
	if book != nil {
		defer book.Close()
	}
	if err != nil || book.SheetCount == 0 {
		return notAWorkbook()
	}
	sheets := book.GetSheetList()
	if r.Sheet != "" && !slices.Contains(sheets, r.Sheet) {
		return problem.Invalid("sheet", "the workbook has no such sheet")
	}
	var paying string
	for _, sheet := range sheets {
		if visible, _ := book.GetSheetVisible(sheet); sheet != r.Sheet && (r.Sheet != "" || !visible) {
			continue
		}
		t := &table{reader: r}
		switch err := t.readSheet(book, sheet); {
		case t.header == nil && !problem.Is(err, problem.TooLarge):
		case t.header != nil && paying != "":
			return unreadable("the sheets %s and %s both list payments; choose one with the sheet parameter", quote(paying), quote(sheet))
		case err != nil:
			return err
		default:
			paying = sheet
		}
	}
	if paying == "" {
		return noHeader()
	}
	return nil
}

func (t *table) readSheet(book *excelize.File, sheet string) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return notAWorkbook()
	}
	defer rows.Close()
	for line := 1; rows.Next(); line++ {
		hidden := rows.GetRowOpts().Hidden
		// Raw values have every digit, whatever a cell's format shows.
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return notAWorkbook()
		}
		if t.cellBytes += len(cells) + len(strings.Join(cells, "")); t.cellBytes > MaxBytes {
			return tooLarge()
		}
		cells = cells[:min(len(cells), maxColumns)]
		if hidden && t.header.cell(cells, amountColumn) != "" {
			t.Faults.Add(line, "it is hidden or filtered out; show it to pay it, or delete it")
			continue
		}
		for i, cell := range cells {
			cells[i] = plainNumber(cell)
		}
		if err := t.row(line, cells); err != nil {
			return err
		}
	}
	if rows.Error() != nil {
		return notAWorkbook()
	}
	return nil
}

var storedFloat = regexp.MustCompile(`^\d+\.(?:0|\d{7,}|(\d+)E\+?(\d+))$`)

// plainNumber undoes what binary storage does to a number: 19.989999999999995 is 19.99, and 6.71234567E8
// is 671234567. An exponent that stands for missing digits is left to be refused.
func plainNumber(cell string) string {
	parts := storedFloat.FindStringSubmatch(cell)
	if parts == nil {
		return cell
	}
	if exponent, _ := strconv.Atoi(parts[2]); exponent > len(parts[1]) {
		return cell
	}
	stored, _ := strconv.ParseFloat(cell, 64)
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(stored, 'f', 6, 64), "0"), ".")
}
