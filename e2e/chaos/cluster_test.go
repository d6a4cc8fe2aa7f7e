//go:build chaos && linux

package chaos

import (
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/e2e/internal/deploy"
	"github.com/ledgerway/ledgerway/services/platform/rules"
	"github.com/ledgerway/ledgerway/simulator/control"
)

const (
	replicas = 2
	// lease is short, so that what a dead worker had claimed is taken up within the time allowed for recovery.
	lease = 6 * time.Second
)

// cluster is a whole deployment, as separate processes on loopback.
type cluster struct {
	t                               *testing.T
	db                              *database
	ledgers, workers, orchestrators []*replica
	// The links that services call each other by.
	toDatabase, toLedger, toWorker *link
	simulator                      *control.Client
	// env is what a client of the deployment needs.
	env deploy.Env
}

type replica struct {
	t             *testing.T
	service, name string
	index         int
	env           deploy.Env
	// direct leads to this replica alone, and shared to any of its service.
	direct, shared *link
	// toLemonway is a worker's own way to the simulator.
	toLemonway *link
	command    *exec.Cmd
	process    *deploy.Process
}

func newCluster(t *testing.T, throughPgBouncer bool) *cluster {
	c := &cluster{t: t, db: newDatabase(t), toLedger: newLink(t, replicas), toWorker: newLink(t, replicas)}
	secret := rand.Text() + rand.Text()
	rulesFile := filepath.Join(t.TempDir(), "rules.yaml")
	require.NoError(t, os.WriteFile(rulesFile, rules.Example, 0o600))
	simulatorAddress := c.startSimulator(secret, rulesFile)

	roles := map[string]string{"ledger": "ledger", "p2p-worker": "worker", "orchestrator": "orchestrator"}
	for _, role := range roles {
		c.db.createRole(role)
	}
	run(t, deploy.Env{"DATABASE_URL": c.db.primary.URL}, "ledgerway", "migrate", "--sandbox",
		"--ledger-role=ledger", "--p2p-worker-role=worker", "--orchestrator-role=orchestrator")
	options := "sslmode=disable"
	if c.toDatabase = c.db.clients; throughPgBouncer {
		c.toDatabase, options = newLink(t, 1), options+"&default_query_exec_mode=cache_describe"
		c.toDatabase.point(0, deploy.PgBouncer(t, c.db.clients.address(), c.db.password, "ledger", "worker", "orchestrator"))
	}

	common := deploy.Env{
		"LEDGERWAY_LISTEN": "127.0.0.1:0", "LEDGERWAY_METRICS_LISTEN": "127.0.0.1:0", "LEDGERWAY_RULES": rulesFile,
		"LEDGERWAY_SERVICE_TOKEN": secret, "LEDGERWAY_JWT_SECRET": secret, "LEDGERWAY_PIN_KEY": secret,
		"LEDGERWAY_LEDGER_URL": c.toLedger.url(), "LEDGERWAY_P2P_WORKER_URL": c.toWorker.url(),
		"LEDGERWAY_SIMULATOR_URL": "http://" + simulatorAddress, "LEDGERWAY_SIMULATOR_API_KEY": secret,
		"LEDGERWAY_LEMONWAY_API_KEY": secret, "LEDGERWAY_LEMONWAY_RATE": "0", "LEDGERWAY_LEMONWAY_TIMEOUT": (lease / 3).String(),
		"LEDGERWAY_LEASE": lease.String(), "LEDGERWAY_SETTLING_WINDOW": "2s", "LEDGERWAY_BACKOFF": "200ms", "LEDGERWAY_MAX_BACKOFF": "2s",
	}
	plan := func(service string, index int, shared *link) *replica {
		r := &replica{t: t, service: service, name: fmt.Sprintf("%s-%d", service, index), index: index, env: maps.Clone(common), direct: newLink(t, 1), shared: shared}
		r.env["DATABASE_URL"] = fmt.Sprintf("postgres://%s:%s@%s/postgres?%s&application_name=%s", roles[service], c.db.password, c.toDatabase.address(), options, r.name)
		return r
	}
	for i := range replicas {
		worker := plan("p2p-worker", i, c.toWorker)
		worker.toLemonway = newLink(t, 1)
		worker.toLemonway.point(0, simulatorAddress)
		provider := control.NewClient(worker.toLemonway.url(), secret)
		worker.env["LEDGERWAY_LEMONWAY_URL"], worker.env["LEDGERWAY_LEMONWAY_TOKEN_URL"] = provider.BaseURL(), provider.TokenURL()
		c.ledgers, c.workers = append(c.ledgers, plan("ledger", i, c.toLedger)), append(c.workers, worker)
		c.orchestrators = append(c.orchestrators, plan("orchestrator", i, nil))
	}
	for _, service := range [][]*replica{c.ledgers, c.workers, c.orchestrators} {
		for _, r := range service {
			r.start()
		}
	}
	c.env = deploy.Env{
		"LEDGERWAY_URL": urls(c.orchestrators), "LEDGERWAY_LEDGER_URL": urls(c.ledgers), "LEDGERWAY_SERVICE_TOKEN": secret,
		"LEDGERWAY_TOKEN":  strings.TrimSpace(run(t, common, "ledgerway", "token", "--subject=chaos", "--roles=finance", "--lifetime=24h")),
		"LEMONWAY_SIM_URL": "http://" + simulatorAddress, "LEMONWAY_SIM_API_KEY": secret,
	}
	return c
}

func (c *cluster) startSimulator(apiKey, rulesFile string) (address string) {
	t := c.t
	address = deploy.Start(t, command(nil, "lemonway-sim", "--listen=127.0.0.1:0", "--api-key="+apiKey)).Await(t, `127\.0\.0\.1:\d+`)[0]
	c.simulator = control.NewClient("http://"+address, apiKey)
	book, err := rules.Load(rulesFile)
	require.NoError(t, err)
	for _, wallet := range book.BusinessRules.TechnicalWallets {
		require.NoError(t, c.simulator.SeedWallets(t.Context(), control.Wallet{ID: wallet.LemonwayID, Status: control.WalletTechnical}))
	}
	return address
}

func urls(service []*replica) string {
	var all []string
	for _, r := range service {
		all = append(all, r.direct.url())
	}
	return strings.Join(all, ",")
}

func (r *replica) start() {
	r.command = command(r.env, "ledgerway", r.service)
	r.process = deploy.Start(r.t, r.command)
	r.route(r.process.Await(r.t, `"listen":"([^"]+)"`)[1])
}

func (r *replica) route(address string) {
	if r.direct.point(0, address); r.shared != nil {
		r.shared.point(r.index, address)
	}
}

func (r *replica) signal(signal syscall.Signal) {
	_ = r.command.Process.Signal(signal) // it may be dead already
}

// killAndRestart does what an orchestrator of containers would, and nothing more.
func (r *replica) killAndRestart() {
	require.Equal(r.t, -1, r.process.Stop(syscall.SIGKILL), "%s had exited by itself", r.name)
	r.route("")
	time.Sleep(300 * time.Millisecond)
	r.start()
}

// command prepares one of the built programs, which will not outlive the test's process.
func command(env deploy.Env, program string, args ...string) *exec.Cmd {
	prepared := env.Command(filepath.Join(bin, program), args...)
	prepared.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return prepared
}

func run(t *testing.T, env deploy.Env, program string, args ...string) string {
	t.Helper()
	output, err := command(env, program, args...).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}
