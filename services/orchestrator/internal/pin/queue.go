package pin

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// maxWaiting bounds each queue; at 21 ms a hash, the last in line waits about five seconds.
const maxWaiting = 256

// queue lets a few work at once and a bounded number wait.
type queue struct {
	slots   chan struct{}
	present atomic.Int64
}

func newQueue(slots int) *queue { return &queue{slots: make(chan struct{}, slots)} }

func (q *queue) run(ctx context.Context, work func() error) error {
	defer q.present.Add(-1)
	if q.present.Add(1) > int64(cap(q.slots)+maxWaiting) {
		return problem.Busy()
	}
	select {
	case q.slots <- struct{}{}:
		defer func() { <-q.slots }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// turns gives each user who has a request in progress a queue of their own.
type turns struct {
	mutex sync.Mutex
	users map[orchestratorapi.Subject]*turn
}

type turn struct {
	*queue
	holders int
}

func (t *turns) run(ctx context.Context, subject orchestratorapi.Subject, work func() error) error {
	t.mutex.Lock()
	own := t.users[subject]
	if own == nil {
		own = &turn{queue: newQueue(1)}
		t.users[subject] = own
	}
	own.holders++
	t.mutex.Unlock()

	defer func() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		if own.holders--; own.holders == 0 {
			delete(t.users, subject)
		}
	}()
	return own.run(ctx, work)
}
