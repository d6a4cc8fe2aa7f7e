package e2e

import (
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	collectorpb "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/ledgerway/ledgerway/e2e/internal/deploy"
	"github.com/ledgerway/ledgerway/migrations"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/pgtest"
	"github.com/ledgerway/ledgerway/simulator/control"
)

// observedSandbox has a process for each service, as in a cluster.
type observedSandbox struct {
	sandbox
	processes   []*deploy.Process
	metricsURLs []string
}

func startObserved(t *testing.T, collectorURL string) (o observedSandbox) {
	const secret = "a-secret-that-is-long-enough-for-all"
	db := pgtest.NewSandbox(t)
	env := deploy.Env{"OTEL_EXPORTER_OTLP_ENDPOINT": collectorURL, "OTEL_BSP_SCHEDULE_DELAY": "50", "OTEL_BSP_MAX_QUEUE_SIZE": "65536"}
	for _, name := range []string{"SERVICE_TOKEN", "JWT_SECRET", "PIN_KEY", "LEMONWAY_API_KEY", "SIMULATOR_API_KEY"} {
		env["LEDGERWAY_"+name] = secret
	}
	simulator := deploy.Start(t, env.Command(filepath.Join(bin, "lemonway-sim"), "--listen", "127.0.0.1:0", "--api-key", secret))
	simulatorURL := "http://" + simulator.Await(t, `127\.0\.0\.1:\d+`)[0]
	provider := control.NewClient(simulatorURL, secret)
	maps.Copy(env, deploy.Env{
		"LEMONWAY_SIM_URL": simulatorURL, "LEMONWAY_SIM_API_KEY": secret, "LEDGERWAY_SIMULATOR_URL": simulatorURL,
		"LEDGERWAY_LEMONWAY_URL": provider.BaseURL(), "LEDGERWAY_LEMONWAY_TOKEN_URL": provider.TokenURL(), "LEDGERWAY_SETTLING_WINDOW": "1s",
		"LEDGERWAY_TOKEN": strings.TrimSpace(succeed(t, env, "ledgerway", "token", "--subject", "operator", "--roles", "finance")),
	})
	start := func(name string, schema migrations.Schema, variable string) {
		process, api, metrics := startService(t, env, name, "--database-url", db.URLs[schema])
		o.processes, o.metricsURLs, env[variable] = append(o.processes, process), append(o.metricsURLs, metrics+"/metrics"), api
	}
	start("ledger", migrations.Ledger, "LEDGERWAY_LEDGER_URL")
	start("p2p-worker", migrations.P2P, "LEDGERWAY_P2P_WORKER_URL")
	start("orchestrator", migrations.Orchestrator, "LEDGERWAY_URL")
	o.sandbox = connect(env)
	return o
}

// collector receives OTLP over HTTP.
type collector struct {
	mu    sync.Mutex
	spans map[string]receivedSpan // by id
}

type receivedSpan struct{ service, name, parent, text string }

func (c *collector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var export collectorpb.ExportTraceServiceRequest
	if body, err := io.ReadAll(r.Body); err != nil || proto.Unmarshal(body, &export) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, process := range export.ResourceSpans {
		var service string
		for _, attribute := range process.Resource.Attributes {
			if attribute.Key == "service.name" {
				service = attribute.Value.GetStringValue()
			}
		}
		for _, scope := range process.ScopeSpans {
			for _, span := range scope.Spans {
				trace := string(span.TraceId)
				c.spans[trace+string(span.SpanId)] = receivedSpan{service, span.Name, trace + string(span.ParentSpanId), span.String()}
			}
		}
	}
}

// lineages gives a line for each span: its ancestors and then itself.
func (c *collector) lineages() (lines, everything string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var all, texts strings.Builder
	for _, span := range c.spans {
		texts.WriteString(span.text)
		line := "\n"
		for found := true; found; span, found = c.spans[span.parent] {
			line = "[" + span.service + " " + span.name + "]" + line
		}
		all.WriteString(line)
	}
	return all.String(), texts.String()
}

func TestOneTraceFollowsAPaymentToItsSettlement(t *testing.T) {
	t.Parallel()
	received := &collector{spans: map[string]receivedSpan{}}
	server := httptest.NewServer(received)
	t.Cleanup(server.Close)
	o := startObserved(t, server.URL)
	o.testEURPayment(t)

	// Only one payment was confirmed, so whatever descends from this is in one trace.
	const request = `(?m)^\[orchestrator POST /v1/\S+/confirm\].*`
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		lines, _ := received.lineages()
		for step, descendant := range map[string]string{
			"the hold":       `/intent-payments\]\[p2p-worker HTTP POST\]\[ledger POST \S+\]\[ledger ledger batch\]`,
			"the P2P":        `\[p2p-worker pending-lemonway-p2p\].*\[lemonway-sim POST \S+/v2/p2p\]`,
			"the settlement": `\[p2p-worker played-lemonway-p2p\].*\[ledger ledger batch\]`,
		} {
			assert.True(t, regexp.MustCompile(request+descendant).MatchString(lines), "%s is not among %q", step, regexp.MustCompile(request).FindAllString(lines, -1))
		}
	}, time.Minute, 200*time.Millisecond)
	_, everything := received.lineages()
	for _, secret := range []string{`"` + string(pin), "eyJhbGci", o.env["LEDGERWAY_SERVICE_TOKEN"]} {
		assert.False(t, strings.Contains(everything, secret), "a span holds %s", secret)
	}
}

func TestEveryMetricThatIsWatchedIsEmittedWhileTheCollectorHangs(t *testing.T) {
	t.Parallel()
	hung, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer hung.Close()
	o := startObserved(t, "http://"+hung.Addr().String())
	o.testXAFPayment(t)
	o.testEURPayment(t)
	_, err = orchestratorapi.Post[struct{}](t.Context(), o.operator, "/v1/reconciliations", newKey(), struct{}{})
	require.NoError(t, err)

	var watched string
	for _, path := range []string{"../charts/ledgerway/files/alerts.yaml", "../charts/ledgerway/files/dashboard.json"} {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		watched += strings.ReplaceAll(string(content), `\"`, `"`)
	}
	selectors := regexp.MustCompile(`(\w+)\{job="ledgerway"(.*?)\}`).FindAllStringSubmatch(watched, -1)
	require.Greater(t, len(selectors), 30)
	require.Empty(t, regexp.MustCompile(`\bledgerway_\w+[^\w{]`).FindAllString(watched, -1), "each metric must be selected by its job")
	fromPrometheus := map[string]bool{"up": true, "namespace": true}

	require.EventuallyWithT(t, func(c *assert.CollectT) {
		var emitted string
		for _, url := range o.metricsURLs {
			emitted += get(t, url)
		}
		for _, selector := range selectors {
			if fromPrometheus[selector[1]] {
				continue
			}
			series := regexp.MustCompile(`(?m)^` + selector[1] + `[{ ].*`).FindString(emitted)
			assert.NotEmpty(c, series, selector[1])
			for _, label := range regexp.MustCompile(`(\w+)=`).FindAllStringSubmatch(selector[2], -1) {
				assert.True(c, fromPrometheus[label[1]] || strings.Contains(series, label[0]), "%s has no label %s", selector[1], label[1])
			}
		}
		assert.Empty(c, regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f]{4}-`).FindString(emitted), "an id in a label makes it unbounded")
	}, 2*time.Minute, 500*time.Millisecond)

	var stops sync.WaitGroup
	for _, process := range o.processes {
		stops.Go(func() { assert.Zero(t, process.Stop(syscall.SIGTERM)) })
	}
	stops.Wait()
}
