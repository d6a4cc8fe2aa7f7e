package p2pworker_test

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	p2pworker "github.com/ledgerway/ledgerway/services/p2p-worker"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/servicetest"
	"github.com/ledgerway/ledgerway/simulator/control"
)

const childConfig = "P2P_WORKER_TEST_CHILD"

// runChild is a worker in a process of its own, which ends when its parent closes its input.
func runChild(encoded string) {
	var config p2pworker.Config
	must(0, json.Unmarshal([]byte(encoded), &config))
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	must(0, p2pworker.Run(ctx, config, must(net.FileListener(os.NewFile(3, "listener")))))
}

type child struct {
	*exec.Cmd
	input io.Closer
}

// handOver replaces the world's worker by a process with a short lease, and holds back its first P2P's reply.
func (w *world) handOver() child {
	w.Stop()
	w.set(control.Settings{DuplicateReference: control.DuplicateExecute})
	w.fault(control.Fault{Kind: control.FaultLatency, Executed: true, Delay: control.Duration(time.Hour), Count: 1})
	config := w.config
	config.LemonwayTimeout, config.Lease = 2*time.Second, 6*time.Second
	listener := must(net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	defer listener.Close()
	socket := must(listener.File())
	defer socket.Close()

	process := exec.Command(os.Args[0])
	process.Env = append(os.Environ(), childConfig+"="+string(must(json.Marshal(config))))
	process.ExtraFiles, process.Stderr = []*os.File{socket}, os.Stderr
	input := must(process.StdinPipe())
	require.NoError(w.t, process.Start())
	w.t.Cleanup(func() {
		_ = process.Process.Kill()
		_ = process.Wait()
	})
	w.Client = p2papi.NewClient("http://"+listener.Addr().String(), servicetest.Token)
	w.until("the process serves", func() bool { return refusal(w.Stats(w.ctx)) == "" })
	return child{process, input}
}

func (w *world) moved(count int) {
	w.until("Lemonway has paid", func() bool { return must(w.sim.Books(w.ctx)).P2Ps >= count })
}

func TestAWorkerKilledDuringACallIsRecoveredWhenItsLeaseEnds(t *testing.T) {
	w := newWorld(t)
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	process := w.handOver()
	id := w.transfer(ana, ben, 300)
	w.moved(1)
	require.NoError(t, process.Process.Kill())

	w.Worker = w.replica()
	assert.Greater(t, len(w.confirmed(id).LemonwayP2P.Attempts), 1, "the interrupted attempt is on record")
	assert.Equal(t, 1, w.movements(id.String()))
	w.has(ana, 700, 0)
	w.has(ben, 300, 0)
}

func TestAWorkerFrozenPastItsLeaseCannotWrite(t *testing.T) {
	w := newWorld(t)
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	process := w.handOver()
	id := w.transfer(ana, ben, 300)
	w.moved(1)
	require.NoError(t, process.Process.Signal(syscall.SIGSTOP))

	w.Worker = w.replica()
	finished := w.confirmed(id)
	require.NoError(t, process.Process.Signal(syscall.SIGCONT))
	// A worker stores its results before it exits.
	require.NoError(t, process.input.Close())
	require.NoError(t, process.Wait())

	assert.Equal(t, finished, w.read(id))
	assert.Equal(t, 1, w.movements(id.String()))
	w.has(ben, 300, 0)
}

func TestWhatARequestLeftHalfMadeIsFinished(t *testing.T) {
	w := newWorld(t)
	ana, ben := w.user("ana", 1000), w.user("ben", 0)
	w.ledger.Stop()
	origin := operator()
	_, err := w.Transfer(w.ctx, origin, transferOf(ana, ben, 300))
	assert.True(t, problem.Is(err, problem.OutcomeUnknown), err)
	w.Stop()

	w.ledger = ledgertest.Start(t, w.db)
	w.Worker = w.replica()
	w.drained()
	assert.Equal(t, p2papi.StatusConfirmed, must(w.Transfer(w.ctx, origin, transferOf(ana, ben, 300))).Status)
	w.has(ben, 300, 0)
}

func TestAScheduledPaymentSurvivesACrash(t *testing.T) {
	w := newWorld(t)
	instalment := w.instalment()
	process := w.handOver()
	answered := make(chan error)
	go func(client *p2papi.Client) {
		_, err := client.PayInstalment(w.ctx, operator(), instalment)
		answered <- err
	}(w.Client)
	w.moved(1)
	require.NoError(t, process.Process.Kill())
	require.Error(t, <-answered)

	w.Worker = w.replica()
	payment := must(w.PayInstalment(w.ctx, operator(), instalment))
	w.until("it is confirmed", func() bool { return must(w.ScheduledPayment(w.ctx, payment.ID)).Status == p2papi.StatusConfirmed })
	assert.Equal(t, 1, must(w.sim.Books(w.ctx)).P2Ps)
	w.booksAgree()
}
