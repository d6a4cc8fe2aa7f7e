package worlds_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/worlds"
)

func TestRateLimitCountsEachSecondAfresh(t *testing.T) {
	var throttle worlds.Throttle
	settings, start := &control.Settings{RequestsPerSecond: 2}, time.Now()
	var admitted []bool
	for _, millis := range []int{0, 1, 999, 1000, 1001, 1002} {
		admitted = append(admitted, throttle.Enter(settings, start.Add(time.Duration(millis)*time.Millisecond)))
	}
	assert.Equal(t, []bool{true, true, false, true, true, false}, admitted)
}

func TestWorldsAreBoundedAndAResetMakesRoom(t *testing.T) {
	registry, err := worlds.Open("", control.Seed{}, 1)
	require.NoError(t, err)
	for i := range 999 {
		_, err := registry.Get(fmt.Sprint(i))
		require.NoError(t, err)
	}
	_, err = registry.Get("more")
	require.ErrorIs(t, err, worlds.ErrTooMany)
	require.NoError(t, registry.Reset("0"))
	_, err = registry.Get("more")
	assert.NoError(t, err)
}

func TestAChangeThatCannotBeStoredDoesNotHappen(t *testing.T) {
	registry, err := worlds.Open(t.TempDir(), control.Seed{Wallets: []control.Wallet{{ID: "a"}}}, 1)
	require.NoError(t, err)
	books := registry.Find(control.DefaultEnv).Books
	require.NoError(t, registry.Close())
	_, err = books.Credit(control.MoneyIn{Wallet: "a", Amount: 1})
	require.Error(t, err)
	assert.Zero(t, books.Summary().Balances()["a"])
}
