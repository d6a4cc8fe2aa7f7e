package main

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/loadtest/internal/check"
	"github.com/ledgerway/ledgerway/loadtest/internal/scenario"
	"github.com/ledgerway/ledgerway/loadtest/internal/target"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratortest"
	"github.com/ledgerway/ledgerway/services/platform/pgtest"
)

func TestASoundDeploymentPasses(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	file := func(name string) string { return filepath.Join(dir, name) }
	sound, now := deploy(t), time.Now()
	require.NoError(t, os.WriteFile(file("faults"), fmt.Appendf(nil, `{"name":"<b>a fault","start":%q,"end":%q}`,
		now.Format(time.RFC3339), now.Add(time.Hour).Format(time.RFC3339)), 0o600))
	result, code := doubleSpend(t, sound, func(c *doubleSpendCommand) {
		c.Play.History, c.Files.HTML, c.Files.JUnit, c.Files.Faults = file("history"), file("html"), file("junit"), file("faults")
	})
	require.Equal(t, check.Pass, result.Verdict, result.Reason)
	assert.Zero(t, code)
	require.Len(t, result.Scenarios, len(scenario.All))
	for _, played := range result.Scenarios {
		assert.Positive(t, played.Operations, played.Name)
		assert.NotContains(t, played.Reason, "not read", played.Name)
	}

	var suite struct {
		Cases []struct{} `xml:"testcase"`
	}
	require.NoError(t, xml.Unmarshal(readFile(t, file("junit")), &suite))
	assert.Len(t, suite.Cases, len(scenario.All)+1)
	page := string(readFile(t, file("html")))
	assert.Contains(t, page, "<title>&lt;b&gt;a fault</title></rect>")
	assert.NotRegexp(t, `src=|href=|url\(|ZgotmplZ`, page)

	saved := readFile(t, file("history"))
	unzipped, err := gzip.NewReader(bytes.NewReader(saved))
	require.NoError(t, err)
	text, err := io.ReadAll(unzipped)
	require.NoError(t, err)
	assert.NotRegexp(t, `"`+string(target.PIN)+`"|eyJ\w+\.|LW1\.`, string(text))
	assert.Zero(t, exitCode(checkCommand{History: file("history")}.Run()))
	for _, length := range []int{len(saved) / 2, len(saved) - 4} {
		require.NoError(t, os.WriteFile(file("cut"), saved[:length], 0o600))
		assert.Equal(t, 2, exitCode(checkCommand{History: file("cut")}.Run()), "a history cut to %d bytes", length)
	}
}

func TestWhatTheHarnessCannotSeeItDoesNotPass(t *testing.T) {
	t.Parallel()
	sound := deploy(t)

	t.Run("what is out of reach is skipped", func(t *testing.T) {
		result, code := doubleSpend(t, target.Config{URLs: sound.URLs, Token: sound.Token}, only("holds", "lost-replies", "replay"))
		assert.Zero(t, code, result.Reason)
		for i, missing := range []string{"--ledger-url", "--simulator-url"} {
			assert.Equal(t, check.Skipped, result.Scenarios[i].Verdict)
			assert.Contains(t, result.Scenarios[i].Reason, missing)
		}
		_, code = doubleSpend(t, target.Config{URLs: sound.URLs, Token: sound.Token}, only("holds"))
		assert.Equal(t, 2, code)
	})

	t.Run("a pass without Lemonway's book says so", func(t *testing.T) {
		result, code := doubleSpend(t, target.Config{URLs: sound.URLs, Token: sound.Token}, only("gift-card", "last-bricks", "hot-fee"))
		require.Zero(t, code, result.Reason)
		assert.Contains(t, result.Scenarios[0].Reason, "Lemonway's book was not read")
		assert.Empty(t, result.Scenarios[1].Reason)
		assert.Contains(t, result.Scenarios[2].Reason, "Lemonway's book was not read")
	})

	t.Run("there is no fee", func(t *testing.T) {
		result, _ := doubleSpend(t, spoiled(t, sound, func(e *exchange) {
			if e.is("/intents") {
				e.editReply(func(intent object) { intent["fee"] = 0 })
			}
		}), only("hot-fee"))
		assert.Equal(t, check.Skipped, result.Scenarios[0].Verdict)
		assert.Contains(t, result.Scenarios[0].Reason, "P2P fee")
	})

	t.Run("nothing was paid", func(t *testing.T) {
		result, _ := doubleSpend(t, spoiled(t, sound, refuses("/confirm", ledgerapi.CodeIllegalTransition)), only("qr-code", "confirm-expiry"))
		for _, played := range result.Scenarios {
			assert.Equal(t, check.Inconclusive, played.Verdict, played.Name)
			assert.Contains(t, played.Reason, "nothing was paid")
		}
	})

	t.Run("nothing overlapped", func(t *testing.T) {
		result, code := doubleSpend(t, sound, func(c *doubleSpendCommand) { c.Play.Scenarios, c.Play.Clients = []string{"holds"}, 1 })
		assert.Equal(t, 2, code)
		assert.Contains(t, result.Reason, "no requests overlapped")
	})

	for path, reason := range map[string]string{"/entries": "read the ledger", "/holds": "stayed unknown"} {
		t.Run("no answer from "+path, func(t *testing.T) {
			deaf := spoiled(t, sound, func(e *exchange) {
				if e.is(path) && (path == "/entries" || e.request.Method == http.MethodPost) {
					e.forward()
					e.answer(http.StatusBadGateway, "")
				}
			})
			result, code := doubleSpend(t, deaf, func(c *doubleSpendCommand) { c.Play.Scenarios, c.Play.Patience = []string{"holds"}, time.Millisecond })
			assert.Equal(t, 2, code, result.Reason)
			assert.Contains(t, result.Reason, reason)
		})
	}

	t.Run("a lost reply is settled by its key, and counted", func(t *testing.T) {
		var seen sync.Map
		lossy := spoiled(t, sound, func(e *exchange) {
			if key := e.request.Header.Get(keyHeader); key != "" {
				if _, again := seen.LoadOrStore(key, true); !again {
					e.forward()
					e.answer(http.StatusServiceUnavailable, "")
				}
			}
		})
		result, code := doubleSpend(t, lossy, only("overspend", "holds"))
		assert.Zero(t, code, result.Reason)
		assert.Greater(t, result.FailedRequests, result.Operations)

		result, code = doubleSpend(t, lossy, func(c *doubleSpendCommand) { c.Play.Scenarios, c.Limits.MaxErrors = []string{"holds"}, new(int64) })
		assert.Equal(t, 1, code)
		assert.Contains(t, result.Reason, "requests failed")
	})

	t.Run("any address with real money stops the run", func(t *testing.T) {
		db := pgtest.New(t)
		ledger := ledgertest.Start(t, db).URL
		viaOrchestrator, viaLedger := sound, sound
		viaOrchestrator.URLs = []string{sound.URLs[0], orchestratortest.Start(t, db, ledger).URL}
		viaLedger.LedgerURLs = []string{ledger}
		for _, deployment := range []target.Config{viaOrchestrator, viaLedger} {
			result, code := doubleSpend(t, deployment, only())
			assert.Equal(t, 2, code)
			assert.Contains(t, result.Reason, "not a sandbox")
			assert.Zero(t, result.Requests)
		}
	})
}
