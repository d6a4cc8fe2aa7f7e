//go:build k8s

package k8s

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"
)

type loadResult struct {
	Verdict        string `json:"verdict"`
	Requests       int    `json:"requests"`
	FailedRequests int    `json:"failedRequests"`
	progress       string
}

// startLoad runs the chart's double-spend Job, and returns once it is paying. stop requires the verdict pass.
func (n namespace) startLoad(name string, values []string) (stop func() loadResult) {
	const args = `["double-spend", "--duration=10m", "--clients=4", "--round-every=3s", "--json=/dev/stdout"]`
	job := n.helm(append([]string{"template", "ledgerway", chart, imageValues(), "--show-only=templates/harness.yaml",
		"--set=harness.enabled=true", "--set-json=harness.args=" + args}, values...)...)
	n.create(strings.Replace(job, "ledgerway-harness-1", name, 1))
	n.awaitPayments()
	pod := n.kubectl("get", "pods", "--selector=job-name="+name, "--output=name")

	return func() (result loadResult) {
		require.Equal(n, "Running", n.kubectl("get", pod, "--output=jsonpath={.status.phase}"), "the load ended too soon")
		// Unlike a deletion, a deadline sends SIGTERM and keeps the log.
		n.kubectl("patch", pod, `--patch={"spec": {"activeDeadlineSeconds": 1}}`)
		log, exitCode := n.finished(pod)
		require.Equal(n, "0", exitCode, log)
		progress, report, _ := strings.Cut(log, "\n{\n")
		require.NoError(n, json.UnmarshalDecode(jsontext.NewDecoder(strings.NewReader("{"+report)), &result), log)
		result.progress = progress
		require.Equal(n, "pass", result.Verdict, log)
		n.step(fmt.Sprintf("verdict %s; %d of %d requests failed", result.Verdict, result.FailedRequests, result.Requests))
		return result
	}
}

// awaitPayments returns once the books have gained some transactions.
func (n namespace) awaitPayments() {
	count := func() int {
		transactions, err := strconv.Atoi(n.sql(bundledDatabase, `SELECT count(*) FROM ledger_wallet.transactions`))
		require.NoError(n, err)
		return transactions
	}
	before := count()
	n.await("payments", func() bool { return count() >= before+20 })
}
