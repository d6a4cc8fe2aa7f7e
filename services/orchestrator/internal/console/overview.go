package console

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// span is a stretch of time that the charts can show.
type span struct {
	Name   string
	step   ledgerapi.ActivityStep
	length time.Duration
	bars   int
}

var spans = []span{{"hour", ledgerapi.StepMinute, time.Minute, 60}, {"day", ledgerapi.StepHour, time.Hour, 24}, {"month", ledgerapi.StepDay, 24 * time.Hour, 30}}

type overview struct {
	Circulation      *count
	Currencies       []money.Currency
	Currency         money.Currency
	Spans            []span
	Span             span
	Transactions     int64
	Volume, Failures chart
	health
}

func (c *Console) overview(v *visit) (err error) {
	counted := c.circulation.read(v.ctx, c.Reports)
	data := overview{Currencies: money.Currencies, Spans: spans, Span: spans[1]}
	if i := slices.IndexFunc(spans, func(s span) bool { return s.Name == v.Query("span") }); i >= 0 {
		data.Span = spans[i]
	}
	if data.health, err = c.health(v.ctx); err != nil {
		return err
	}
	if err := c.drawActivity(v, &data); err != nil {
		return err
	}
	data.Circulation = counted()
	return c.render(v, page{Name: "overview", Section: "overview", Data: data, Live: data.Circulation == nil})
}

func (c *Console) drawActivity(v *visit, data *overview) error {
	s := data.Span
	from := time.Now().Truncate(s.length).Add(-time.Duration(s.bars-1) * s.length)
	periods, err := c.Ledger.Activity(v.ctx, ledgerapi.ActivityQuery{Step: s.step, From: from})
	if err != nil {
		return err
	}
	if data.Currency = money.Currency(v.Query("currency")); !slices.Contains(money.Currencies, data.Currency) {
		if data.Currency = money.XAF; len(periods) > 0 {
			data.Currency = slices.MaxFunc(periods, func(a, b ledgerapi.Activity) int { return cmp.Compare(a.Transactions, b.Transactions) }).Currency
		}
	}
	volume, failures := make([]int64, s.bars), make([]int64, s.bars)
	for _, period := range periods {
		if i := int(period.StartsAt.Sub(from) / s.length); period.Currency == data.Currency && i < s.bars {
			volume[i], failures[i] = int64(period.Volume), period.Failures
			data.Transactions += period.Transactions
		}
	}
	when := func(i int) string {
		at := from.Add(time.Duration(i) * s.length)
		if s.step == ledgerapi.StepDay {
			return v.locale.Day(at.UTC())
		}
		return at.In(c.Zone).Format("15:04")
	}
	data.Volume = draw(v.locale.Text("overview.volume"), volume, when, func(minor int64) string { return v.locale.Money(data.Currency, minor) })
	data.Failures = draw(v.locale.Text("overview.failures"), failures, when, v.locale.Number)
	return nil
}

// health is the state of the checks and of the queue. What has never run, or does not exist here, is nil.
type health struct {
	Check          *ledgerapi.IntegrityCheck
	Reconciliation *p2papi.Reconciliation
	Queue          *p2papi.Stats
	// Unreachable says that the worker did not answer.
	Unreachable bool
}

// health prefers a check that has a verdict to one that has only begun.
func (c *Console) health(ctx context.Context) (h health, _ error) {
	latest := httpapi.PageQuery{Limit: 2}
	checks, err := c.Ledger.IntegrityChecks(ctx, latest)
	h.Check = lastEnded(checks.Items, func(check ledgerapi.IntegrityCheck) bool { return check.Status != ledgerapi.CheckRunning })
	if err != nil || c.Worker == nil {
		return h, err
	}
	stats, statsErr := c.Worker.Stats(ctx)
	runs, runsErr := c.Worker.Reconciliations(ctx, latest)
	if h.Unreachable = statsErr != nil || runsErr != nil; !h.Unreachable {
		h.Queue = &stats
		h.Reconciliation = lastEnded(runs.Items, func(run p2papi.Reconciliation) bool { return run.Status != p2papi.ReconciliationRunning })
	}
	return h, nil
}

func lastEnded[Run any](runs []Run, ended func(Run) bool) *Run {
	if len(runs) == 0 {
		return nil
	}
	return &runs[max(0, slices.IndexFunc(runs, ended))]
}
