package paymentfile

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Limits on what a workbook unpacks to. Large sheets and strings go to temporary files; all else is held in memory.
const (
	maxUnpackedBytes = 256 << 20
	maxResidentBytes = 8 << 20
	spillBytes       = 1 << 20
	maxElementBytes  = 1 << 20
	maxParts         = 1000
	maxStrings       = 10 * MaxRows
	maxColumns       = 256
)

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
	var largest extremes
	for _, part := range streamed {
		if err := largest.measure(part); err != nil {
			return err
		}
	}
	// Each cell of one row may be a copy of the longest string.
	if largest.valuesInRow*largest.stringBytes > MaxBytes {
		return tooLarge()
	}
	return nil
}

type extremes struct{ valuesInRow, stringBytes int64 }

// measure requires well-formed XML in which no row or string is huge, and notes the largest.
func (e *extremes) measure(part *zip.File) error {
	source, err := part.Open()
	if err != nil {
		return notAWorkbook()
	}
	defer source.Close()
	allowance := &io.LimitedReader{R: source, N: maxElementBytes}
	decoder := xml.NewDecoder(allowance)
	var values, start int64
	for elements := 0; elements <= maxStrings; {
		token, err := decoder.Token()
		switch end, _ := token.(xml.EndElement); {
		case allowance.N <= 0:
			return tooLarge()
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return notAWorkbook()
		case end.Name.Local == "v":
			values++
			e.valuesInRow = max(e.valuesInRow, values)
		case end.Name.Local == "si":
			e.stringBytes = max(e.stringBytes, decoder.InputOffset()-start)
			fallthrough
		case end.Name.Local == "row":
			allowance.N, values, start = maxElementBytes, 0, decoder.InputOffset()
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
