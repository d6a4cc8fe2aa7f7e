// Package servicetest runs a service inside a test, on a free loopback port.
package servicetest

import (
	"context"
	"net"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Token is the service token of services under test.
const Token = "service-token-for-tests"

// Start runs a service until stop is called or the test ends, and waits until it is ready.
func Start(t testing.TB, run func(context.Context, net.Listener) error) (url string, stop func()) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		defer listener.Close()
		assert.NoError(t, run(ctx, listener))
		cancel()
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)

	url = "http://" + listener.Addr().String()
	require.Eventually(t, func() bool {
		response, err := http.Get(url + "/readyz")
		return ctx.Err() != nil || err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}, time.Minute, 10*time.Millisecond, "the service did not become ready")
	require.NoError(t, ctx.Err(), "the service stopped")
	return url, stop
}
