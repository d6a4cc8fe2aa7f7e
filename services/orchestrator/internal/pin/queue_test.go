package pin

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	api "github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

func TestAFloodIsBoundedAndStallsNoOtherUser(t *testing.T) {
	perUser, hashing := turns{users: map[api.Subject]*turn{}}, newQueue(2)
	release := make(chan struct{})
	var working, shed atomic.Int64
	var flood sync.WaitGroup
	const flooders = 1000
	for i := range flooders {
		flood.Go(func() {
			err := perUser.run(t.Context(), api.Subject(fmt.Sprint(i)), func() error {
				return hashing.run(t.Context(), func() error {
					defer working.Add(-1)
					assert.LessOrEqual(t, working.Add(1), int64(2))
					<-release
					return nil
				})
			})
			if problem.Is(err, problem.Overloaded) {
				shed.Add(1)
			}
		})
	}
	assert.Eventually(t, func() bool { return shed.Load() == flooders-2-maxWaiting }, time.Minute, time.Millisecond)
	assert.NoError(t, perUser.run(t.Context(), "returning", func() error { return nil }))
	close(release)
	flood.Wait()
	assert.Empty(t, perUser.users)
}
