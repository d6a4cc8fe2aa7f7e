package paymentfile

import (
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

func FuzzAmount(f *testing.F) {
	for _, typed := range []string{"150 000", "25 000,00 FCFA", "1.500", "1,234.50", "€ 19,99", "1,50000E+05", "-5", "0", "9223372036854775808"} {
		f.Add(typed, false)
		f.Add(typed, true)
	}
	f.Fuzz(func(t *testing.T, typed string, inEuros bool) {
		currency := money.XAF
		if inEuros {
			currency = money.EUR
		}
		amount, err := readAmount(typed, currency)
		if err != nil {
			return
		}
		require.True(t, amount >= 1 && amount <= money.MaxAmount, "%d", amount)
		require.NotContains(t, typed, "-")
		again, err := readAmount(currency.Format(money.Balance(amount)), currency)
		require.NoError(t, err)
		require.Equal(t, amount, again)
		if !scientific.MatchString(unmarked(typed)) {
			require.Equal(t, significant(typed), significant(strconv.FormatInt(int64(amount), 10)), "a digit was lost or invented")
		}
	})
}

func significant(text string) string {
	return strings.Trim(strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text), "0")
}

// requireReadOrRefused holds for any bytes: a clear refusal, or rows that can be stored and paid.
func requireReadOrRefused(t *testing.T, content []byte) {
	file, err := Read(content, congo)
	if err != nil {
		require.NotNil(t, problem.Refusal(err), "%v", err)
		return
	}
	for _, row := range file.Rows {
		require.True(t, row.Amount >= 1 && row.Amount <= money.MaxAmount, "%d", row.Amount)
		require.Regexp(t, `^\+\d+$`, row.Phone)
		require.True(t, utf8.ValidString(row.Name+row.Description))
		require.NotContains(t, row.Name+row.Description, "\x00")
	}
}

func FuzzFile(f *testing.F) {
	f.Add([]byte(strings.ReplaceAll(payroll, "_", " ")))
	f.Add([]byte("phone,amount\r\n061234567,\"1,000.00\"\r\n"))
	f.Add([]byte("sep=;\nT\xe9l\xe9phone;Montant\n061234567;5\n"))
	f.Add([]byte("\xff\xfep\x00h\x00o\x00n\x00e\x00\t\x00"))
	f.Add([]byte(`[{"phone":"061234567","amount":1000,"name":"\u0000"}]`))
	f.Add([]byte("PK\x03\x04"))
	f.Fuzz(requireReadOrRefused)
}

// FuzzSheet varies a sheet inside a sound archive, as a change to the archive's bytes would only break its checksum.
func FuzzSheet(f *testing.F) {
	f.Add(`<row r="1"><c r="A1" t="inlineStr"><is><t>phone</t></is></c><c r="B1" t="str"><v>amount</v></c></row>` +
		`<row r="2"><c r="A2"><v>242061234567</v></c><c r="B2" s="0"><v>1e3</v></c><c r="C2" t="s"><v>1</v></c></row>`)
	f.Add(`<row r="-1"><c r="XFE0" t="s"><v>-1</v></c></row>`)
	var sound []byte
	f.Fuzz(func(t *testing.T, rows string) {
		if sound == nil {
			sound = workbook(t, nil)
		}
		requireReadOrRefused(t, repacked(t, sound, sheetPart, func(string) string { return "<worksheet><sheetData>" + rows + "</sheetData></worksheet>" }))
	})
}
