package meter

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Show reports progress until stop is called: as a live line on a terminal, and as plain lines elsewhere.
func (m *Meter) Show(out *os.File, unit string) (stop func()) {
	period, show, erase := 2*time.Second, func(line string) { fmt.Fprintln(out, line) }, func() {}
	if term.IsTerminal(int(out.Fd())) {
		bar := progressbar.NewOptions(-1, progressbar.OptionSetWriter(out), progressbar.OptionSpinnerType(14),
			progressbar.OptionSetElapsedTime(false), progressbar.OptionClearOnFinish())
		period, show, erase = 500*time.Millisecond, bar.Describe, func() { _ = bar.Finish() }
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		defer erase()
		began, ticks := time.Now(), time.Tick(period)
		for before := int64(0); ; {
			select {
			case <-stopping:
				return
			case <-ticks:
			}
			done, failed, _ := m.Counts()
			show(fmt.Sprintf("%s: %d %s, %.0f a second, %d requests failed",
				time.Since(began).Round(time.Second), done, unit, float64(done-before)/period.Seconds(), failed))
			before = done
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}
