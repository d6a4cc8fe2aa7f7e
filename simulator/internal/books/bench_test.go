package books_test

import (
	"fmt"
	"runtime"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/books"
)

// BenchmarkSearch shows that a search costs the same whatever the length of the history.
func BenchmarkSearch(b *testing.B) {
	world, err := books.Open("")
	require.NoError(b, err)
	require.NoError(b, world.Seed(control.Seed{Wallets: []control.Wallet{{ID: "a", Balance: 1e9}, {ID: "b"}}}))
	paid := 0
	for _, history := range []int{1000, 1_000_000} {
		for ; paid < history; paid++ {
			_, err := world.Pay(control.Transaction{
				Status: control.StatusSucceeded, From: "a", To: "b", Amount: 1, Comment: "Rent", Reference: strconv.Itoa(paid),
			})
			require.NoError(b, err)
		}
		runtime.GC() // Or the first searches would pay for collecting what the filling left.
		lastPage := books.Paging{Number: history / 20, Size: 20}
		for _, search := range []struct {
			name string
			run  func() (books.Results, error)
		}{
			{"reference", func() (books.Results, error) { return world.SearchP2Ps(books.Query{Reference: "500"}) }},
			{"id", func() (books.Results, error) { return world.SearchP2Ps(books.Query{ID: 500}) }},
			{"comment", func() (books.Results, error) { return world.SearchP2Ps(books.Query{Comment: "Rent", Paging: lastPage}) }},
			{"history", func() (books.Results, error) { return world.History("a", books.Period{}, books.Period{}, lastPage) }},
		} {
			b.Run(fmt.Sprintf("%s/%d", search.name, history), func(b *testing.B) {
				for b.Loop() {
					if page, err := search.run(); err != nil || len(page.Items) == 0 {
						b.Fatalf("nothing found (error: %v)", err)
					}
				}
			})
		}
	}
}
