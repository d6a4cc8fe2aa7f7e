//go:build k8s

package k8s

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestProductionInstallOnAnExternalDatabase(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	values := []string{
		"--set=existingSecret=ledgerway,database.host=database,database.caSecret=database-tls",
		"--set=ledger.resources.requests.cpu=50m,orchestrator.resources.requests.cpu=50m",
	}

	n.step("install before the Secrets exist")
	_, err := n.deploy(values...)
	require.ErrorContains(t, err, "the key pin-key of the Secret ledgerway is missing")
	n.helm("uninstall", "ledgerway")

	n.step("make the Secrets and the database")
	secrets, exitCode := n.stranger("secrets", "new")
	require.Equal(t, "0", exitCode)
	n.create(secrets)
	n.startDatabase()

	n.step("install without Lemonway")
	n.must(n.deploy(values...))
	serving := n.pods(services)
	assert.Len(t, serving, 4)
	assert.Equal(t, "ledgerway_ledger true, ledgerway_orchestrator true", n.sql("database", `
		SELECT string_agg(DISTINCT usename || ' ' || ssl, ', ') FROM pg_stat_activity JOIN pg_stat_ssl USING (pid) WHERE usename LIKE 'ledgerway%'`))

	n.step("upgrade with a migration that fails")
	n.sql("database", `ALTER TABLE ledger_wallet.accounts ADD COLUMN added_by_next_release text`)
	_, err = n.deploy(append(values, "--set=image="+image(*version+"-next"))...)
	require.ErrorContains(t, err, "already exists")
	assert.Equal(t, serving, n.pods(services))
	assert.Contains(t, n.helm("test", "ledgerway", "--logs"), "ledgerway-ledger:3002 is ready")
	assert.Equal(t, "0|f", n.sql("database", `SELECT seq, sandbox FROM ledger_wallet.head`), "helm test must leave the books empty")
}

// startDatabase does what the docs ask of a database administrator.
func (n namespace) startDatabase() {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(n, err)
	template := &x509.Certificate{DNSNames: []string{"database"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(n, err)
	encodedKey, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(n, err)
	n.kubectl("create", "secret", "generic", "database-tls",
		"--from-literal=ca.crt="+string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})),
		"--from-literal=tls.key="+string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encodedKey})))

	n.create(fmt.Sprintf(n.read("testdata/database.yaml"), *postgresImage))
	n.kubectl("wait", "pod/database", "--for=condition=Ready", "--timeout", patience.String())
	n.must(n.tryKubectl(n.read(chart+"/files/roles.sql"), "exec", "--stdin", "database", "--", "psql", "--username=postgres"))
}

func TestSimulatorInstallsAlone(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	n.helm("install", "lemonway-sim", "../../charts/lemonway-sim", imageValues(), "--set=apiKey=test", "--wait", "--timeout", patience.String())
	log, exitCode := n.stranger("smoke", "http://lemonway-sim:3010")
	assert.Equal(t, "0", exitCode, log)
}
