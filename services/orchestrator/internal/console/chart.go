package console

import (
	"fmt"
	"slices"
)

// A chart's bars stand on plotBottom and reach up to plotHeight above it. Across, places are
// in percent, so that the text keeps its size in any window.
const (
	plotBottom = 160
	plotHeight = 140
	tickCount  = 6
)

// chart is a bar chart, ready for SVG.
type chart struct {
	Title, Total string
	Empty        bool
	Bars         []bar
	Lines        []gridLine
	Ticks        []tick
}

type bar struct {
	X, Width    string
	Y, Height   int64
	When, Value string
}

type gridLine struct {
	Y     int64
	Label string
}

type tick struct{ X, Label string }

func draw(title string, values []int64, when func(int) string, write func(int64) string) chart {
	drawn, top, sum := chart{Title: title}, roundTop(slices.Max(values)), int64(0)
	percent := func(slots float64) string { return fmt.Sprintf("%.2f%%", 100*slots/float64(len(values))) }
	for i, value := range values {
		if every := len(values) / tickCount; i%every == every/2 {
			drawn.Ticks = append(drawn.Ticks, tick{percent(float64(i) + 0.5), when(i)})
		}
		if sum += value; value > 0 {
			height := max(2, value*plotHeight/top)
			drawn.Bars = append(drawn.Bars, bar{percent(float64(i) + 0.15), percent(0.7), plotBottom - height, height, when(i), write(value)})
		}
	}
	drawn.Lines = []gridLine{{plotBottom - plotHeight, write(top)}, {plotBottom - plotHeight/2, write(top / 2)}, {plotBottom, ""}}
	drawn.Total, drawn.Empty = write(sum), sum == 0
	return drawn
}

// roundTop is the first round, even number that a value does not pass.
func roundTop(value int64) int64 {
	for power := int64(1); ; power *= 10 {
		for _, digit := range []int64{2, 4, 6, 8, 10} {
			if digit*power >= value {
				return digit * power
			}
		}
	}
}
