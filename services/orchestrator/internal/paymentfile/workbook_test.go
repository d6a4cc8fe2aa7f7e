package paymentfile

import (
	"archive/zip"
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

const sheetPart = "xl/worksheets/sheet2.xml"

// workbook has a sheet of notes, then a payroll in EUR, as changed by edit.
func workbook(t *testing.T, edit func(*excelize.File) error) []byte {
	book := excelize.NewFile()
	_, err := book.NewSheet("Mars")
	require.NoError(t, err)
	require.NoError(t, book.SetCellValue("Sheet1", "A1", "Notes"))
	for cell, row := range map[string][]any{
		"A1": {"Paie de mars"}, "B3": {"Téléphone", "Nom", "Montant"},
		"B4": {242061234567, "Hélène", 19.989999999999995}, "B6": {"05 555 1233", "=1+1", "1 500,00 €"}, "C7": {"Total", 1519.99},
	} {
		require.NoError(t, book.SetSheetRow("Mars", cell, &row))
	}
	if edit != nil {
		require.NoError(t, edit(book))
	}
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)
	return saved.Bytes()
}

// repacked has another content for one part.
func repacked(t *testing.T, content []byte, name string, change func(string) string) []byte {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	require.NoError(t, err)
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for _, part := range archive.File {
		source, err := part.Open()
		require.NoError(t, err)
		text, err := io.ReadAll(source)
		require.NoError(t, err)
		if part.Name == name {
			text = []byte(change(string(text)))
		}
		target, err := writer.Create(part.Name)
		require.NoError(t, err)
		_, err = target.Write(text)
		require.NoError(t, err)
	}
	require.NoError(t, writer.Close())
	return out.Bytes()
}

var euros = Options{Currency: money.EUR, Country: "CG"}

func TestAWorkbookIsReadByItsValues(t *testing.T) {
	file, err := Read(workbook(t, nil), euros)
	require.NoError(t, err)
	assert.Equal(t, &File{Rows: []Row{
		{Line: 4, Phone: "+242061234567", Name: "Hélène", Amount: 19_99}, {Line: 6, Phone: "+242055551233", Name: "=1+1", Amount: 1500_00},
	}}, file)
}

func TestAWorkbooksDoubtsAreNamed(t *testing.T) {
	twoLists := workbook(t, func(book *excelize.File) error { return book.CopySheet(1, 0) })
	assert.Contains(t, said(twoLists, euros), "both list payments")
	chosen := euros
	chosen.Sheet = "Mars"
	assert.Equal(t, "[] []", said(twoLists, chosen))
	chosen.Sheet = "Avril"
	assert.Contains(t, said(twoLists, chosen), "no such sheet")
	assert.Contains(t, said(workbook(t, func(book *excelize.File) error { return book.SetRowVisible("Mars", 6, false) }), euros), "line 6 it is hidden")
}

func TestADamagedWorkbookIsNotTakenForAShorterOne(t *testing.T) {
	whole := workbook(t, nil)
	assert.Contains(t, said(whole[:len(whole)/2], euros), "damaged")
	assert.Contains(t, said(repacked(t, whole, sheetPart, func(xml string) string { return xml[:strings.Index(xml, `<row r="6"`)] }), euros), "damaged")
}

func TestAWorkbookThatUnpacksToTooMuchIsRefused(t *testing.T) {
	whole := workbook(t, nil)
	for part, size := range map[string]int{"xl/styles.xml": maxResidentBytes, sheetPart: 2 * maxElementBytes} {
		assert.Contains(t, said(repacked(t, whole, part, func(xml string) string { return xml + strings.Repeat(" ", size) }), euros), problem.TooLarge)
	}

	// One long string is stored once, however many cells show it.
	long := slices.Repeat([]string{strings.Repeat("x", 30_000)}, 1200)
	for _, fill := range []func(*excelize.File) error{
		func(book *excelize.File) error { return book.SetSheetRow("Mars", "E4", &long) },
		func(book *excelize.File) error { return book.SetSheetCol("Mars", "E4", &long) },
	} {
		assert.Contains(t, said(workbook(t, fill), euros), problem.TooLarge)
	}

	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	_, err := writer.CreateRaw(&zip.FileHeader{Name: sheetPart, Method: zip.Deflate, UncompressedSize64: 1 << 40})
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	assert.Contains(t, said(out.Bytes(), euros), problem.TooLarge)
}

func TestStoredNumbers(t *testing.T) {
	for stored, want := range map[string]string{
		"1500.0": "1500", "1499.9999999999998": "1500", "6.71234567E8": "671234567", "2.42061E+11": "2.42061E+11", "1.500": "1.500", "33.33333333": "33.333333",
	} {
		assert.Equal(t, want, plainNumber(stored))
	}
}
