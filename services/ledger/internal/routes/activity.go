package routes

import (
	"context"

	"github.com/ledgerway/ledgerway/services/ledger/internal/activity"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
)

// AddActivity adds the route that reads totals over time.
func AddActivity(s *httpapi.Server, rollup activity.Rollup) {
	httpapi.Handle(s, read("listActivity", "/activity", "Total transactions and failures over time"),
		func(ctx context.Context, in *ledgerapi.ActivityQuery) (ledgerapi.List[ledgerapi.Activity], error) {
			return list(rollup.Read(ctx, *in))
		})
}
