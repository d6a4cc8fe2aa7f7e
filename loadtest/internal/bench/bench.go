// Package bench measures how fast a deployment pays.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ledgerway/ledgerway/loadtest/internal/meter"
	"github.com/ledgerway/ledgerway/loadtest/internal/target"
	"github.com/ledgerway/ledgerway/services/platform/loop"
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
	Rate     float64       `help:"Arrivals a second, with latency counted from when each was due. Without it, each client sends as soon as it is answered."`
	Accounts int           `help:"How many accounts take part. By default 10,000; 10 for pair, 1,000 for intent and 5,000 for lemonway."`

	FirstPINs       bool          `name:"first-pins" help:"For intent: each user pays only once, so every PIN is hashed."`
	Backlog         int           `default:"20000" help:"For lemonway: how many transfers wait at the start."`
	ProviderLatency time.Duration `help:"For lemonway: how long the simulator takes over each P2P."`
}

// Result is what a run measured. Rates count payments; latencies are those of whole requests or flows.
type Result struct {
	Workload   Workload `json:"workload"`
	Clients    int      `json:"clients"`
	Rate       float64  `json:"rate,omitzero"`
	Payments   int64    `json:"payments"`
	Errors     int64    `json:"errors"`
	FirstError string   `json:"firstError,omitempty"`
	// Shed counts the errors that were a refusal of overload, with Retry-After.
	Shed int64 `json:"shed"`
	// Unsent counts the arrivals for which no client was free before the end.
	Unsent int64 `json:"unsent"`
	meter.Reading
}

func (r Result) String() string {
	line := fmt.Sprintf("%s: %.0f a second, p50 %.2f ms, p99 %.2f ms, %d errors (%d clients, %.1f s)",
		r.Workload, r.PerSecond, r.P50Ms, r.P99Ms, r.Errors, r.Clients, r.Seconds)
	if r.Rate > 0 {
		line += fmt.Sprintf("; of %.0f arrivals a second, %d in all were shed and %d never sent", r.Rate, r.Shed, r.Unsent)
	}
	return line
}

// Run makes the accounts that a workload needs, and measures it.
func Run(ctx context.Context, sandbox *target.Sandbox, config Config, measure *meter.Meter) (Result, error) {
	config.Accounts = cmp.Or(config.Accounts, map[Workload]int{Pair: 10, Intent: 1000, Lemonway: 5000}[config.Workload], 10_000)
	if config.Clients < 1 || config.Duration <= 0 || config.Accounts < 2 || config.Backlog < 1 {
		return Result{}, errors.New("--clients, --duration and --backlog must be positive, and --accounts at least 2")
	}
	if config.Rate < 0 || config.Rate > 0 && config.Workload == Lemonway {
		return Result{}, errors.New("--rate must be positive, and does not apply to the lemonway workload")
	}
	prepare := transfers
	switch config.Workload {
	case Lemonway:
		return drainBacklog(ctx, sandbox, config, measure)
	case Intent:
		prepare = intents
	default:
	}
	newClient, err := prepare(ctx, sandbox, config)
	if err != nil {
		return Result{}, err
	}
	return drive(ctx, config, newClient, measure), nil
}

// step makes one request or flow, and returns how many payments that was.
type step func() (payments int, err error)

// errExhausted ends a client that has nothing left to send.
var errExhausted = errors.New("no work is left")

// drive has each client take its next step as soon as the last is answered or, at a fixed rate, when the
// next arrival is due. Latency then counts from that moment, so a stall shows in every arrival that it delays.
func drive(ctx context.Context, config Config, newClient func(n int) step, measure *meter.Meter) Result {
	steps := make([]step, config.Clients)
	for n := range steps {
		steps[n] = newClient(n)
	}
	started := measure.Start()
	ctx, cancel := context.WithTimeout(ctx, config.Duration)
	defer cancel()
	var arrivals, sent, shed atomic.Int64
	var clients sync.WaitGroup
	for _, next := range steps {
		clients.Go(func() {
			for ctx.Err() == nil {
				due := time.Now()
				if config.Rate > 0 {
					due = started.Add(time.Duration(float64(arrivals.Add(1)-1) / config.Rate * float64(time.Second)))
					if loop.Sleep(ctx, time.Until(due)); ctx.Err() != nil {
						return
					}
					sent.Add(1)
				}
				payments, err := next()
				if errors.Is(err, errExhausted) {
					return
				}
				measure.Add(payments, time.Since(due), err)
				if errors.Is(err, errShed) {
					// A client waits as it was told to. Arrivals are strangers to each other, and do not.
					if shed.Add(1); config.Rate == 0 {
						loop.Sleep(ctx, retryAfter)
					}
				}
			}
		})
	}
	clients.Wait()
	elapsed := time.Since(started)
	result := resultOf(config, measure, elapsed)
	result.Shed, result.Unsent = shed.Load(), max(0, int64(config.Rate*min(elapsed, config.Duration).Seconds())-sent.Load())
	return result
}

func resultOf(config Config, measure *meter.Meter, elapsed time.Duration) Result {
	payments, failed, first := measure.Counts()
	result := Result{Workload: config.Workload, Clients: config.Clients, Rate: config.Rate, Payments: payments, Errors: failed, Reading: measure.Read(elapsed)}
	if first != nil {
		result.FirstError = first.Error()
	}
	return result
}

// twoOf picks two different indexes below n.
func twoOf(n int) (first, second int) {
	first = rand.IntN(n)
	return first, (first + 1 + rand.IntN(n-1)) % n
}
