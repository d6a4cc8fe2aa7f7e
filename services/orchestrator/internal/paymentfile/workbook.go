package paymentfile

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Limits on what a workbook unpacks to. Large sheets and strings go to temporary files; all else is held in memory.
const (
	maxUnpackedBytes = 256 << 20
	maxResidentBytes = 16 << 20
	spillBytes       = 1 << 20
	maxElementBytes  = 1 << 20
	maxParts         = 1000
	maxStrings       = 10 * MaxRows
	maxColumns       = 256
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
		case t.header == nil:
		case paying != "":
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

// checkArchive refuses a workbook that would take too much memory, or that is damaged,
// since the library would take a broken sheet for a shorter one.
func checkArchive(content []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return notAWorkbook()
	}
	var unpacked, resident uint64
	var streamed []*zip.File
	for _, part := range archive.File {
		size, name := min(part.UncompressedSize64, maxUnpackedBytes+1), strings.ToLower(part.Name)
		spills := strings.HasPrefix(name, "xl/worksheets/sheet") || name == "xl/sharedstrings.xml"
		if spills {
			streamed = append(streamed, part)
		}
		if unpacked += size; !spills || size <= spillBytes {
			resident += size
		}
	}
	if unpacked > maxUnpackedBytes || resident > maxResidentBytes || len(archive.File) > maxParts {
		return tooLarge()
	}
	for _, part := range streamed {
		if err := checkPart(part); err != nil {
			return err
		}
	}
	return nil
}

// checkPart requires well-formed XML in which no row or string is huge.
func checkPart(part *zip.File) error {
	source, err := part.Open()
	if err != nil {
		return notAWorkbook()
	}
	defer source.Close()
	allowance := &io.LimitedReader{R: source, N: maxElementBytes}
	decoder := xml.NewDecoder(allowance)
	for elements := 0; elements <= maxStrings; {
		token, err := decoder.Token()
		switch end, ended := token.(xml.EndElement); {
		case allowance.N <= 0:
			return tooLarge()
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return notAWorkbook()
		case ended && (end.Name.Local == "row" || end.Name.Local == "si"):
			allowance.N = maxElementBytes
			elements++
		}
	}
	return tooLarge()
}

func notAWorkbook() error {
	return unreadable("it is damaged, or is an archive other than an .xlsx workbook; save it again as .xlsx or CSV")
}

func tooLarge() error {
	return problem.New(http.StatusRequestEntityTooLarge, problem.TooLarge, "The workbook unpacks to too much. Save its list of payments alone, or as CSV.")
}
