// Package id gives each kind of record its own UUID type, so that one cannot be
// passed for another.
package id

import (
	"bytes"
	"database/sql/driver"
	"errors"

	"github.com/danielgtaylor/huma/v2"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
)

// Of is the UUID of a record of the given kind. Its zero value means none, and
// is NULL in the database.
type Of[Kind any] [16]byte

// New returns a fresh id. Later ids sort after earlier ones, which keeps indexes compact.
func New[ID ~[16]byte]() ID { return ID(uuid.Must(uuid.NewV7())) }

// Derive returns the same id whenever it is given the same name.
func Derive[ID ~[16]byte](name string) ID { return ID(uuid.NewSHA1(uuid.Nil, []byte(name))) }

// IsZero reports whether the id is absent.
func (i Of[Kind]) IsZero() bool { return i == Of[Kind]{} }

// Compare orders ids as PostgreSQL does.
func (i Of[Kind]) Compare(other Of[Kind]) int { return bytes.Compare(i[:], other[:]) }

func (i Of[Kind]) String() string { return uuid.UUID(i).String() }

// MarshalText implements encoding.TextMarshaler.
func (i Of[Kind]) MarshalText() ([]byte, error) { return uuid.UUID(i).MarshalText() }

// UnmarshalText implements encoding.TextUnmarshaler. It refuses the nil UUID,
// which would pass for an absent id.
func (i *Of[Kind]) UnmarshalText(text []byte) error {
	parsed, err := uuid.ParseBytes(text)
	if err != nil || parsed == uuid.Nil {
		return errors.New("expected a UUID")
	}
	*i = Of[Kind](parsed)
	return nil
}

// UUIDValue lets pgx send the id in binary.
func (i Of[Kind]) UUIDValue() (pgtype.UUID, error) {
	return pgtype.UUID{Bytes: i, Valid: !i.IsZero()}, nil
}

// ScanUUID lets pgx read the id in binary.
func (i *Of[Kind]) ScanUUID(value pgtype.UUID) error {
	*i = value.Bytes
	return nil
}

// Value implements driver.Valuer.
func (i Of[Kind]) Value() (driver.Value, error) {
	if i.IsZero() {
		return nil, nil
	}
	return i.String(), nil
}

// Scan implements sql.Scanner.
func (i *Of[Kind]) Scan(src any) error {
	*i = Of[Kind]{}
	return (*uuid.UUID)(i).Scan(src)
}

// GormDataType names the column type.
func (Of[Kind]) GormDataType() string { return "uuid" }

// Schema describes the type to OpenAPI and to request validation.
func (Of[Kind]) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Format: "uuid"}
}
