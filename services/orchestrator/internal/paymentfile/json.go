package paymentfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ledgerway/ledgerway/services/platform/money"
)

var looksLikeJSON = regexp.MustCompile(`^\s*(\[\s*[{\]]|\{\s*")`)

// readJSON reads an array of payments. A row's line is its place in the array.
func (r *reader) readJSON(text []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewReader(text))
	if token, _ := decoder.ReadToken(); token.Kind() != '[' {
		return unreadable(`in JSON it must be an array, such as [{"phone": "+237671234567", "amount": 1500}]`)
	}
	for line := 1; decoder.PeekKind() != ']'; line++ {
		value, err := decoder.ReadValue()
		if err != nil {
			return unreadable("it is not valid JSON in item %d, after byte %d", line, decoder.InputOffset())
		}
		if err := r.count(); err != nil {
			return err
		}
		var item struct {
			Phone       string         `json:"phone"`
			Amount      jsontext.Value `json:"amount"`
			Name        string         `json:"name"`
			Description string         `json:"description"`
		}
		if json.Unmarshal(value, &item, json.RejectUnknownMembers(true)) != nil {
			r.Faults.Add(line, "it must be an object with phone and amount, and at most name and description; all but the amount are strings")
			continue
		}
		amount, fault := wholeMinorUnits(item.Amount)
		r.add(Row{Line: line, Phone: item.Phone, Name: item.Name, Description: item.Description, Amount: amount}, fault)
	}
	_, _ = decoder.ReadToken() // the bracket that was just seen
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return unreadable("something follows its JSON array")
	}
	return nil
}

func wholeMinorUnits(value jsontext.Value) (money.Amount, error) {
	if value == nil {
		return 0, errMissing
	}
	minor, err := strconv.ParseInt(string(value), 10, 64)
	if amount := money.Amount(minor); err == nil && 0 < amount && amount <= money.MaxAmount {
		return amount, nil
	}
	return 0, fmt.Errorf("must be a whole number of minor units in plain digits, from 1 to %d", money.MaxAmount)
}
