// Package paymentfile reads lists of people to pay, as finance staff save them.
// Where a value could mean two things, it names the line and does not guess.
package paymentfile

import (
	"bytes"
	"fmt"
	"net/http"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/phone"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Limits on one file.
const (
	MaxRows  = 200_000
	MaxBytes = 32 << 20

	maxNameLength        = 200
	maxDescriptionLength = 500
)

// Options is what a file does not say of itself.
type Options struct {
	Currency money.Currency
	// Country is the one in which phone numbers are read.
	Country orchestratorapi.Country
	// Charset and Sheet may be empty.
	Charset, Sheet string
}

// Row is one payment.
type Row struct {
	Line int
	// Phone is canonical.
	Phone, Name, Description string
	Amount                   money.Amount
}

// File is the rows that could be read, and what is wrong with the others.
type File struct {
	Rows             []Row
	Faults, Warnings Notes
}

// TooManyBytes refuses a file above MaxBytes.
func TooManyBytes() *problem.Problem {
	return problem.New(http.StatusRequestEntityTooLarge, problem.TooLarge, "A file has at most %d MiB. Split it.", MaxBytes>>20)
}

// Read reads JSON, CSV or xlsx. Its error, a problem, is about the file as a whole.
func Read(content []byte, options Options) (*File, error) {
	r := &reader{Options: options}
	if err := r.read(content); err != nil {
		return nil, err
	}
	if len(r.Rows) == 0 && r.Faults.Count == 0 {
		return nil, unreadable("it has no payment")
	}
	return &r.File, nil
}

type reader struct {
	Options
	File
	payments int
	// cellBytes is what a workbook's cells would come to as CSV.
	cellBytes int
}

func (r *reader) read(content []byte) error {
	switch {
	case len(content) == 0:
		return unreadable("it is empty")
	case bytes.HasPrefix(content, []byte("PK\x03\x04")):
		return r.readWorkbook(content)
	case bytes.HasPrefix(content, []byte("\xD0\xCF\x11\xE0")):
		return unreadable("it is an old .xls workbook, or one with a password; save it as .xlsx without a password, or as CSV")
	}
	text, err := decode(content, r.Charset)
	if err != nil {
		return err
	}
	if looksLikeJSON.Match(text) {
		return r.readJSON(text)
	}
	return r.readCSV(text)
}

// add checks a payment as it was typed. amountFault says why it has no amount.
func (r *reader) add(typed Row, amountFault error) {
	faults := r.Faults.Count
	number, err := r.readPhone(typed.Phone)
	if err != nil {
		r.Faults.Add(typed.Line, "the phone number %v", err)
	}
	if amountFault != nil {
		r.Faults.Add(typed.Line, "the amount %v", amountFault)
	}
	if r.Faults.Count == faults {
		r.Rows = append(r.Rows, Row{
			Line: typed.Line, Phone: number, Amount: typed.Amount,
			Name: oneLine(typed.Name, maxNameLength), Description: oneLine(typed.Description, maxDescriptionLength),
		})
	}
}

// count refuses one payment too many, be it right or wrong.
func (r *reader) count() error {
	if r.payments++; r.payments > MaxRows {
		return problem.New(http.StatusRequestEntityTooLarge, problem.TooLarge, "A file holds at most %d payments. Split it.", MaxRows)
	}
	return nil
}

func (r *reader) readPhone(typed string) (string, error) {
	switch typed = unmarked(typed); {
	case typed == "":
		return "", errMissing
	case scientific.MatchString(typed):
		return "", fmt.Errorf("%s has lost digits in the spreadsheet; format the column as text and type the number again", quote(typed))
	}
	number, err := phone.Canonical(typed, r.Country)
	if err == nil {
		return number, nil
	}
	if _, again := phone.Canonical("0"+typed, r.Country); again == nil {
		return "", fmt.Errorf("%s seems to have lost its leading zero in the spreadsheet; format the column as text and type the number again", quote(typed))
	}
	return "", fmt.Errorf("%s %w", quote(typed), err)
}

func unreadable(format string, args ...any) *problem.Problem {
	refusal := problem.Invalid("file", format, args...)
	refusal.Code = orchestratorapi.CodeInvalidFile
	return refusal
}

func quote(value string) string { return `"` + httpapi.Clean(value, 60) + `"` }
