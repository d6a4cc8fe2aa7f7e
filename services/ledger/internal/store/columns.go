package store

import (
	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
)

// The functions here turn one field of many rows into an array parameter, in the
// types that pgx encodes without reflection.

func column[Row, Value any](rows []Row, field func(Row) Value) pgtype.FlatArray[Value] {
	values := make(pgtype.FlatArray[Value], len(rows))
	for i, row := range rows {
		values[i] = field(row)
	}
	return values
}

// uuids sends a zero id as NULL.
func uuids[Row any, ID ~[16]byte](rows []Row, field func(Row) ID) pgtype.FlatArray[pgtype.UUID] {
	return column(rows, func(row Row) pgtype.UUID {
		id := [16]byte(field(row))
		return pgtype.UUID{Bytes: id, Valid: id != [16]byte{}}
	})
}

func texts[Row any, Text ~string | ~[]byte](rows []Row, field func(Row) Text) pgtype.FlatArray[string] {
	return column(rows, func(row Row) string { return string(field(row)) })
}

func integers[Row any, Integer ~int64 | ~int](rows []Row, field func(Row) Integer) pgtype.FlatArray[int64] {
	return column(rows, func(row Row) int64 { return int64(field(row)) })
}

// documents sends an empty value as the empty string, which the statement turns into NULL.
func documents[Row, Value any](rows []Row, field func(Row) Value) pgtype.FlatArray[string] {
	return column(rows, func(row Row) string {
		encoded, err := json.Marshal(field(row))
		if err != nil {
			panic(err) // these are plain structs of checked text
		}
		if text := string(encoded); text != "null" && text != "[]" {
			return text
		}
		return ""
	})
}

func itself[Value any](value Value) Value { return value }

// eachRow scans every row of a queued query into fields, and then calls found.
func eachRow(query *pgx.QueuedQuery, fields []any, found func()) {
	query.Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, fields, func() error {
			found()
			return nil
		})
		return err
	})
}
