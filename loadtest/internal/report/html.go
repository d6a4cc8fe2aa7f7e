package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"math"
	"strings"

	"github.com/ledgerway/ledgerway/loadtest/internal/meter"
)

//go:embed report.html
var pageText string

var page = template.Must(template.New("report").Funcs(template.FuncMap{"evidence": evidence}).Parse(pageText))

// The plotting area, in the units of the SVG's view box.
const plotWidth, plotHeight = 900.0, 180.0

type chart struct {
	Title          string
	Lines          []series
	XTicks, YTicks []tick
	Bands          []band
}

type series struct{ Name, Class, Points string }

type tick struct {
	At    float64
	Label string
}

// band is a fault, placed on the time axis.
type band struct {
	Name                    string
	From, Lasted, X, Extent float64
}

type measure struct {
	name, class string
	of          func(meter.Second) float64
}

func (r Report) html(faults []Fault) ([]byte, error) {
	var charts []chart
	var bands []band
	if span := float64(len(r.Timeline)); span > 0 {
		for _, fault := range faults {
			from, lasted := fault.Start.Sub(r.Started).Seconds(), fault.End.Sub(fault.Start).Seconds()
			if left, right := max(0, from), min(span, from+lasted); left <= right {
				bands = append(bands, band{fault.Name, from, lasted, left / span * plotWidth, max(1, (right-left)/span*plotWidth)})
			}
		}
		charts = []chart{
			r.plot("Throughput, a second", bands,
				measure{r.Unit, "first", func(s meter.Second) float64 { return float64(s.Done) }},
				measure{"failed requests", "bad", func(s meter.Second) float64 { return float64(s.Failed) }}),
			r.plot("Latency, in milliseconds", bands,
				measure{"p50", "first", func(s meter.Second) float64 { return s.P50Ms }},
				measure{"p99", "second", func(s meter.Second) float64 { return s.P99Ms }}),
		}
	}
	var out bytes.Buffer
	err := page.Execute(&out, struct {
		Report
		Charts []chart
		Faults []band
	}{r, charts, bands})
	return out.Bytes(), err
}

func (r Report) plot(title string, bands []band, measures ...measure) chart {
	drawn, span, top := chart{Title: title, Bands: bands}, float64(len(r.Timeline)), 1.0
	for _, m := range measures {
		for _, second := range r.Timeline {
			top = max(top, m.of(second))
		}
	}
	step := roundStep(top / 4)
	top = math.Ceil(top/step) * step
	for value := 0.0; value <= top; value += step {
		drawn.YTicks = append(drawn.YTicks, tick{plotHeight * (1 - value/top), fmt.Sprintf("%.0f", value)})
	}
	for at := 0.0; at <= span; at += roundStep(span / 10) {
		drawn.XTicks = append(drawn.XTicks, tick{at / span * plotWidth, fmt.Sprintf("%.0f s", at)})
	}
	for _, m := range measures {
		var points strings.Builder
		for i, second := range r.Timeline {
			y := plotHeight * (1 - m.of(second)/top)
			fmt.Fprintf(&points, "%.1f,%.1f %.1f,%.1f ", float64(i)/span*plotWidth, y, float64(i+1)/span*plotWidth, y)
		}
		drawn.Lines = append(drawn.Lines, series{m.name, m.class, points.String()})
	}
	return drawn
}

// roundStep returns the least of 1, 2, 5, 10, 20 and so on that reaches rough.
func roundStep(rough float64) float64 {
	for unit := 1.0; ; unit *= 10 {
		for _, step := range []float64{unit, 2 * unit, 5 * unit} {
			if step >= rough {
				return step
			}
		}
	}
}
