// Package reader answers the ledger's reads. None of them takes a lock or holds a snapshot for long.
package reader

import (
	"context"
	"encoding"

	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/postgres"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Reader reads committed books.
type Reader struct{ db *postgres.DB }

// New returns a reader of db.
func New(db *postgres.DB) Reader { return Reader{db} }

func (r Reader) from(ctx context.Context, table string) *gorm.DB {
	return r.db.Gorm(ctx).Table("ledger_wallet." + table)
}

func all[Row any](query *gorm.DB) (rows []Row, err error) {
	err = query.Find(&rows).Error
	return rows, err
}

// one returns the only row of a result, or says that there is no such thing.
func one[Row any](thing string) func([]Row, error) (Row, error) {
	return func(rows []Row, err error) (row Row, _ error) {
		if err != nil {
			return row, err
		}
		if len(rows) == 0 {
			return row, problem.Missing(thing)
		}
		return rows[0], nil
	}
}

// paged orders a query by a column of ids, and narrows it to one more row than the page holds.
func paged(query *gorm.DB, column string, newestFirst bool, page httpapi.PageQuery, cursor encoding.TextUnmarshaler) (*gorm.DB, error) {
	comparison, order := " > ?", ""
	if newestFirst {
		comparison, order = " < ?", " DESC"
	}
	if page.Cursor != "" {
		if cursor.UnmarshalText([]byte(page.Cursor)) != nil {
			return nil, errBadCursor()
		}
		query = query.Where(column+comparison, cursor)
	}
	return query.Order(column + order).Limit(page.Limit + 1), nil
}

func errBadCursor() error {
	return problem.Invalid("cursor", "must be the nextCursor of an earlier page")
}
