package paymentfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

var congo = Options{Currency: money.XAF, Country: "CG"}

func read(t *testing.T, content string) *File {
	t.Helper()
	file, err := Read([]byte(content), congo)
	require.NoError(t, err)
	return file
}

// said is everything that reading a file has to say against it.
func said(content []byte, options Options) string {
	file, err := Read(content, options)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(file.Faults.Listed(), file.Warnings.Listed())
}

const payroll = `Paie de mars;;;
Téléphone;Nom;Montant;Motif
06 123 4567;N'Goma Hélène;150_000;"Salaire; mars"
05 555 1233;Mabiala;25_000,00 FCFA;=1+1
2,42061E+11;Okemba;10000;
055551234;Samba;1.500;
055551235;Ibara;1500,50;
;TOTAL;186_500;
;;;
`

func TestAPayrollAsFrenchExcelSavesIt(t *testing.T) {
	for name, saved := range map[string]struct {
		encoding  encoding.Encoding
		thousands string
	}{
		"UTF-8": {unicode.UTF8, "\u202f"}, "UTF-8 with a mark": {unicode.UTF8BOM, "\u00a0"}, "Windows-1252": {charmap.Windows1252, "\u00a0"},
		"UTF-16": {unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), " "},
	} {
		t.Run(name, func(t *testing.T) {
			content, err := saved.encoding.NewEncoder().String(strings.NewReplacer("_", saved.thousands, "\n", "\r\n").Replace(payroll))
			require.NoError(t, err)
			file := read(t, content)
			assert.Equal(t, []Row{
				{Line: 3, Phone: "+242061234567", Name: "N'Goma Hélène", Amount: 150_000, Description: "Salaire; mars"},
				{Line: 4, Phone: "+242055551233", Name: "Mabiala", Amount: 25_000, Description: "=1+1"},
			}, file.Rows)
			faults := file.Faults.Listed()
			require.Len(t, faults, 3)
			for i, cause := range []string{"has lost digits", "is ambiguous", "XAF has no cents"} {
				assert.Equal(t, fmt.Sprint("line ", 5+i), faults[i].Field)
				assert.Contains(t, faults[i].Message, cause)
			}
		})
	}
}

func TestTheFirstAccentMayComeLate(t *testing.T) {
	head := "phone;name;amount\n" + strings.Repeat("061234567;Samba;100\n", 5000)
	for _, name := range []string{"Hélène", "H\xe9l\xe8ne"} {
		assert.Equal(t, "Hélène", read(t, head+"061234567;"+name+";100").Rows[5000].Name)
	}
	declared := congo
	declared.Charset = "macintosh"
	file, err := Read([]byte("T\x8el\x8ephone;Montant;Nom\r061234567;100;H\x8el\x8fne\r"), declared)
	require.NoError(t, err)
	assert.Equal(t, "Hélène", file.Rows[0].Name)
}

func TestLayoutsThatMeanTheSame(t *testing.T) {
	for _, content := range []string{
		"phone,amount\n061234567,1500",
		"sep=;\nMontant (FCFA);N° de téléphone\n1 500;'061234567\n",
		"Net à payer\tMontant brut\tTÉL.\n1500\t2000\t=\"061234567\"\n",
		"Paie, mars\n\n;Phone_Number ; Amount \n; +242 06 123 4567 ; \"1,500.00\"\n;Phone_Number;Amount\n;Total général;1500\n",
		"phone|amount|currency\n242061234567|1500|XAF\nExported on 1 March\n",
		` [{"phone": "061234567", "amount": 1500}]`,
	} {
		file := read(t, content)
		assert.Empty(t, file.Faults.Listed(), content)
		if assert.Len(t, file.Rows, 1, content) {
			assert.Equal(t, []any{"+242061234567", money.Amount(1500)}, []any{file.Rows[0].Phone, file.Rows[0].Amount}, content)
		}
	}
}

func TestAPayeeNamedTotalIsPaid(t *testing.T) {
	assert.Len(t, read(t, "phone;name;amount\n061234567;Station Total;1500\n").Rows, 1)
}

func TestAPayeeWithoutANumberIsNotTakenForATotal(t *testing.T) {
	file := read(t, "phone;name;amount;motif\n061234567;Samba;1500;Mars\n;;1500;Total\n;Mabiala;1500;Solde total\n")
	assert.Equal(t, []problem.FieldError{{Field: "line 4", Message: "the phone number is missing"}}, file.Faults.Listed())
}

func TestDoubtsAreNamed(t *testing.T) {
	for content, cause := range map[string]string{
		"":                                                         "it is empty",
		"phone;amount\n;\n":                                        "has no payment",
		"061234567;1500":                                           "names the columns",
		"\xD0\xCF\x11\xE0xls":                                      "old .xls",
		"phone;amount;net\n061234567;1;2":                          `both "amount" and "net"`,
		"phone;amount (EUR)\n061234567;1":                          "is not in XAF",
		"phone;amount;devise\n061234567;1;XOF":                     `is in "XOF"`,
		"phone;amount\n61234567;1":                                 "leading zero",
		"name;phone;amount\nSamba;;1500":                           "line 2 the phone number is missing",
		"phone;amount\n061234567;":                                 "line 2 the amount is missing",
		"phone;amount\n06123456O":                                  "line 2 the amount is missing",
		"phone,amount\n061234567,1,500":                            "more cells than the header",
		"phone,amount,memo\n061234567,1,500,":                      "may belong to the amount",
		"phone,amount,memo\n061234567,1,500":                       "may belong to the amount",
		"phone;amount;memo\n061234567;1;\"open\n055551233;2;\n":    "line 2 a quotation mark is not closed",
		"phone;amount\n061234567;1500\nTotal;2500":                 "the total is 2500 XAF, but the payments above it come to 1500 XAF",
		"phone;amount\n" + strings.Repeat(";", 1<<20):              "has a line of more than",
		`{"phone": "061234567"}`:                                   "must be an array",
		`[{"phone": "061234567", "amount": 1}`:                     "not valid JSON",
		`[{"phone": "061234567", "amount": 1}] []`:                 "something follows",
		`[{"phone": "061234567", "amount": 1.5}]`:                  "whole number of minor units",
		`[{"phone": "061234567", "amount": "1"}]`:                  "whole number of minor units",
		`[{"phone": "061234567", "amount": 1, "currency": "EUR"}]`: "must be an object with",
		"phone;amount\n" + strings.Repeat("x;1\n", MaxRows+1):      string(problem.TooLarge),
		"[" + strings.Repeat(`{"x":1},`, MaxRows) + `{"x":1}]`:     string(problem.TooLarge),
	} {
		assert.Contains(t, said([]byte(content), congo), cause, content[:min(len(content), 80)])
	}
}

func TestAmounts(t *testing.T) {
	for currency, typed := range map[money.Currency]map[string]money.Amount{
		money.XAF: {"150000": 150_000, "1,50000E+05": 150_000, "1.500.000": 1_500_000, "1,500,000": 1_500_000, "1.500,00": 1500, "1'500": 1500, "XAF 1500": 1500, "1500F": 1500, "1 500 F CFA": 1500},
		money.EUR: {"12": 1200, "1.23456E+03": 123_456, "12,5": 1250, "0.07": 7, "€1,234.56": 123_456, "1 234,56 €": 123_456, "1.234,56 EUR": 123_456, "19.9900": 1999},
	} {
		for text, want := range typed {
			amount, err := readAmount(text, currency)
			assert.NoError(t, err, text)
			assert.Equal(t, want, amount, text)
		}
	}
	for _, text := range []string{"0", "-5", "(5)", "5-", "1,500", "15.000", "1 50", "12,34,56", "1e3", "1.0e-1", "1,5E+05", "5 €", "$5", "15k", "5%", "#REF!", "1000000000000001", "99999999999999999999"} {
		_, err := readAmount(text, money.XAF)
		assert.Error(t, err, text)
	}
	_, err := readAmount("0,125", money.EUR)
	assert.ErrorContains(t, err, "fraction of a cent")
}
