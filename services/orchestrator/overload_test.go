package orchestrator_test

import (
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ledgerway/ledgerway/services/orchestrator"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

func TestNewPaymentsAreShedBeforeThoseUnderWay(t *testing.T) {
	arrived, release := make(chan struct{}), make(chan struct{})
	slow := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		close(arrived)
		<-release
	}))
	defer slow.Close()
	w := newWorld(t)
	payer, payee := w.client(0), w.client(0)
	stalled := w.verified(payer, payment(rules.P2P, payee, 1000))
	underWay := must(payer.CreateIntent(t.Context(), payment(rules.P2P, payee, 1000)))(t)
	busy := w.replica(func(c *orchestrator.Config) { c.MaxInFlight, c.RiskURL, c.HookTimeout = 4, slow.URL, time.Minute }).As(payer.Token)

	var running sync.WaitGroup
	defer running.Wait()
	defer close(release)
	running.Go(func() { _, _ = busy.Confirm(t.Context(), "", stalled) })
	<-arrived
	assert.Equal(t, problem.Overloaded, codeOf(busy.CreateIntent(t.Context(), payment(rules.P2P, payee, 1000))))
	_, err := busy.VerifyPIN(t.Context(), "", underWay.ID, rightPIN)
	assert.NoError(t, err)
}
