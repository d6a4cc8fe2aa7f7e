package lemonway

import (
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/ledgerway/ledgerway/services/platform/loop"
)

const (
	maxRespite = 10 * time.Minute
	// blockedRespites makes a temporary block last longer than a 429.
	blockedRespites = 60
)

// throttle bounds calls in flight and calls a second, and stops them all while Lemonway asks for it.
type throttle struct {
	slots   chan struct{}
	limiter *rate.Limiter

	mu        sync.Mutex
	restUntil time.Time
}

func newThrottle(config Config) *throttle {
	limit := rate.Inf
	if config.RatePerSecond > 0 {
		limit = rate.Limit(config.RatePerSecond)
	}
	return &throttle{slots: make(chan struct{}, config.Concurrency), limiter: rate.NewLimiter(limit, 1+config.RatePerSecond/10)}
}

func (t *throttle) enter(ctx context.Context) error {
	select {
	case t.slots <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	for {
		loop.Sleep(ctx, t.respite())
		if err := t.limiter.Wait(ctx); err != nil {
			t.leave()
			return err
		}
		if t.respite() == 0 {
			return nil
		}
	}
}

func (t *throttle) leave() { <-t.slots }

func (t *throttle) respite() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return max(time.Until(t.restUntil), 0)
}

func (t *throttle) rest(duration time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if until := time.Now().Add(min(duration, maxRespite)); until.After(t.restUntil) {
		t.restUntil = until
	}
}

func retryAfter(header http.Header, otherwise time.Duration) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	return otherwise
}
