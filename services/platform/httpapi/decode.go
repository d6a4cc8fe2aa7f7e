package httpapi

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// jsonFormat is strict: a repeated member, invalid UTF-8 or a lone surrogate is
// refused, since two programs could read each of them differently.
var jsonFormat = huma.Format{
	Marshal:   func(w io.Writer, v any) error { return json.MarshalWrite(w, v, json.Deterministic(true)) },
	Unmarshal: decode,
}

// fieldSeparator parts a field from its fault, as huma keeps only the text of a decoding error.
const fieldSeparator = "\x00"

func decode(data []byte, target any) error {
	err := json.Unmarshal(data, target)
	if err == nil {
		return refuseNUL(data)
	}
	// The library's messages quote the input, so only their causes are used.
	if fault, ok := errors.AsType[*json.SemanticError](err); ok {
		if fault.Err == nil || errors.Is(fault.Err, strconv.ErrSyntax) || errors.Is(fault.Err, strconv.ErrRange) {
			return faultAt(fault.JSONPointer, "is out of range or of the wrong type; write whole numbers in plain digits")
		}
		return faultAt(fault.JSONPointer, fault.Err.Error())
	}
	if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(err, jsontext.ErrDuplicateName) {
			return faultAt(fault.JSONPointer, "appears twice")
		}
		return faultAt(fault.JSONPointer, fmt.Sprintf("is not valid JSON in UTF-8, at byte %d", fault.ByteOffset))
	}
	return err
}

// refuseNUL finds the one character that JSON allows and PostgreSQL cannot store.
func refuseNUL(data []byte) error {
	if !bytes.Contains(data, []byte(`\u0000`)) {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(data))
	for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
		if token.Kind() == '"' && strings.ContainsRune(token.String(), 0) {
			return faultAt(decoder.StackPointer(), "must not contain the NUL character")
		}
	}
	return nil
}

func faultAt(pointer jsontext.Pointer, message string) error {
	var field strings.Builder
	for token := range pointer.Tokens() {
		if _, err := strconv.Atoi(token); err == nil {
			field.WriteString("[" + token + "]")
		} else {
			field.WriteString("." + Clean(token, 64))
		}
	}
	return errors.New(field.String() + fieldSeparator + message)
}

func checkURL(u *url.URL) *problem.Problem {
	const fault = "must be UTF-8 text without the NUL character"
	if !storable(u.Path) {
		return problem.Invalid("path", fault)
	}
	if u.RawQuery == "" {
		return nil
	}
	query, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return problem.Invalid("query", "is not correctly percent-encoded")
	}
	for name, values := range query {
		if !storable(name) || !storable(strings.Join(values, " ")) {
			return problem.Invalid(Clean(name, 64), fault)
		}
	}
	return nil
}

func storable(text string) bool { return utf8.ValidString(text) && !strings.ContainsRune(text, 0) }

// Clean makes text that a client chose freely, such as its User-Agent, safe to
// store and to pass on in a header: valid UTF-8, no control characters, at most limit characters.
func Clean(text string, limit int) string {
	kept := 0
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || kept == limit {
			return -1
		}
		kept++
		return r
	}, text)
}
