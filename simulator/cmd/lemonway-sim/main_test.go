package main

import (
	"bufio"
	"encoding/hex"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/simulator/control"
)

const (
	runMain = "RUN_LEMONWAY_SIM"
	traceID = "0af7651916cd43dd8448eb211c80319c"
)

// TestMain lets the tests start this binary as the simulator, and send it real signals.
func TestMain(m *testing.M) {
	if os.Getenv(runMain) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func command(t *testing.T, env []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], append(args, "--listen", "127.0.0.1:0")...)
	cmd.Env = append(env, runMain+"=1")
	return cmd
}

// start returns once the process has logged its address.
func start(t *testing.T, env []string, args ...string) (*exec.Cmd, string) {
	cmd := command(t, append(env, "LEMONWAY_SIM_API_KEY=key"), args...)
	log, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	line, err := bufio.NewReader(log).ReadString('\n')
	require.NoError(t, err)
	var listening struct{ Address string }
	require.NoError(t, json.Unmarshal([]byte(line), &listening), line)
	return cmd, "http://" + listening.Address
}

func post(t *testing.T, url, authorization, contentType, body string, reply any) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	require.NoError(t, err)
	request.Header = http.Header{
		"Authorization": {authorization}, "Content-Type": {contentType}, "Psu-Ip-Address": {"::1"},
		"Traceparent": {"00-" + traceID + "-b7ad6b7169203331-01"},
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, http.StatusOK, response.StatusCode)
	require.NoError(t, json.NewDecoder(response.Body).Decode(reply))
}

func token(t *testing.T, url string) string {
	var reply struct {
		Token string `json:"access_token"`
	}
	post(t, url+control.TokenPath, "Basic key", "application/x-www-form-urlencoded", "grant_type=client_credentials", &reply)
	return reply.Token
}

func TestTheKeyHasNoDefault(t *testing.T) {
	output, err := command(t, nil).CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "--api-key")
}

func TestAcknowledgedP2PsSurviveSIGKILL(t *testing.T) {
	dir := t.TempDir()
	seed := filepath.Join(dir, "seed.yaml")
	require.NoError(t, os.WriteFile(seed, []byte("wallets: [{id: a, balance: 100}, {id: b}]"), 0o600))
	for round := range control.Cents(3) {
		cmd, url := start(t, nil, "--data", dir, "--seed", seed)
		books, err := control.NewClient(url, "key").Books(t.Context())
		require.NoError(t, err)
		require.Equal(t, map[string]control.Cents{"a": 100 - 7*round, "b": 7 * round}, books.Balances())

		post(t, url+"/v2/p2p", "Bearer "+token(t, url), "application/json", `{"debitAccountId":"a","creditAccountId":"b","amount":7}`, &struct{}{})
		require.NoError(t, cmd.Process.Kill())
		require.Error(t, cmd.Wait())
	}
}

func TestSIGTERMFailsReadinessFirst(t *testing.T) {
	cmd, url := start(t, nil, "--drain-delay", "1h")
	require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
	require.Eventually(t, func() bool {
		response, err := http.Get(url + "/readyz")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusServiceUnavailable
	}, time.Minute, 5*time.Millisecond)
	assert.NotEmpty(t, token(t, url))
}

func TestSIGTERMFlushesTheSpansOfJoinedTraces(t *testing.T) {
	exports := make(chan string, 8)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		exports <- string(body)
	}))
	defer collector.Close()
	cmd, url := start(t, []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + collector.URL})
	issued := token(t, url)
	require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
	require.NoError(t, cmd.Wait())

	require.NotEmpty(t, exports)
	export := <-exports
	assert.Contains(t, hex.EncodeToString([]byte(export)), traceID)
	assert.Contains(t, export, "lemonway-sim")
	assert.NotContains(t, export, issued)
}
