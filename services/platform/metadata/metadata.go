// Package metadata holds the free-form JSON that callers attach to records.
package metadata

import (
	"bytes"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gowebpki/jcs"
)

// Limits on one object.
const (
	MaxBytes = 4096
	MaxDepth = 8
)

// Object is a JSON object in canonical form (RFC 8785), so that equal objects
// have equal bytes. It is nil when absent.
type Object []byte

// From builds an object from strings that the program itself supplies.
func From(fields map[string]string) Object {
	// Neither call can fail on a map of strings once invalid UTF-8 is replaced.
	encoded, _ := json.Marshal(fields, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	canonical, _ := jcs.Transform(encoded)
	return canonical
}

// With returns a copy of the object, which may be nil, with one string member set.
func (o Object) With(name, value string) Object {
	if o == nil {
		return From(map[string]string{name: value})
	}
	// No call can fail, as both objects are canonical.
	var members map[string]jsontext.Value
	_ = json.Unmarshal(o, &members)
	_ = json.Unmarshal(From(map[string]string{name: value}), &members)
	encoded, _ := json.Marshal(members)
	canonical, _ := jcs.Transform(encoded)
	return canonical
}

// Get returns a top-level string member, or "" if there is none.
func (o Object) Get(name string) string {
	var members map[string]jsontext.Value
	var text string
	if json.Unmarshal(o, &members) != nil || json.Unmarshal(members[name], &text) != nil {
		return ""
	}
	return text
}

// MarshalJSON implements json.Marshaler.
func (o Object) MarshalJSON() ([]byte, error) {
	if o == nil {
		return []byte("null"), nil
	}
	return o, nil
}

// UnmarshalJSON enforces the limits and makes the object canonical.
func (o *Object) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		*o = nil
		return nil
	}
	// Whitespace and escapes may shrink, but not by this much.
	if len(data) > 8*MaxBytes {
		return errTooLarge
	}
	if err := checkShape(data); err != nil {
		return err
	}
	canonical, err := jcs.Transform(data)
	if err != nil {
		return err
	}
	if len(canonical) > MaxBytes {
		return errTooLarge
	}
	*o = canonical
	return nil
}

var errTooLarge = fmt.Errorf("must be at most %d bytes", MaxBytes)

func checkShape(data []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewReader(data))
	if decoder.PeekKind() != '{' {
		return errors.New("must be an object")
	}
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if decoder.StackDepth() > MaxDepth {
			return fmt.Errorf("must be at most %d levels deep", MaxDepth)
		}
		if token.Kind() != '0' {
			continue
		}
		// The canonical form goes through floating point, which would silently round these.
		if number, err := strconv.ParseFloat(token.String(), 64); err != nil || math.Abs(number) >= 1<<53 {
			return errors.New("has a number of 2^53 or more; send it as a string")
		}
	}
}

// Value implements driver.Valuer.
func (o Object) Value() (driver.Value, error) {
	if o == nil {
		return nil, nil
	}
	return string(o), nil
}

// Scan implements sql.Scanner. jsonb has a spelling of its own, so the object is made canonical again.
func (o *Object) Scan(src any) (err error) {
	switch stored := src.(type) {
	case nil:
		*o = nil
	case string:
		*o, err = jcs.Transform([]byte(stored))
	case []byte:
		*o, err = jcs.Transform(stored)
	default:
		err = fmt.Errorf("metadata stored as %T", src)
	}
	return err
}

// GormDataType names the column type.
func (Object) GormDataType() string { return "jsonb" }

// Schema describes the type to OpenAPI and to request validation.
func (Object) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		Type: huma.TypeObject, AdditionalProperties: true,
		Description: fmt.Sprintf("Any JSON object of at most %d bytes and %d levels", MaxBytes, MaxDepth),
	}
}
