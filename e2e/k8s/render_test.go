//go:build k8s

package k8s

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const productionValues = "--values=../../k8s/examples/values-production.yaml"

func render(values ...string) (string, error) {
	return run("", "helm", append([]string{"template", "ledgerway", chart}, values...)...)
}

func rendered(t *testing.T, values ...string) string {
	manifests, err := render(values...)
	require.NoError(t, err)
	return manifests
}

func TestRenderingTwiceGivesTheSameBytes(t *testing.T) {
	t.Parallel()
	for _, values := range []string{demoValues, productionValues} {
		assert.Equal(t, rendered(t, values), rendered(t, values))
	}
}

func TestEachPodThatReadsTheRulesCarriesItsOwn(t *testing.T) {
	t.Parallel()
	manifests := rendered(t, productionValues, "--set=rules=timeZone: Africa/Lagos")
	assert.Equal(t, 2, strings.Count(manifests, "ledgerway/rules: 'timeZone: Africa/Lagos'"))
	assert.Equal(t, 2, strings.Count(manifests, "metadata.annotations['ledgerway/rules']"))
	assert.Equal(t, 2, strings.Count(manifests, "Africa/Lagos"), "a copy outside the pods would change under the old ones")
}

func TestUnsafeValuesAreRefusedWithASentence(t *testing.T) {
	t.Parallel()
	for sentence, values := range map[string][]string{
		"run `ledgerway secrets new":                   nil,
		"set database.host":                            {"--set=existingSecret=ledgerway"},
		"demoSecrets is only for a sandbox":            {productionValues, "--set=demoSecrets=true"},
		"lemonway-sim.enabled is only for a sandbox":   {productionValues, "--set=lemonway-sim.enabled=true,lemonway-sim.apiKey=x"},
		"before exposing a sandbox":                    {demoValues, "--set=ingress.enabled=true,ingress.host=pay.example.com"},
		"add {id: Other, status: 16}":                  {demoValues, "--set-literal=rules=businessRules: {technicalWallets: {main: {lemonwayId: Other}}}"},
		"Set both lemonway.url and lemonway.tokenURL":  {productionValues, "--set=lemonway.tokenURL="},
		"replicaCount":                                 {productionValues, "--set=ledger.replicaCount=3"},
		"pin-key is a secret, so it belongs in Secret": {productionValues, "--set=orchestrator.settings.pin-key=x"},
	} {
		_, err := render(values...)
		assert.ErrorContains(t, err, sentence)
	}
}

func TestTheClusterAcceptsEveryManifest(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	n.kubectl("label", "namespace", n.name, "pod-security.kubernetes.io/warn=restricted")
	dryRun := []string{"--dry-run=server", "--warnings-as-errors"}
	// The cluster need not have the Prometheus operator's kinds.
	n.create(rendered(t, productionValues, "--set=monitoring.serviceMonitor=false,monitoring.alerts=false"), dryRun...)
	for _, dir := range []string{"base", "demo", "examples/kustomize"} {
		n.create(n.kubectl("kustomize", "../../k8s/"+dir), dryRun...)
	}
}
