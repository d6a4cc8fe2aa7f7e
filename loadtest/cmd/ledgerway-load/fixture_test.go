package main

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/loadtest/internal/doublespend"
	"github.com/ledgerway/ledgerway/loadtest/internal/target"
	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	"github.com/ledgerway/ledgerway/services/orchestrator"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratortest"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2ptest"
	"github.com/ledgerway/ledgerway/services/platform/pgtest"
	"github.com/ledgerway/ledgerway/services/platform/rules"
	"github.com/ledgerway/ledgerway/services/platform/servicetest"
	"github.com/ledgerway/ledgerway/services/platform/settings"
	"github.com/ledgerway/ledgerway/simulator/simtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// deploy starts a sound sandbox with two ledgers. It has one orchestrator, as each would hash every PIN anew.
func deploy(t *testing.T, adjust ...func(*orchestrator.Config)) target.Config {
	db, sim := pgtest.NewSandbox(t), simtest.Start(t)
	config := target.Config{
		Token: orchestratortest.Token(t, "operator", orchestratorapi.RoleFinance), ServiceTokens: []string{servicetest.Token},
		SimulatorURL: sim.URL, SimulatorAPIKey: sim.APIKey,
		LedgerURLs: []string{ledgertest.Start(t, db).URL, ledgertest.Start(t, db).URL},
	}
	config.P2PWorkerURL = p2ptest.Start(t, db, config.LedgerURLs[0], sim).URL
	adjust = append(adjust, orchestratortest.WithRules(t, rules.Example), func(c *orchestrator.Config) {
		c.P2PWorkerURL, c.SimulatorURL, c.SimulatorAPIKey = config.P2PWorkerURL, sim.URL, sim.APIKey
	})
	config.URLs = []string{orchestratortest.Start(t, db, config.LedgerURLs[1], adjust...).URL}
	return config
}

// doubleSpend runs the command, and returns its JSON file and its exit code.
func doubleSpend(t *testing.T, deployment target.Config, adjust func(*doubleSpendCommand)) (doublespend.Result, int) {
	command := settings.Defaults[doubleSpendCommand]()
	command.Target, command.Files.JSON = deployment, filepath.Join(t.TempDir(), "result.json")
	adjust(&command)
	code := exitCode(command.Run(t.Context()))
	return readJSON[doublespend.Result](t, command.Files.JSON), code
}

func only(scenarios ...string) func(*doubleSpendCommand) {
	return func(c *doubleSpendCommand) { c.Play.Scenarios = scenarios }
}

func exitCode(err error) int {
	var coder kong.ExitCoder
	switch {
	case err == nil:
		return 0
	case errors.As(err, &coder):
		return coder.ExitCode()
	}
	return 1
}

func readFile(t *testing.T, path string) []byte {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return content
}

func readJSON[Content any](t *testing.T, path string) (content Content) {
	require.NoError(t, json.Unmarshal(readFile(t, path), &content))
	return content
}

// exchange is a request that a faulty target may change, pass on, or answer itself.
type exchange struct {
	t        *testing.T
	request  *http.Request
	body     []byte
	upstream http.Handler
	reply    *httptest.ResponseRecorder
}

type object = map[string]any

func (e *exchange) is(suffix string) bool { return strings.HasSuffix(e.request.URL.Path, suffix) }

func (e *exchange) forward() {
	request := e.request.Clone(e.request.Context())
	request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(e.body)), int64(len(e.body))
	e.reply = httptest.NewRecorder()
	e.upstream.ServeHTTP(e.reply, request)
}

func (e *exchange) answer(status int, body string) {
	e.reply = httptest.NewRecorder()
	e.reply.Code, e.reply.Body = status, bytes.NewBufferString(body)
}

func (e *exchange) edited(text []byte, change func(object)) []byte {
	var content object
	assert.NoError(e.t, json.Unmarshal(text, &content))
	change(content)
	text, err := json.Marshal(content)
	assert.NoError(e.t, err)
	return text
}

func (e *exchange) editRequest(change func(object)) { e.body = e.edited(e.body, change) }

func (e *exchange) editReply(change func(object)) {
	e.forward()
	e.reply.Body = bytes.NewBuffer(e.edited(e.reply.Body.Bytes(), change))
}

// spoiled puts a fault in front of every address of a deployment. What it does not answer is passed on.
func spoiled(t *testing.T, sound target.Config, fault func(*exchange)) target.Config {
	front := func(addresses ...string) (fronts []string) {
		for _, address := range addresses {
			parsed, err := url.Parse(address)
			require.NoError(t, err)
			upstream := httputil.NewSingleHostReverseProxy(parsed)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				e := &exchange{t: t, request: r, upstream: upstream}
				e.body, _ = io.ReadAll(r.Body) // what is cut short is refused upstream
				if fault(e); e.reply == nil {
					e.forward()
				}
				maps.Copy(w.Header(), e.reply.Header())
				w.Header().Del("Content-Length")
				w.WriteHeader(e.reply.Code)
				_, _ = e.reply.Body.WriteTo(w)
			}))
			t.Cleanup(server.Close)
			fronts = append(fronts, server.URL)
		}
		return fronts
	}
	sound.URLs, sound.LedgerURLs, sound.SimulatorURL = front(sound.URLs...), front(sound.LedgerURLs...), front(sound.SimulatorURL)[0]
	return sound
}
