package worlds

import (
	"sync"
	"time"

	"github.com/ledgerway/ledgerway/simulator/control"
)

// Throttle enforces a world's rate and concurrency limits.
type Throttle struct {
	mu          sync.Mutex
	windowStart time.Time
	inWindow    int
	inFlight    int
}

// Enter admits a request, which must then call Leave, or turns it away.
func (t *Throttle) Enter(settings *control.Settings, now time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if now.Sub(t.windowStart) >= time.Second {
		t.windowStart, t.inWindow = now, 0
	}
	if settings.RequestsPerSecond > 0 && t.inWindow >= settings.RequestsPerSecond ||
		settings.MaxInFlight > 0 && t.inFlight >= settings.MaxInFlight {
		return false
	}
	t.inWindow++
	t.inFlight++
	return true
}

// Leave ends a request that Enter admitted.
func (t *Throttle) Leave() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.inFlight--
}
