package pipeline

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/attempt"
	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/queue"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/loop"
)

// storeTries bounds the tries at storing results. Those that are lost are recovered when their lease ends.
const storeTries = 5

type claimed struct {
	queue.Item
	deadline time.Time
}

// play claims P2Ps while ctx lasts, and makes their calls while work does.
func (p *Pipeline) play(ctx, work context.Context) {
	// Some are claimed ahead, so that a caller never waits for the database between two calls.
	busy := make(chan struct{}, p.InFlight+p.InFlight/2)
	jobs, results := make(chan claimed, cap(busy)), make(chan queue.Move, queue.MaxBatch)
	var callers, finisher sync.WaitGroup
	finisher.Go(func() { p.finish(context.WithoutCancel(work), results) })
	for range p.InFlight {
		callers.Go(func() {
			for job := range jobs {
				results <- p.attempt(work, job)
				<-busy
			}
		})
	}

	claimer := queue.Claimer{DB: p.DB, Step: queue.Play, Lease: p.Lease}
	p.repeat(ctx, queue.Play, playPace, func() (bool, error) {
		select {
		case busy <- struct{}{}:
			<-busy
		case <-ctx.Done():
			return false, nil
		}
		if respite := p.Provider.Respite(); respite > 0 {
			loop.Sleep(ctx, respite)
			return true, nil
		}
		free, deadline := min(cap(busy)-len(busy), queue.MaxBatch), CallDeadline(p.Lease)
		items, err := claimer.Claim(work, free)
		for _, item := range items {
			busy <- struct{}{}
			jobs <- claimed{item, deadline}
		}
		return len(items) == free, err
	})
	close(jobs)
	callers.Wait()
	close(results)
	finisher.Wait()
}

// CallDeadline is when calls must end, under a lease that is about to be taken. It leaves time to store their result.
func CallDeadline(lease time.Duration) time.Time { return time.Now().Add(lease * 3 / 4) }

func (p *Pipeline) attempt(ctx context.Context, job claimed) queue.Move {
	ctx, end := p.follow(ctx, playWorker, job.Item)
	defer end()
	calling, cancel := context.WithDeadline(ctx, job.deadline)
	defer cancel()
	result := p.Player.Play(calling, attempt.Job{
		P2P: *job.P2P, Reference: job.ID.String(), IPAddress: job.ClientIP, ClaimedAt: job.ClaimedAt, Interrupted: job.Interrupted,
	})
	if result.Misconfigured {
		p.PauseForFault(ctx, result.Error)
	}
	job.P2P = &result.P2P
	move := queue.Move{Item: job.Item, To: queue.Settle}
	if result.P2P.Status == p2papi.P2PPending {
		move.To, move.Wait, move.Why = queue.Play, result.Wait, result.Error
		slog.DebugContext(ctx, "a P2P stays pending", "id", job.ID, "error", result.Error)
	}
	if result.NeedsOperator {
		move.Needs = p2papi.AttentionOutcomeUnknown
	}
	return move
}

// finish stores whatever results are waiting, as one transaction.
func (p *Pipeline) finish(ctx context.Context, results <-chan queue.Move) {
	for first := range results {
		started, moves := time.Now(), []queue.Move{first}
		for len(results) > 0 && len(moves) < queue.MaxBatch {
			moves = append(moves, <-results)
		}
		for try := 1; try <= storeTries; try++ {
			counted, err := p.advance(ctx, slices.Clone(moves))
			if err == nil {
				if late := len(moves) - len(counted); late > 0 {
					slog.WarnContext(ctx, "results came after their lease, and were dropped", "count", late)
				}
				break
			}
			slog.ErrorContext(ctx, "results of P2Ps could not be stored", "count", len(moves), "try", try, "error", err)
			loop.Sleep(ctx, p.Poll)
		}
		p.Wake(queue.Play, queue.Settle)
		loop.Sleep(ctx, playPace-time.Since(started))
	}
}
