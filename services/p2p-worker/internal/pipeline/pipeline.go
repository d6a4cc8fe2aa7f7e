// Package pipeline is the three workers that take a wallet transaction from waiting to
// confirmed or declined. They share nothing but PostgreSQL, so any number of replicas may run.
package pipeline

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/attempt"
	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/lemonway"
	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/queue"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/loop"
	"github.com/ledgerway/ledgerway/services/platform/postgres"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// The workers' names, as the ledger's audit trail and the traces show them.
const (
	holdWorker   = "bricks-purchase-p2p"
	playWorker   = "pending-lemonway-p2p"
	settleWorker = "played-lemonway-p2p"
)

const (
	// A busy worker starts a pass at most this often, so that it works in batches. An idle one starts at once.
	playPace   = 3 * time.Millisecond
	ledgerPace = 20 * time.Millisecond
	// shutdownGrace is how long work in progress gets to finish.
	shutdownGrace = 15 * time.Second
	// stuckAfter is how many times an item's hold or settlement may fail before an operator is told.
	stuckAfter = 5
)

// Consequences is what a kind of wallet transaction means to the business. Each function
// may be nil, and runs in the transaction that stores the step.
type Consequences struct {
	Held func(tx *gorm.DB, subjects []p2papi.SubjectID) error
	// Confirm may return wallet transactions that had to wait for this one.
	Confirm func(tx *gorm.DB, item queue.Item) ([]queue.Draft, error)
	Decline func(tx *gorm.DB, item queue.Item) error
	// Owed sends a declined one to an operator. Decline then runs only if they dismiss it.
	Owed bool
}

// Config is what a pipeline works with.
type Config struct {
	DB       *postgres.DB
	Ledger   *ledgerapi.Client
	Provider *lemonway.Client
	Player   *attempt.Player
	Kinds    map[p2papi.Kind]Consequences
	// InFlight is how many P2Ps this replica plays at once.
	InFlight    int
	Lease, Poll time.Duration
}

// Pipeline is one replica's workers.
type Pipeline struct {
	Config
	tracer trace.Tracer
	bells  map[queue.Step]chan struct{}
}

// New returns a pipeline that is not yet running.
func New(config Config) *Pipeline {
	return &Pipeline{config, otel.Tracer("p2p"), map[queue.Step]chan struct{}{
		queue.Hold: make(chan struct{}, 1), queue.Play: make(chan struct{}, 1), queue.Settle: make(chan struct{}, 1),
	}}
}

// Run works until ctx ends, then lets the work in progress finish.
func (p *Pipeline) Run(ctx context.Context) {
	work, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(shutdownGrace, abandon) })()

	var workers sync.WaitGroup
	for step, handle := range map[queue.Step]func(context.Context, []queue.Item) error{queue.Hold: p.hold, queue.Settle: p.settle} {
		claimer := queue.Claimer{DB: p.DB, Step: step, Lease: p.Lease}
		workers.Go(func() {
			p.repeat(ctx, step, ledgerPace, func() (bool, error) {
				items, err := claimer.Claim(work, queue.MaxBatch)
				if len(items) == 0 {
					return false, err
				}
				return len(items) == queue.MaxBatch, p.isolate(work, items, handle)
			})
		})
	}
	p.play(ctx, work)
	workers.Wait()
}

// Wake tells this replica's workers of new work. Without it they find it at their next poll.
func (p *Pipeline) Wake(steps ...queue.Step) {
	for _, step := range steps {
		select {
		case p.bells[step] <- struct{}{}:
		default:
		}
	}
}

func (p *Pipeline) repeat(ctx context.Context, step queue.Step, pace time.Duration, pass func() (more bool, err error)) {
	for ctx.Err() == nil {
		started := time.Now()
		more, err := pass()
		if err != nil {
			slog.ErrorContext(ctx, "a step of the pipeline failed", "step", step, "error", err)
			loop.Sleep(ctx, p.Poll)
			continue
		}
		if !more {
			select {
			case <-ctx.Done():
			case <-p.bells[step]:
			case <-time.After(p.Poll):
			}
		}
		loop.Sleep(ctx, pace-time.Since(started))
	}
}

// isolate halves a batch that fails until the faulty item is alone, so that it halts no other.
// It returns only an outage.
func (p *Pipeline) isolate(ctx context.Context, items []queue.Item, handle func(context.Context, []queue.Item) error) error {
	err := handle(ctx, items)
	switch {
	case err == nil:
		return nil
	case outage(err):
		return errors.Join(err, p.postpone(ctx, items, err))
	case len(items) == 1:
		return p.postpone(ctx, items, err)
	}
	half := len(items) / 2
	return errors.Join(p.isolate(ctx, items[:half], handle), p.isolate(ctx, items[half:], handle))
}

func outage(err error) bool {
	return postgres.Unreachable(err) || errors.Is(err, context.Canceled) || problem.Is(err, problem.OutcomeUnknown) ||
		problem.Is(err, problem.Unavailable) || problem.Is(err, problem.Overloaded)
}

func (p *Pipeline) postpone(ctx context.Context, items []queue.Item, cause error) error {
	moves := make([]queue.Move, len(items))
	for i, item := range items {
		moves[i] = queue.Move{Item: item, To: item.Step, Wait: p.Player.Delay(item.Failures + 1), Needs: item.Attention, Why: httpapi.Clean(cause.Error(), 500)}
		if outage(cause) {
			continue
		}
		slog.ErrorContext(ctx, "a wallet transaction could not go on", "id", item.ID, "step", item.Step, "error", cause)
		if item.Failures+1 >= stuckAfter {
			moves[i].Needs = p2papi.AttentionStuck
		}
	}
	_, err := p.advance(ctx, moves)
	return err
}

func (p *Pipeline) advance(ctx context.Context, moves []queue.Move) (counted []queue.Move, err error) {
	err = p.DB.Gorm(ctx).Transaction(func(tx *gorm.DB) error {
		counted, err = queue.Advance(tx, moves...)
		return err
	})
	return counted, err
}

// follow continues each item's trace with a span. Work done for the whole batch joins the first sampled one.
func (p *Pipeline) follow(ctx context.Context, worker string, items ...queue.Item) (batch context.Context, end func()) {
	batch = ctx
	var spans []trace.Span
	for _, item := range items {
		if item.TraceParent == "" {
			continue
		}
		parent := propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{"traceparent": item.TraceParent})
		if !trace.SpanContextFromContext(parent).IsSampled() {
			if len(spans) == 0 {
				batch = parent
			}
			continue
		}
		traced, span := p.tracer.Start(parent, worker, trace.WithSpanKind(trace.SpanKindConsumer), trace.WithAttributes(
			attribute.Stringer("wallet_transaction.id", item.ID), attribute.String("wallet_transaction.kind", string(item.Kind))))
		if spans = append(spans, span); len(spans) == 1 {
			batch = traced
		}
	}
	return batch, func() {
		for _, span := range spans {
			span.End()
		}
	}
}
