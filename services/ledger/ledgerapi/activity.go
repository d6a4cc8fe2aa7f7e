package ledgerapi

import (
	"context"
	"net/url"
	"time"

	"github.com/ledgerway/ledgerway/services/platform/money"
)

// ActivityStep is the length of the periods over which activity is totalled, in UTC.
type ActivityStep string

// Minutes are kept for a day, and the others for ever.
const (
	StepMinute ActivityStep = "minute"
	StepHour   ActivityStep = "hour"
	StepDay    ActivityStep = "day"
)

// ActivityQuery selects the first thousand totals from a moment on.
type ActivityQuery struct {
	Step ActivityStep `query:"step" required:"true" enum:"minute,hour,day"`
	From time.Time    `query:"from" required:"true"`
}

// Activity is what happened in one currency during one period. It lags the books by a few seconds.
type Activity struct {
	StartsAt     time.Time      `json:"startsAt"`
	Currency     money.Currency `json:"currency"`
	Transactions int64          `json:"transactions"`
	Failures     int64          `json:"failures" doc:"Intents that became FAILED"`
	Volume       money.Balance  `json:"volume" doc:"The transactions' amounts, without fees"`
}

// Activity lists the periods that saw any activity, oldest first.
func (c *Client) Activity(ctx context.Context, query ActivityQuery) ([]Activity, error) {
	return list[Activity](ctx, c, "/activity", url.Values{"step": {string(query.Step)}, "from": {query.From.Format(time.RFC3339)}})
}
