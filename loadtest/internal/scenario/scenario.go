// Package scenario races requests against a sandbox, and records them. It judges nothing.
package scenario

import (
	"context"
	"crypto/rand"
	"errors"
	"hash/crc32"
	mathrand "math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ledgerway/ledgerway/loadtest/internal/history"
	"github.com/ledgerway/ledgerway/loadtest/internal/meter"
	"github.com/ledgerway/ledgerway/loadtest/internal/target"
)

// Config shapes every scenario.
type Config struct {
	Seed           uint64        `default:"1" help:"The same seed makes the same requests."`
	Clients        int           `default:"32" help:"Requests that each scenario keeps in flight, at most."`
	Scale          int           `default:"1" help:"Multiplies the accounts and transfers of a round of ledger-ring and ledger-batches."`
	Patience       time.Duration `default:"3m" help:"How long to go on asking for one outcome."`
	MaxPINAttempts int           `name:"max-pin-attempts" default:"5" help:"The orchestrator's --max-attempts."`
}

type need int

const (
	ledger need = 1 << iota
	euros
	simulator
)

// Scenario is one way to try to spend twice.
type Scenario struct {
	Name  string
	needs need
	play  func(*trial) error
}

// All lists the scenarios.
var All = []Scenario{
	{"overspend", 0, overspend},
	{"replay", 0, replay},
	{"confirm-race", 0, confirmRace},
	{"confirm-cancel", 0, confirmAgainstCancel},
	{"confirm-expiry", 0, confirmAgainstExpiry},
	{"ring", 0, ring},
	{"hot-fee", 0, hotFee},
	{"qr-code", 0, qrCode},
	{"daily-limit", 0, dailyLimit},
	{"pin-guessing", 0, pinGuessing},
	{"holds", ledger, holdsAgainstDebits},
	{"ledger-ring", ledger, ledgerRing},
	{"ledger-batches", ledger, ledgerBatches},
	{"gift-card", euros, giftCard},
	{"last-bricks", euros, lastBricks},
	{"lost-replies", euros | simulator, lostReplies},
}

// Stage is where scenarios are played.
type Stage struct {
	Config
	Reach target.Reach
	Meter *meter.Meter
}

// trial is a round in progress. Only the goroutine that plays it may use its dice.
type trial struct {
	Stage
	ctx  context.Context
	dice *mathrand.Rand
	// name keeps keys apart from those of any other run, even with the same seed.
	name       string
	keys, turn atomic.Int64
	// sample, unless nil, has the only payments without a fee whose whole transactions are read.
	sample map[*history.Payment]bool

	mu     sync.Mutex
	record history.Trial
	// transactionIDs has, by tag, the transactions that the accounts' entries name. It is empty for one not yet seen.
	transactionIDs map[string]string
}

// outOfReach ends a trial as skipped.
type outOfReach struct{ error }

// Play runs one round on new accounts, and reads the books afterwards.
func (s Scenario) Play(ctx context.Context, stage Stage, round int) *history.Trial {
	t := &trial{
		Stage: stage, ctx: ctx, name: rand.Text()[:12],
		dice:   mathrand.New(mathrand.NewPCG(stage.Seed, uint64(crc32.ChecksumIEEE([]byte(s.Name)))<<32|uint64(round))),
		record: history.Trial{Scenario: s.Name, Round: round, Started: time.Now()},
	}
	for need, missing := range []error{ledger: stage.Reach.NoLedger, euros: stage.Reach.NoEuros, simulator: stage.Reach.NoSimulator} {
		if int(s.needs)&need != 0 && missing != nil {
			t.record.Skipped = missing.Error()
			return &t.record
		}
	}
	err := s.play(t)
	if err == nil {
		err = t.readBooks()
	}
	if _, skipped := errors.AsType[outOfReach](err); skipped {
		t.record.Skipped = err.Error()
	} else if err != nil {
		t.record.Gaps = append(t.record.Gaps, err.Error())
	}
	return &t.record
}

// race runs n tasks, as many at once as there are clients, and starts those together.
func (t *trial) race(n int, task func(i int)) {
	var next atomic.Int64
	var clients sync.WaitGroup
	start := make(chan struct{})
	for range min(n, t.Clients) {
		clients.Go(func() {
			<-start
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				task(i)
			}
		})
	}
	close(start)
	clients.Wait()
}

// between draws a number from low to high, both included.
func (t *trial) between(low, high int) int { return low + t.dice.IntN(high-low+1) }
