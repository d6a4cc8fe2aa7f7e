package report

import (
	"fmt"
	"time"

	"github.com/ledgerway/ledgerway/loadtest/internal/meter"
)

// Limits are what a run must achieve.
type Limits struct {
	MaxP99    time.Duration `name:"max-p99" env:"LEDGERWAY_MAX_P99" help:"Fail if the 99th percentile of latency is above this."`
	MinRate   float64       `help:"Fail if fewer than this are done a second."`
	MaxErrors *int64        `placeholder:"N" help:"Fail if more requests than this fail. By default 0 for bench, and no limit for double-spend."`
}

// Threshold is one limit, and how the run fared against it.
type Threshold struct {
	Name   string `json:"name"`
	Met    bool   `json:"met"`
	Detail string `json:"detail"`
}

// Judge compares a run with each limit that is set. missed describes one that it did not meet, if any.
func (l Limits) Judge(reading meter.Reading, failed int64) (thresholds []Threshold, missed string) {
	add := func(name string, met bool, format string, args ...any) {
		threshold := Threshold{Name: name, Met: met, Detail: fmt.Sprintf(format, args...)}
		if thresholds = append(thresholds, threshold); !met {
			missed = threshold.Detail
		}
	}
	if l.MaxP99 > 0 {
		add("max-p99", reading.P99Ms <= l.MaxP99.Seconds()*1000, "p99 was %.2f ms, and may be %s", reading.P99Ms, l.MaxP99)
	}
	if l.MinRate > 0 {
		add("min-rate", reading.PerSecond >= l.MinRate, "the rate was %.0f a second, and must reach %.0f", reading.PerSecond, l.MinRate)
	}
	if l.MaxErrors != nil {
		add("max-errors", failed <= *l.MaxErrors, "%d requests failed, and %d may", failed, *l.MaxErrors)
	}
	return thresholds, missed
}
