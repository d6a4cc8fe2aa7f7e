package p2papi

import (
	"context"

	"github.com/ledgerway/ledgerway/services/platform/httpapi"
)

// Trace names the trace that follows a wallet transaction through the pipeline.
type Trace struct {
	ID string `json:"id,omitempty" doc:"Absent if it was not sampled"`
}

// TraceOf reads which trace follows a wallet transaction.
func (c *Client) TraceOf(ctx context.Context, transaction WalletTransactionID) (Trace, error) {
	return httpapi.Get[Trace](ctx, c.http, "/wallet-transactions/"+transaction.String()+"/trace", nil)
}
