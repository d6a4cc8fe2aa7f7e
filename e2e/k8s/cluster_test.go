//go:build k8s

// Package k8s tests the charts on a real cluster. `make e2e-k8s` runs it.
package k8s

import (
	"crypto/rand"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"
)

var (
	kubeContext   = flag.String("context", "", "the kubeconfig context of a cluster that is for tests")
	registry      = flag.String("registry", "localhost", "where the images are")
	version       = flag.String("version", "", "their tag; VERSION-next must be ledgerway with testdata/next.sql")
	postgresImage = flag.String("postgres-image", "postgres:18", "an image that behaves like the official one")
)

const (
	chart      = "../../charts/ledgerway"
	demoValues = "--values=" + chart + "/values-demo.yaml"
	patience   = 4 * time.Minute
	poll       = 500 * time.Millisecond
)

func TestMain(m *testing.M) {
	if flag.Parse(); *kubeContext == "" || *version == "" {
		fmt.Fprintln(os.Stderr, "run these tests with `make e2e-k8s KUBE_CONTEXT=NAME`")
		os.Exit(2)
	}
	os.Exit(m.Run())
}

func image(tag string) string { return *registry + "/ledgerway:" + tag }

func imageValues() string {
	return "--set-string=global.image.registry=" + *registry + ",global.image.tag=" + *version
}

// run returns what a program printed. Its error includes what it complained of.
func run(input, program string, args ...string) (string, error) {
	var output, complaint strings.Builder
	command := exec.Command(program, args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &output, &complaint
	if err := command.Run(); err != nil {
		return output.String(), fmt.Errorf("%s %q: %w\n%s%s", program, args, err, &output, &complaint)
	}
	return output.String(), nil
}

// namespace is one test's own, in which Pod Security "restricted" is enforced.
type namespace struct {
	*testing.T
	name    string
	started time.Time
}

func newNamespace(t *testing.T) namespace {
	n := namespace{t, "ledgerway-test-" + strings.ToLower(rand.Text()[:8]), time.Now()}
	n.kubectl("create", "namespace", n.name)
	t.Cleanup(func() {
		if t.Failed() {
			n.describe()
		}
		n.kubectl("delete", "namespace", n.name, "--wait=false")
	})
	n.kubectl("label", "namespace", n.name, "pod-security.kubernetes.io/enforce=restricted")
	n.await("its service account", func() bool { _, err := n.tryKubectl("", "get", "serviceaccount", "default"); return err == nil })
	return n
}

func (n namespace) describe() {
	for _, args := range [][]string{
		{"get", "pods", "--output=wide"},
		{"events", "--types=Warning"},
		{"logs", "--selector=app.kubernetes.io/name", "--all-containers", "--prefix", "--ignore-errors", "--tail=25"},
	} {
		output, err := n.tryKubectl("", args...)
		n.Log(output, err)
	}
}

func (n namespace) step(what string) {
	n.Helper()
	n.Logf("%3.0f s: %s", time.Since(n.started).Seconds(), what)
}

// await checks on the test's own goroutine, so that done may end the test.
func (n namespace) await(what string, done func() bool) {
	n.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(poll) {
		require.True(n, time.Now().Before(deadline), "waited in vain for %s", what)
	}
}

func (n namespace) must(output string, err error) string {
	n.Helper()
	require.NoError(n, err)
	return strings.TrimSpace(output)
}

func (n namespace) kubectlArgs(args ...string) []string {
	return append([]string{"--context", *kubeContext, "--namespace", n.name}, args...)
}

func (n namespace) tryKubectl(input string, args ...string) (string, error) {
	return run(input, "kubectl", n.kubectlArgs(args...)...)
}

func (n namespace) kubectl(args ...string) string {
	n.Helper()
	return n.must(n.tryKubectl("", args...))
}

func (n namespace) create(manifests string, args ...string) {
	n.Helper()
	n.must(n.tryKubectl(manifests, append([]string{"create", "--filename=-"}, args...)...))
}

func (n namespace) tryHelm(args ...string) (string, error) {
	return run("", "helm", slices.Concat(args, []string{"--kube-context", *kubeContext, "--namespace", n.name})...)
}

func (n namespace) helm(args ...string) string {
	n.Helper()
	return n.must(n.tryHelm(args...))
}

// deploy installs or upgrades the release called ledgerway, and waits for it.
func (n namespace) deploy(values ...string) (string, error) {
	return n.tryHelm(append([]string{"upgrade", "--install", "ledgerway", chart, "--wait", "--timeout", patience.String(), imageValues()}, values...)...)
}

// pods names those of the components, including any that are still draining.
func (n namespace) pods(components string) []string {
	return strings.Fields(n.kubectl("get", "pods", "--output=name", "--selector=app.kubernetes.io/component in ("+components+")"))
}

// sql answers a query as the superuser of the database in a pod.
func (n namespace) sql(pod, query string) string {
	n.Helper()
	return n.kubectl("exec", pod, "--", "psql", "--username=postgres", "--dbname=ledgerway", "--no-align", "--tuples-only", "--command="+query)
}

// finished waits for a pod's end, and returns its log and exit code.
func (n namespace) finished(pod string) (log, exitCode string) {
	n.await(pod+" to end", func() bool {
		exitCode = n.kubectl("get", pod, "--output=jsonpath={.status.containerStatuses[0].state.terminated.exitCode}")
		return exitCode != ""
	})
	return n.kubectl("logs", pod), exitCode
}

// stranger runs a ledgerway command in a pod that belongs to no release.
func (n namespace) stranger(args ...string) (log, exitCode string) {
	name := "stranger-" + strings.ToLower(rand.Text()[:8])
	encoded, err := json.Marshal(args)
	require.NoError(n, err)
	n.create(fmt.Sprintf(n.read("testdata/stranger.yaml"), name, image(*version), encoded))
	return n.finished("pod/" + name)
}

func (n namespace) read(path string) string {
	content, err := os.ReadFile(path)
	return n.must(string(content), err)
}
