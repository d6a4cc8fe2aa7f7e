//go:build chaos && linux

package chaos

import (
	"math/rand/v2"
	"sync"
	"syscall"
	"time"

	"github.com/stretchr/testify/require"
)

// fault does its harm, and returns when the harm has ended.
type fault struct {
	name   string
	inject func()
}

const (
	// committed is PostgreSQL's reply to a COMMIT that has succeeded.
	committed = "C\x00\x00\x00\x0bCOMMIT\x00"
	// p2pCall is in the first line of a request that moves money at Lemonway.
	p2pCall = "/v2/p2p HTTP/"
)

func (c *cluster) faults(dice *rand.Rand) []fault {
	one := func(service []*replica) *replica { return service[dice.IntN(len(service))] }
	aWhile := func() { time.Sleep(time.Duration(300+dice.IntN(700)) * time.Millisecond) }
	during := func(harm func(*link), links ...*link) func() {
		return func() {
			for _, l := range links {
				harm(l)
				defer l.mend()
			}
			aWhile()
		}
	}
	slow := func(l *link) { l.delay.Store(int64(200 * time.Millisecond)) }
	atCommit := func(act func() bool) func(*link) {
		return func(l *link) { c.awaitTrap(l.set(committed, true, act)) }
	}
	return []fault{
		{"fail over to the standby", c.db.failOver},
		{"kill a ledger", func() { one(c.ledgers).killAndRestart() }},
		{"kill an orchestrator", func() { one(c.orchestrators).killAndRestart() }},
		{"kill a worker during a call", func() { c.catchWorkerCalling(syscall.SIGKILL).killAndRestart() }},
		{"pause the ledger that holds the gate", c.pauseGateHolder},
		{"pause a worker past its lease", func() {
			defer c.catchWorkerCalling(syscall.SIGSTOP).signal(syscall.SIGCONT)
			time.Sleep(lease + 500*time.Millisecond)
		}},
		{"crash PostgreSQL", c.db.crashAndRecover},
		{"cut the database off", during((*link).cut, c.toDatabase)},
		{"cut between COMMIT and its reply", during(atCommit(func() bool { return false }), c.db.clients)},
		{"delay the reply to COMMIT", during(atCommit(func() bool { time.Sleep(500 * time.Millisecond); return true }), c.db.clients)},
		{"cut the standby off", func() { during((*link).cut, c.db.replication)(); c.db.awaitStandby() }},
		{"cut the services off from each other", during((*link).cut, c.toLedger, c.toWorker)},
		{"delay every connection", during(slow, c.toDatabase, c.toLedger, c.toWorker, c.workers[0].toLemonway, c.workers[1].toLemonway)},
		{"take Lemonway away", during((*link).cut, c.workers[0].toLemonway, c.workers[1].toLemonway)},
	}
}

func (c *cluster) awaitTrap(acted <-chan struct{}) {
	select {
	case <-acted:
	case <-time.After(patience):
		require.Fail(c.t, "the traffic that the fault waits for never came")
	}
}

// catchWorkerCalling signals the next worker that sends a P2P. The P2P still reaches Lemonway.
func (c *cluster) catchWorkerCalling(signal syscall.Signal) (caught *replica) {
	var first sync.Once
	acted := make(chan struct{})
	for _, worker := range c.workers {
		defer worker.toLemonway.mend()
		worker.toLemonway.set(p2pCall, false, func() bool {
			first.Do(func() {
				caught = worker
				worker.signal(signal)
				close(acted)
			})
			return true
		})
	}
	c.awaitTrap(acted)
	return caught
}

// pauseGateHolder freezes a ledger replica in the middle of a batch, until another has taken the gate from it.
func (c *cluster) pauseGateHolder() {
	conn := c.db.connect(c.db.primary)
	defer conn.Close(c.t.Context())
	const holdsGate = `
		SELECT EXISTS (SELECT FROM pg_locks l JOIN pg_stat_activity a USING (pid)
		WHERE l.relation = 'ledger_wallet.gate'::regclass AND l.granted AND l.mode = 'ExclusiveLock' AND a.application_name = $1)`
	turn := 0
	await(c.t, "a replica is caught with the gate", func() bool {
		turn++
		ledger := c.ledgers[turn%len(c.ledgers)]
		ledger.signal(syscall.SIGSTOP)
		defer ledger.signal(syscall.SIGCONT)
		// A COMMIT that was already on its way would give the gate back.
		time.Sleep(150 * time.Millisecond)
		if !ask[bool](c.t, conn, holdsGate, ledger.name) {
			return false
		}
		await(c.t, "the gate is taken from "+ledger.name, func() bool { return !ask[bool](c.t, conn, holdsGate, ledger.name) })
		return true
	})
}
