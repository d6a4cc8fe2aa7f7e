//go:build chaos && linux

package chaos

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/e2e/internal/deploy"
	"github.com/ledgerway/ledgerway/services/platform/loop"
)

type benchResult struct {
	PerSecond float64 `json:"perSecond"`
	P99Ms     float64 `json:"p99Ms"`
	Payments  int     `json:"payments"`
	Errors    int     `json:"errors"`
	Shed      int     `json:"shed"`
	Unsent    int     `json:"unsent"`
}

// TestOverload puts ten times too much on the public API, with every setting at its default.
// It uses one process and no proxy, so that the machine's time goes to the platform and to the load.
func TestOverload(t *testing.T) {
	_, env := deploy.Dev(t, bin, t.TempDir(), nil)
	file := reportFiles(t)
	bench := func(name string, flags ...string) benchResult {
		output, err := command(env, "ledgerway-load", append([]string{"bench", "--workload=intent", "--accounts=100", "--max-errors=1000000000",
			"--json", file(name + ".json"), "--html", file(name + ".html")}, flags...)...).CombinedOutput()
		require.NoError(t, err, "%s", output)
		return readJSON[benchResult](t, file(name+".json"))
	}
	const clients = 256
	saturating := []string{fmt.Sprint("--clients=", clients), "--duration=8s"}
	before := bench("before", saturating...)
	stopWatching := watchMemory(t, env["LEDGERWAY_METRICS_URL"])
	crowd := bench("crowd", fmt.Sprint("--clients=", 10*clients), "--duration=15s")
	flood := bench("flood", "--clients=4000", "--duration=15s", fmt.Sprint("--rate=", 10*before.PerSecond))
	peak := stopWatching()
	after := bench("after", saturating...)

	capacity := (before.PerSecond + after.PerSecond) / 2
	t.Logf("capacity: %.0f a second before and %.0f after; %.0f MiB at most under overload", before.PerSecond, after.PerSecond, peak/(1<<20))
	assert.Zero(t, before.Errors+after.Errors)
	assert.Less(t, peak, 1e9)
	for name, result := range map[string]benchResult{"ten times the clients": crowd, "ten times the arrivals": flood} {
		t.Run(name, func(t *testing.T) {
			t.Logf("%.0f paid a second (%.0f%%); %d shed, %d other errors, %d unsent; p99 %.0f ms",
				result.PerSecond, 100*result.PerSecond/capacity, result.Shed, result.Errors-result.Shed, result.Unsent, result.P99Ms)
			assert.Less(t, result.Unsent, (result.Payments+result.Errors)/10, "the load was not offered in full")
			assert.Positive(t, result.Shed)
			assert.Equal(t, result.Shed, result.Errors, "every error must be a 503 with Retry-After")
			assert.GreaterOrEqual(t, result.PerSecond, 0.8*capacity)
		})
	}
}

// watchMemory samples the deployment's resident memory until stop is called.
func watchMemory(t *testing.T, metricsURL string) (stop func() (peak float64)) {
	ctx, cancel := context.WithCancel(t.Context())
	highest := make(chan float64, 1)
	go func() {
		var peak float64
		for ; ctx.Err() == nil; loop.Sleep(ctx, time.Second) {
			peak = max(peak, residentBytes(t, metricsURL))
		}
		highest <- peak
	}()
	return func() float64 {
		cancel()
		return <-highest
	}
}

var resident = regexp.MustCompile(`(?m)^process_resident_memory_bytes (\S+)`)

func residentBytes(t *testing.T, metricsURL string) float64 {
	response, err := http.Get(metricsURL + "/metrics")
	if !assert.NoError(t, err) {
		return 0
	}
	defer response.Body.Close()
	metrics, _ := io.ReadAll(response.Body) // a short read fails the match
	match := resident.FindSubmatch(metrics)
	if !assert.NotNil(t, match) {
		return 0
	}
	bytes, err := strconv.ParseFloat(string(match[1]), 64)
	assert.NoError(t, err)
	return bytes
}
