package bench

import (
	"cmp"
	"sync"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"
)

// tally gathers outcomes from many clients.
type tally struct {
	started time.Time

	mu               sync.Mutex
	micros           *hdrhistogram.Histogram
	payments, errors int64
	firstError       error
}

func newTally() *tally {
	return &tally{started: time.Now(), micros: hdrhistogram.New(1, time.Hour.Microseconds(), 3)}
}

func (t *tally) add(payments int, latency time.Duration, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err != nil {
		t.errors++
		t.firstError = cmp.Or(t.firstError, err)
		return
	}
	t.payments += int64(payments)
	_ = t.micros.RecordValue(min(max(latency, 0), time.Hour).Microseconds()) // within range, so it cannot fail
}

func (t *tally) result(config Config, elapsed time.Duration) Result {
	result := Result{
		Workload: config.Workload, Clients: config.Clients, Seconds: elapsed.Seconds(),
		Payments: t.payments, PerSecond: float64(t.payments) / elapsed.Seconds(), Errors: t.errors,
		P50Ms: float64(t.micros.ValueAtPercentile(50)) / 1000, P99Ms: float64(t.micros.ValueAtPercentile(99)) / 1000,
	}
	if t.firstError != nil {
		result.FirstError = t.firstError.Error()
	}
	return result
}
