// Package meter measures throughput and latency, in total and second by second.
package meter

import (
	"cmp"
	"sync"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"
)

// Meter gathers outcomes from many clients. Its zero value is not usable.
type Meter struct {
	mu            sync.Mutex
	started       time.Time
	whole, second *hdrhistogram.Histogram
	done, failed  int64
	firstError    error
	timeline      []Second
}

// Second is what ended in one second of a run.
type Second struct {
	Done   int64   `json:"done"`
	Failed int64   `json:"failed"`
	P50Ms  float64 `json:"p50Ms"`
	P99Ms  float64 `json:"p99Ms"`
}

// Reading is what was measured.
type Reading struct {
	Started   time.Time `json:"started,omitzero"`
	Seconds   float64   `json:"seconds"`
	PerSecond float64   `json:"perSecond"`
	P50Ms     float64   `json:"p50Ms"`
	P90Ms     float64   `json:"p90Ms"`
	P99Ms     float64   `json:"p99Ms"`
	P999Ms    float64   `json:"p999Ms"`
	MaxMs     float64   `json:"maxMs"`
	Timeline  []Second  `json:"timeline,omitempty"`
}

// New returns a meter whose clock has not started.
func New() *Meter {
	return &Meter{whole: hdrhistogram.New(1, time.Hour.Microseconds(), 3), second: hdrhistogram.New(1, time.Hour.Microseconds(), 2)}
}

// Start starts the clock, once the accounts are ready.
func (m *Meter) Start() time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.started, m.timeline = time.Now(), []Second{{}}
	return m.started
}

// Add records count things done together, or one failure.
func (m *Meter) Add(count int, latency time.Duration, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.record(time.Since(m.started), count, latency, err)
}

// AddPast records what ended a given time after the start. Calls must come in order of that time.
func (m *Meter) AddPast(ended time.Duration, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.record(ended, 1, ended, err)
}

func (m *Meter) record(at time.Duration, count int, latency time.Duration, err error) {
	for len(m.timeline) <= int(at/time.Second) {
		m.closeSecond()
		m.second.Reset()
		m.timeline = append(m.timeline, Second{})
	}
	now := &m.timeline[len(m.timeline)-1]
	if err != nil {
		m.failed, now.Failed, m.firstError = m.failed+1, now.Failed+1, cmp.Or(m.firstError, err)
		return
	}
	m.done, now.Done = m.done+int64(count), now.Done+int64(count)
	micros := min(max(latency, 0), time.Hour).Microseconds()
	_, _ = m.whole.RecordValue(micros), m.second.RecordValue(micros) // within range, so they cannot fail
}

func (m *Meter) closeSecond() {
	last := &m.timeline[len(m.timeline)-1]
	last.P50Ms, last.P99Ms = millis(m.second, 50), millis(m.second, 99)
}

func millis(micros *hdrhistogram.Histogram, percentile float64) float64 {
	return float64(micros.ValueAtPercentile(percentile)) / 1000
}

// Counts returns how many things were done and how many failed so far, and the first failure.
func (m *Meter) Counts() (done, failed int64, first error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.done, m.failed, m.firstError
}

// Read sums up a run that has ended.
func (m *Meter) Read(elapsed time.Duration) Reading {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closeSecond()
	return Reading{
		Started: m.started.UTC(), Seconds: elapsed.Seconds(), PerSecond: float64(m.done) / elapsed.Seconds(), Timeline: m.timeline,
		P50Ms: millis(m.whole, 50), P90Ms: millis(m.whole, 90), P99Ms: millis(m.whole, 99), P999Ms: millis(m.whole, 99.9), MaxMs: millis(m.whole, 100),
	}
}
