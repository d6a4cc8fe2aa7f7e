package ledger_test

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/migrations"
	"github.com/ledgerway/ledgerway/services/ledger"
	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// holdGate takes the gate as the owner, whom no replica evicts, until the returned function is called.
func (f *fixture) holdGate() (release func()) {
	tx := must(f.db.Owner.Begin(f.ctx))
	must(tx.Exec(f.ctx, `LOCK TABLE ledger_wallet.gate IN EXCLUSIVE MODE`))
	release = func() { _ = tx.Rollback(f.ctx) }
	f.t.Cleanup(release)
	return release
}

func TestCommandThatTripsAConstraintFailsAlone(t *testing.T) {
	f := start(t)
	f.db.Exec(t, `ALTER TABLE ledger_wallet.transactions ADD CONSTRAINT unlucky CHECK (amount <> 13)`)
	assert.Equal(t, map[problem.Code]int{"": 57, problem.Internal: 3}, f.race(60, func(i int, replica *ledgertest.Ledger) error {
		return errOf(replica.Transfer(f.ctx, fresh(), transfer(treasury, fees, money.Amount(i%20+1))))
	}))
	assert.Equal(t, money.Balance(3*(210-13)), f.account(fees).Balance)
}

func TestFullQueueShedsLoadAndWhatWaitedIsCommittedTogether(t *testing.T) {
	const room, sent = 8, 20
	f := start(t, func(config *ledger.Config) { config.MaxWaiting = room })
	release := f.holdGate()
	var shed atomic.Int32
	outcomes := f.race(sent, func(int, *ledgertest.Ledger) error {
		err := errOf(f.Transfer(f.ctx, fresh(), transfer(treasury, fees, 1)))
		if p, ok := errors.AsType[*problem.Problem](err); ok && p.RetryAfterSeconds > 0 && shed.Add(1) == sent-room {
			release()
		}
		return err
	})
	assert.Equal(t, map[problem.Code]int{"": room, problem.Overloaded: sent - room}, outcomes)
	assert.Equal(t, 1, f.db.Int(t, `SELECT count(DISTINCT xmin::text) FROM ledger_wallet.transactions`))
}

func TestFrozenReplicaLosesTheGate(t *testing.T) {
	f := start(t)
	frozen := must(pgx.Connect(f.ctx, f.db.URLs[migrations.Ledger]))
	defer frozen.Close(f.ctx)
	must(frozen.Exec(f.ctx, `BEGIN; LOCK TABLE ledger_wallet.gate IN EXCLUSIVE MODE`))
	origin := fresh()
	retry(t, func() error { return errOf(f.Transfer(f.ctx, origin, transfer(treasury, fees, 1))) })
	assert.Error(t, errOf(frozen.Exec(f.ctx, `COMMIT`)))
}

func TestWriteOutsideTheGateMakesABatchRetry(t *testing.T) {
	f := start(t)
	outsider := must(f.db.Owner.Begin(f.ctx))
	must(outsider.Exec(f.ctx, `UPDATE ledger_wallet.accounts SET status = 'active' WHERE id = $1`, fees))
	paid := make(chan error)
	go func() { paid <- errOf(f.Transfer(f.ctx, fresh(), transfer(treasury, fees, 1))) }()
	assert.Eventually(t, func() bool {
		return f.db.Int(t, `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid'`) > 0
	}, time.Minute, time.Millisecond)
	require.NoError(t, outsider.Commit(f.ctx))
	assert.NoError(t, <-paid)
}

// commitCutter relays a ledger's database connections. When armed, it lets a
// batch reach PostgreSQL, and cuts the connection in place of the answer to its COMMIT.
type commitCutter struct{ armed atomic.Bool }

func (c *commitCutter) listen(t *testing.T, databaseURL string) string {
	address := must(url.Parse(databaseURL))
	listener, server := must(net.Listen("tcp", "127.0.0.1:0")), address.Host
	t.Cleanup(func() { listener.Close() })
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go c.relay(client, must(net.Dial("tcp", server)))
		}
	}()
	address.Host, address.RawQuery = listener.Addr().String(), "sslmode=disable"
	return address.String()
}

func (c *commitCutter) relay(client, server net.Conn) {
	defer client.Close()
	go func() {
		_, _ = io.Copy(server, client)
		server.Close()
	}()
	buffer := make([]byte, 64<<10)
	for n, err := server.Read(buffer); err == nil; n, err = server.Read(buffer) {
		if bytes.Contains(buffer[:n], []byte("UPDATE 1\x00")) && bytes.Contains(buffer[:n], []byte("COMMIT\x00")) && c.armed.Swap(false) {
			return
		}
		_, _ = client.Write(buffer[:n])
	}
}

func TestLostCommitIsAnUnknownOutcomeThatARetrySettles(t *testing.T) {
	f := start(t)
	var cutter commitCutter
	behindCutter := ledgertest.Start(t, f.db, func(config *ledger.Config) { config.DatabaseURL = cutter.listen(t, config.DatabaseURL) })
	origin, request := fresh(), transfer(treasury, fees, 10)

	cutter.armed.Store(true)
	assert.Equal(t, problem.OutcomeUnknown, code(behindCutter.Transfer(f.ctx, origin, request)))
	assert.Equal(t, money.Balance(10), f.account(fees).Balance)
	assert.NoError(t, errOf(behindCutter.Transfer(f.ctx, origin, request)))
	assert.Equal(t, money.Balance(10), f.account(fees).Balance)
}

func TestReplayStillCommitsAWrite(t *testing.T) {
	f := start(t)
	origin := fresh()
	lastWriter := func() int {
		must(f.Transfer(f.ctx, origin, transfer(treasury, fees, 1)))
		return f.db.Int(t, `SELECT xmin::text::bigint FROM ledger_wallet.head`)
	}
	first := lastWriter()
	assert.NotEqual(t, first, lastWriter())
}

func TestLedgerRecoversFromLosingItsConnections(t *testing.T) {
	f := start(t)
	f.pay(treasury, fees, 1)
	f.db.Exec(t, `SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE datname = current_database() AND usename <> current_user`)
	assert.NoError(t, errOf(f.Transfer(f.ctx, fresh(), transfer(treasury, fees, 1))))
}

func TestShutdownFailsReadinessAndAnswersWhatIsWaiting(t *testing.T) {
	f := start(t, func(config *ledger.Config) { config.MaxWaiting, config.DrainDelay = 1, time.Second })
	release := f.holdGate()
	var stopping sync.WaitGroup
	defer stopping.Wait()
	// Once one is shed, the other is known to be waiting.
	assert.Equal(t, map[problem.Code]int{"": 1, problem.Overloaded: 1}, f.race(2, func(int, *ledgertest.Ledger) error {
		err := errOf(f.Transfer(f.ctx, fresh(), transfer(treasury, fees, 1)))
		if err != nil {
			stopping.Go(f.Stop)
			assert.Eventually(t, func() bool {
				response, err := http.Get(f.URL + "/readyz")
				return err != nil || response.Body.Close() == nil && response.StatusCode == http.StatusServiceUnavailable
			}, time.Minute, time.Millisecond)
			release()
		}
		return err
	}))
}
