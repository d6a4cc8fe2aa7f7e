package paymentfile

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/unicode/norm"

	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

var (
	errMissing = errors.New("is missing")
	scientific = regexp.MustCompile(`^(\d+)(?:[.,](\d+))?[eE]\+?(-?\d+)$`)
)

// decode returns UTF-8. A byte-order mark prevails over the charset.
func decode(content []byte, label string) ([]byte, error) {
	if label == "" {
		label = "windows-1252"
		if utf8.Valid(content) {
			label = "utf-8"
		}
	}
	encoding, _, known := charset.DetermineEncoding(content, "text/csv; charset="+label)
	if !known {
		return nil, problem.Invalid("charset", "must be the name of an encoding, such as utf-8 or windows-1252")
	}
	text, err := encoding.NewDecoder().Bytes(content)
	return bytes.TrimLeft(text, "\uFEFF"), err
}

// trim also drops the invisible characters that come with pasted text.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Cc) })
}

// unmarked drops the marks that keep digits as text in a spreadsheet: '0612 and ="0612".
func unmarked(text string) string {
	return trim(strings.Trim(strings.TrimLeft(trim(text), "'="), `"`))
}

func oneLine(text string, limit int) string {
	return httpapi.Clean(norm.NFC.String(strings.Join(strings.Fields(text), " ")), limit)
}

// ShareAWord reports whether two names have a word in common, whatever its case and accents.
func ShareAWord(a, b string) bool {
	others := words(b)
	return slices.ContainsFunc(words(a), func(word string) bool { return len(word) > 1 && slices.Contains(others, word) })
}

// words returns a label's words in lower case, without accents or signs.
func words(label string) []string {
	plain := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Mn, unicode.Cf) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(label))
	return strings.FieldsFunc(plain, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '€' })
}
