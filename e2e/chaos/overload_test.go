//go:build chaos && linux

package chaos

import (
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
)

type benchResult struct {
	PerSecond float64 `json:"perSecond"`
	P99Ms     float64 `json:"p99Ms"`
	Seconds   float64 `json:"seconds"`
	Payments  int     `json:"payments"`
	Errors    int     `json:"errors"`
	Shed      int     `json:"shed"`
	Unsent    int     `json:"unsent"`
}

// TestOverload offers ten times the payments that the public API can take, with every setting at its default.
// It uses one process and no proxy, so that the machine's time goes to the platform and to the load.
func TestOverload(t *testing.T) {
	_, env := deploy.Dev(t, bin, t.TempDir(), nil)
	file := reportFiles(t)
	bench := func(name string, flags ...string) benchResult {
		output, err := command(env, "ledgerway-load", append([]string{"bench", "--workload=intent", "--accounts=300", "--max-errors=1000000000",
			"--json", file(name+".json"), "--html", file(name+".html")}, flags...)...).CombinedOutput()
		require.NoError(t, err, "%s", output)
		return readJSON[benchResult](t, file(name+".json"))
	}
	before := bench("before", "--clients=256", "--duration=10s")

	var peak float64
	ended, watched := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(watched)
		for {
			select {
			case <-ended:
				return
			case <-time.After(time.Second):
				peak = max(peak, residentBytes(t, env["LEDGERWAY_METRICS_URL"]))
			}
		}
	}()
	flood := func() benchResult {
		defer func() { close(ended); <-watched }()
		return bench("flood", "--clients=4000", "--duration=20s", fmt.Sprint("--rate=", 10*before.PerSecond))
	}()
	after := bench("after", "--clients=256", "--duration=10s")

	capacity, sent := (before.PerSecond+after.PerSecond)/2, flood.Payments+flood.Errors
	t.Logf("capacity %.0f a second before and %.0f after; %.0f offered and %.0f paid a second (%.0f%%); %d shed, %d other errors, %d unsent; p99 %.0f ms; %.0f MiB at most",
		before.PerSecond, after.PerSecond, float64(sent)/20, flood.PerSecond, 100*flood.PerSecond/capacity, flood.Shed, flood.Errors-flood.Shed, flood.Unsent, flood.P99Ms, peak/(1<<20))
	assert.Less(t, flood.Unsent, sent/10, "the load was not offered in full")
	assert.Positive(t, flood.Shed)
	assert.Equal(t, flood.Shed, flood.Errors, "every error must be a 503 with Retry-After")
	assert.Zero(t, before.Errors+after.Errors)
	assert.GreaterOrEqual(t, flood.PerSecond, 0.8*capacity)
	assert.Less(t, peak, 1e9)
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
