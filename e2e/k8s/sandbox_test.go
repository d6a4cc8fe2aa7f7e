//go:build k8s

package k8s

import (
	"bufio"
	"crypto/rand"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

const (
	services        = "ledger,orchestrator,p2p-worker"
	bundledDatabase = "ledgerway-postgresql-0"
	hasNextSchema   = `SELECT count(*) FROM information_schema.columns WHERE column_name = 'added_by_next_release'`
)

func TestSandboxKeepsPayingThroughUpgradesAndLostPods(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	values := []string{demoValues, "--set=postgresql.image=" + *postgresImage}

	n.step("install, with the bundled database")
	n.must(n.deploy(values...))
	require.Len(t, n.pods(services), 6)
	tested := n.helm("test", "ledgerway", "--logs")
	for _, currency := range money.Currencies {
		assert.Contains(t, tested, "A payment in "+string(currency)+" arrived")
	}
	n.testStrangerReachesOnlyTheAPI()
	payAgain := n.payer()

	n.step("upgrade to a new image and schema, under load")
	stop := n.startLoad("upgrade", values)
	n.replacingAll(func() { n.must(n.deploy(append(values, "--set=image="+image(*version+"-next"))...)) })
	assert.Equal(t, "1", n.sql(bundledDatabase, hasNextSchema))
	n.step("roll back, which leaves the old image on the new schema")
	n.replacingAll(func() { n.helm("rollback", "ledgerway", "--wait", "--timeout", patience.String()) })
	assert.Equal(t, *version, n.kubectl("exec", "deploy/ledgerway-ledger", "--", "ledgerway", "--version"))
	load := stop()
	require.Zero(t, load.FailedRequests, load.progress)
	payAgain()

	n.step("delete a pod of each service, and the database's, under load")
	stop = n.startLoad("losses", values)
	lost := []string{"delete", "pod/" + bundledDatabase}
	for service := range strings.SplitSeq(services, ",") {
		lost = append(lost, n.pods(service)[0])
	}
	n.kubectl(lost...)
	for _, workload := range strings.Fields(n.kubectl("get", "statefulsets,deployments", "--output=name")) {
		n.kubectl("rollout", "status", workload, "--timeout", patience.String())
	}
	n.awaitPayments()
	assert.Positive(t, stop().FailedRequests, "the load must have met the outage")

	n.step("check the books")
	assert.Contains(t, n.kubectl("exec", "deploy/ledgerway-ledger", "--", "ledgerway", "check"), "Integrity check passed")
	assert.NotRegexp(t, "[1-9]", n.kubectl("get", "pods", "--output=jsonpath={..restartCount}"), "a container crashed")
}

// replacingAll returns once change has replaced every service's pods, and the old ones have drained.
func (n namespace) replacingAll(change func()) {
	old := n.pods(services)
	change()
	n.await("the old pods to go", func() bool {
		return !slices.ContainsFunc(n.pods(services), func(pod string) bool { return slices.Contains(old, pod) })
	})
}

func (n namespace) testStrangerReachesOnlyTheAPI() {
	n.step("call each port from a stranger's pod")
	log, exitCode := n.stranger("smoke", "http://ledgerway-orchestrator:3004")
	require.Equal(n, "0", exitCode, log)
	for _, address := range []string{"ledgerway-ledger:3002", "ledgerway-p2p-worker:3006"} {
		log, _ := n.stranger("smoke", "--timeout=1s", "http://"+address)
		assert.Regexp(n, `connection refused|Client.Timeout|i/o timeout`, log, "does this cluster enforce NetworkPolicy?")
	}
}

// payer makes a user with a PIN. The function that it returns has them pay.
func (n namespace) payer() func() {
	const pin = "482913"
	token := n.kubectl("exec", "deploy/ledgerway-orchestrator", "--", "ledgerway", "token", "--subject=test", "--roles=finance")
	made, err := orchestratorapi.NewClient(n.forward(), token).SandboxUsers(n.Context(), "",
		orchestratorapi.SandboxUsersRequest{Count: 2, Currency: money.XAF, Balance: 10_000, PIN: pin})
	require.NoError(n, err)
	return func() {
		paid, err := orchestratorapi.NewClient(n.forward(), made.Users[0].Token).Pay(n.Context(), orchestratorapi.IntentRequest{
			IdempotencyKey: idempotency.Key(rand.Text()), Type: "P2P", CounterpartyID: made.Users[1].ID, Currency: money.XAF, Amount: 1000,
		}, pin)
		require.NoError(n, err)
		assert.Equal(n, ledgerapi.IntentSucceeded, paid.Status)
	}
}

// forward returns a local address of one of the orchestrator's pods.
func (n namespace) forward() string {
	command := exec.CommandContext(n.Context(), "kubectl", n.kubectlArgs("port-forward", "--address=127.0.0.1", "service/ledgerway-orchestrator", ":3004")...)
	output, err := command.StdoutPipe()
	require.NoError(n, err)
	require.NoError(n, command.Start())
	n.Cleanup(func() { _ = command.Wait() }) // the context has killed it
	return "http://" + regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(n.must(bufio.NewReader(output).ReadString('\n')))
}
