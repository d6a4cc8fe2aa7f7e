package bench

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ledgerway/ledgerway/loadtest/internal/meter"
)

// stalling answers in a millisecond, except once, when it takes two seconds.
func stalling(int) step {
	calls := 0
	return func() (int, error) {
		if calls++; calls == 100 {
			time.Sleep(2 * time.Second)
		}
		time.Sleep(time.Millisecond)
		return 1, nil
	}
}

func TestAtAFixedRateAStallCountsAgainstEveryArrivalThatItDelays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := Config{Clients: 1, Duration: 10 * time.Second}
		assert.InDelta(t, 1, drive(t.Context(), config, stalling, meter.New()).P99Ms, 0.01)

		config.Rate = 100
		result := drive(t.Context(), config, stalling, meter.New())
		assert.InDelta(t, 1000, result.Payments, 1)
		assert.InDelta(t, 1910, result.P99Ms, 20)
		assert.Zero(t, result.Timeline[1].Done)
		assert.Zero(t, result.Unsent)
	})
}

func TestArrivalsThatWereShedOrNeverSentAreCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		result := drive(t.Context(), Config{Clients: 1, Duration: time.Second, Rate: 100}, func(int) step {
			return func() (int, error) {
				time.Sleep(99 * time.Millisecond)
				return 0, errShed
			}
		}, meter.New())
		assert.Equal(t, []int64{11, 11, 89}, []int64{result.Errors, result.Shed, result.Unsent})
	})
}
