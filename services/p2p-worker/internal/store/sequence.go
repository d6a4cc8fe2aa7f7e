package store

import (
	"strconv"

	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/platform/httpapi"
)

// Before narrows a query to a page, in descending order of an integer column. It reads one extra row, for httpapi.PageOf.
func Before(query *gorm.DB, column string, page httpapi.PageQuery) *gorm.DB {
	query = query.Order(column + " DESC").Limit(page.Limit + 1)
	if page.Cursor == "" {
		return query
	}
	before, err := strconv.ParseInt(page.Cursor, 10, 64)
	if err != nil {
		_ = query.AddError(BadCursor())
	}
	return query.Where(column+" < ?", before)
}
