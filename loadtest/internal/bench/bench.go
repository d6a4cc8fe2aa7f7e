// Package bench measures how fast a deployment pays.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/ledgerway/ledgerway/loadtest/internal/target"
)

// Workload is a kind of load.
type Workload string

// The workloads.
const (
	Spread   Workload = "spread"   // transfers between random pairs of 10,000 accounts
	Hot      Workload = "hot"      // the same, and each pays a fee to one account
	Pair     Workload = "pair"     // transfers among 10 accounts
	Batch    Workload = "batch"    // spread, 1,000 transfers to a request
	Intent   Workload = "intent"   // create, verify PIN and confirm, through the public API
	Lemonway Workload = "lemonway" // a backlog of EUR transfers, from waiting to confirmed
)

// Config describes a run.
type Config struct {
	Workload Workload      `default:"spread" enum:"spread,hot,pair,batch,intent,lemonway" help:"One of ${enum}."`
	Clients  int           `default:"64" help:"Requests in flight."`
	Duration time.Duration `default:"10s" help:"How long to measure."`
	Accounts int           `help:"How many accounts take part. By default 10,000; 10 for pair, 1,000 for intent and 5,000 for lemonway."`

	FirstPINs       bool          `name:"first-pins" help:"For intent: each user pays only once, so every PIN is hashed."`
	Backlog         int           `default:"20000" help:"For lemonway: how many transfers wait at the start."`
	ProviderLatency time.Duration `help:"For lemonway: how long the simulator takes over each P2P."`
}

// Result is what a run measured. Rates count payments; latencies are those of whole requests or flows.
type Result struct {
	Workload   Workload `json:"workload"`
	Clients    int      `json:"clients"`
	Seconds    float64  `json:"seconds"`
	Payments   int64    `json:"payments"`
	PerSecond  float64  `json:"perSecond"`
	P50Ms      float64  `json:"p50Ms"`
	P99Ms      float64  `json:"p99Ms"`
	Errors     int64    `json:"errors"`
	FirstError string   `json:"firstError,omitempty"`
}

func (r Result) String() string {
	return fmt.Sprintf("%s: %.0f a second, p50 %.2f ms, p99 %.2f ms, %d errors (%d clients, %.1f s)",
		r.Workload, r.PerSecond, r.P50Ms, r.P99Ms, r.Errors, r.Clients, r.Seconds)
}

// Run makes the accounts that a workload needs, and measures it.
func Run(ctx context.Context, sandbox *target.Sandbox, config Config) (Result, error) {
	config.Accounts = cmp.Or(config.Accounts, map[Workload]int{Pair: 10, Intent: 1000, Lemonway: 5000}[config.Workload], 10_000)
	if config.Clients < 1 || config.Duration <= 0 || config.Accounts < 2 || config.Backlog < 1 {
		return Result{}, errors.New("--clients, --duration and --backlog must be positive, and --accounts at least 2")
	}
	prepare := transfers
	switch config.Workload {
	case Lemonway:
		return drainBacklog(ctx, sandbox, config)
	case Intent:
		prepare = intents
	default:
	}
	newClient, err := prepare(ctx, sandbox, config)
	if err != nil {
		return Result{}, err
	}
	return closedLoop(ctx, config, newClient), nil
}

// step makes one request or flow, and returns how many payments that was.
type step func() (payments int, err error)

// errExhausted ends a client that has nothing left to send.
var errExhausted = errors.New("no work is left")

// closedLoop has each client take its next step as soon as the last is answered.
func closedLoop(ctx context.Context, config Config, newClient func(n int) step) Result {
	ctx, cancel := context.WithTimeout(ctx, config.Duration)
	defer cancel()
	tally := newTally()
	var clients sync.WaitGroup
	for n := range config.Clients {
		next := newClient(n)
		clients.Go(func() {
			for ctx.Err() == nil {
				sent := time.Now()
				payments, err := next()
				if errors.Is(err, errExhausted) {
					return
				}
				tally.add(payments, time.Since(sent), err)
			}
		})
	}
	clients.Wait()
	return tally.result(config, time.Since(tally.started))
}

// twoOf picks two different indexes below n.
func twoOf(n int) (first, second int) {
	first = rand.IntN(n)
	return first, (first + 1 + rand.IntN(n-1)) % n
}
