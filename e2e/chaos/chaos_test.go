//go:build chaos && linux

// Package chaos runs the double-spend harness on real processes while it harms them.
package chaos

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/e2e/internal/deploy"
	"github.com/ledgerway/ledgerway/simulator/control"
)

// patience bounds every wait that is not itself a requirement.
const patience = 2 * time.Minute

var (
	seed    = flag.Uint64("seed", 1, "chooses the faults' order and the scenarios' requests")
	reports = flag.String("reports", "", "a directory in which to keep reports and histories")
	bin     string
)

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "ledgerway-chaos"); err == nil {
		defer os.RemoveAll(bin)
		err = deploy.Build(bin)
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

// plan is what a run must get through.
type plan struct {
	// rounds is how often each kind of fault is injected, at least.
	rounds     int
	operations int
	scale      int
	pgBouncer  bool
	// strict adds what holds only on a machine that is not starved: the time to resume, and
	// paying once at a Lemonway that executes repeated references, which rests on the settling window.
	strict bool
}

func TestShort(t *testing.T) { endure(t, plan{rounds: 1, scale: 1}) }

func TestMillion(t *testing.T) {
	endure(t, plan{rounds: 8, operations: 1_000_000, scale: 20, strict: true})
}

func TestPgBouncer(t *testing.T) { endure(t, plan{rounds: 1, scale: 4, pgBouncer: true, strict: true}) }

func endure(t *testing.T, p plan) {
	c := newCluster(t, p.pgBouncer)
	if p.strict {
		require.NoError(t, c.simulator.SetSettings(t.Context(), control.Settings{DuplicateReference: control.DuplicateExecute}))
	}
	probes, file := c.probes(), reportFiles(t)
	t.Logf("with no fault and no load, the first payments take %.1f s", c.timeToResume(probes).Seconds())
	faultLog, err := os.Create(file("faults.jsonl"))
	require.NoError(t, err)
	defer faultLog.Close()
	load := deploy.Start(t, command(c.env, "ledgerway-load", "double-spend", "--duration=2h", "--round-every=5s",
		fmt.Sprint("--seed=", *seed), fmt.Sprint("--scale=", p.scale), "--faults", faultLog.Name(),
		"--json", file("result.json"), "--html", file("report.html"), "--junit", file("junit.xml"), "--history", file("history.gz")))
	load.Await(t, `[1-9]\d* operations`)

	dice := rand.New(rand.NewPCG(*seed, 0))
	faults, injected, slowest := c.faults(dice), 0, map[string]time.Duration{}
	for round := 1; round <= p.rounds || operationsOf(load) < p.operations; round++ {
		// A new standby is a copy of the whole database, so only the early rounds fail over.
		if round == 4 {
			faults = faults[1:]
		}
		for _, n := range dice.Perm(len(faults)) {
			name, start := faults[n].name, time.Now()
			faults[n].inject()
			end := time.Now()
			line, err := json.Marshal(map[string]any{"name": name, "start": start, "end": end})
			require.NoError(t, err)
			fmt.Fprintf(faultLog, "%s\n", line)

			resumed := c.timeToResume(probes)
			injected, slowest[name] = injected+1, max(slowest[name], resumed)
			t.Logf("%3d  %-38s lasted %5.1f s, resumed in %4.1f s, %d operations", injected, name, end.Sub(start).Seconds(), resumed.Seconds(), operationsOf(load))
			require.False(t, t.Failed(), "service did not resume")
			if round > p.rounds && operationsOf(load) >= p.operations {
				break
			}
		}
	}

	require.Zero(t, load.Stop(syscall.SIGINT), "the verdict is not pass")
	result := readJSON[struct {
		Operations     int `json:"operations"`
		Requests       int `json:"requests"`
		FailedRequests int `json:"failedRequests"`
		Scenarios      []struct {
			Name    string `json:"name"`
			Verdict string `json:"verdict"`
		} `json:"scenarios"`
	}](t, file("result.json"))
	for _, scenario := range result.Scenarios {
		// It stands aside for a minute each midnight.
		if scenario.Name != "daily-limit" {
			assert.Equal(t, "pass", scenario.Verdict, scenario.Name)
		}
	}
	assert.GreaterOrEqual(t, result.Operations, p.operations)
	assert.Positive(t, result.FailedRequests, "no fault reached a client")
	t.Logf("no anomaly in %d operations under %d faults; %d of %d requests failed", result.Operations, injected, result.FailedRequests, result.Requests)
	for _, name := range slices.Sorted(maps.Keys(slowest)) {
		t.Logf("%-38s resumed within %.1f s", name, slowest[name].Seconds())
		if p.strict {
			assert.Less(t, slowest[name], 10*time.Second, name)
		}
	}
	checkAgain(t, p, file("history.gz"))
	t.Log(run(t, deploy.Env{"DATABASE_URL": c.db.primary.URL}, "ledgerway", "check"))
}

func checkAgain(t *testing.T, p plan, history string) {
	began, again := time.Now(), command(nil, "ledgerway-load", "check", history)
	output, err := again.CombinedOutput()
	require.NoError(t, err, "%s", output)
	took, peakKiB := time.Since(began), again.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	t.Logf("the saved history was checked again in %.1f s and %d MiB", took.Seconds(), peakKiB>>10)
	if p.strict {
		assert.Less(t, took, 30*time.Second)
		assert.Less(t, peakKiB<<10, int64(1e9))
	}
}

var progress = regexp.MustCompile(`(?s).*: (\d+) operations`)

func operationsOf(load *deploy.Process) int {
	count, _ := strconv.Atoi(progress.FindStringSubmatch(load.Output())[1]) // it is digits
	return count
}

// reportFiles names the test's files, where they outlast it if -reports was given.
func reportFiles(t *testing.T) func(name string) string {
	dir := t.TempDir()
	if *reports != "" {
		dir = filepath.Join(*reports, t.Name())
		require.NoError(t, os.MkdirAll(dir, 0o755))
	}
	return func(name string) string { return filepath.Join(dir, name) }
}

func readJSON[Content any](t *testing.T, path string) (content Content) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &content))
	return content
}
