package httpapi

import (
	"net/url"
	"strconv"
)

// MaxPageSize is the most items that one page holds.
const MaxPageSize = 1000

// PageQuery asks for one page of a list; embed it in the route's input.
type PageQuery struct {
	Cursor string `query:"cursor" maxLength:"200" doc:"nextCursor of the previous page"`
	Limit  int    `query:"limit" minimum:"1" maximum:"1000" default:"50"`
}

// Values returns the query that a client sends.
func (q PageQuery) Values() url.Values {
	values := url.Values{"cursor": {q.Cursor}}
	if q.Limit > 0 {
		values.Set("limit", strconv.Itoa(q.Limit))
	}
	return values
}

// Page is one page of a list.
type Page[Item any] struct {
	Items      []Item `json:"items"`
	NextCursor string `json:"nextCursor,omitempty" doc:"Absent on the last page"`
}

// PageOf makes a page from a query for limit+1 items: the extra one shows that more follow.
func PageOf[Item any](items []Item, limit int, cursor func(Item) string) Page[Item] {
	if len(items) <= limit {
		return Page[Item]{Items: items}
	}
	return Page[Item]{Items: items[:limit], NextCursor: cursor(items[limit-1])}
}
