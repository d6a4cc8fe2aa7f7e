package directkit

import (
	"maps"
	"strconv"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/books"
)

type link struct {
	Href string `json:"href"`
}

type links struct {
	First    *link `json:"first"`
	Last     *link `json:"last"`
	Previous *link `json:"previous,omitempty"`
	Next     *link `json:"next,omitempty"`
	Self     *link `json:"self"`
}

func pageLinks[T any](c *call, q *query, page books.Page[T]) links {
	values := maps.Clone(q.values)
	values.Set("limit", strconv.Itoa(page.Size))
	to := func(number int) *link {
		values.Set("page", strconv.Itoa(number))
		target := *c.http.Request.URL
		target.RawQuery = values.Encode()
		return &link{target.RequestURI()}
	}
	all := links{First: to(1), Last: to(page.Last), Self: to(page.Number)}
	if page.Number > 1 {
		all.Previous = to(page.Number - 1)
	}
	if page.Number < page.Last {
		all.Next = to(page.Number + 1)
	}
	return all
}

type values[T any] struct {
	Value []T `json:"value"`
}

type transactionList[T any] struct {
	Transactions values[T] `json:"transactions"`
	Links        links     `json:"_links"`
}

type oneTransaction[T any] struct {
	Transaction T `json:"transaction"`
}

// listing is the work of every route that lists transactions.
func listing[T any](c *call, q *query, find func() (books.Results, error), present func(control.Transaction) T) (work, error) {
	return func() (any, error) {
		page, err := find()
		if err != nil {
			return nil, err
		}
		return transactionList[T]{values[T]{convert(page.Items, present)}, pageLinks(c, q, page)}, nil
	}, q.err
}

func convert[From, To any](items []From, one func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = one(item)
	}
	return converted
}
