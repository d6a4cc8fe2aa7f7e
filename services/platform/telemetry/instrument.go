package telemetry

import "go.opentelemetry.io/otel/metric"

// SecondsBuckets suits a histogram of request and query durations.
var SecondsBuckets = metric.WithExplicitBucketBoundaries(.0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10)

// Must returns an instrument, and panics if its constant name is malformed.
func Must[Instrument any](instrument Instrument, err error) Instrument {
	if err != nil {
		panic(err)
	}
	return instrument
}
