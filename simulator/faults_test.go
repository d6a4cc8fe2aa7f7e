package simulator_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/simulator/control"
)

var forever = control.Duration(time.Hour)

func TestEachFault(t *testing.T) {
	for name, c := range map[string]struct {
		fault  control.Fault
		status int // 0 for a broken connection.
		body   string
		moved  int
	}{
		"429":               {control.Fault{Kind: control.FaultRateLimit}, 429, "Too many", 0},
		"500":               {control.Fault{Kind: control.FaultServerError}, 500, "<html>", 0},
		"504, executed":     {control.Fault{Kind: control.FaultServerError, HTTPStatus: 504, Executed: true}, 504, "<html>", 7},
		"403":               {control.Fault{Kind: control.FaultForbidden}, 403, "<html>", 0},
		"code":              {control.Fault{Kind: control.FaultBusinessCode, Code: 999}, 200, `{"error":{"code":999,`, 0},
		"code, executed":    {control.Fault{Kind: control.FaultBusinessCode, Code: 1, Executed: true}, 200, `"code":1,`, 7},
		"expired token":     {control.Fault{Kind: control.FaultExpiredToken}, 401, "expired", 0},
		"garbage":           {control.Fault{Kind: control.FaultGarbage}, 200, "\x00", 0},
		"garbage, executed": {control.Fault{Kind: control.FaultGarbage, Executed: true}, 200, "\x00", 7},
		"pending":           {control.Fault{Kind: control.FaultPending}, 200, `"status":0`, 0},
		"failed":            {control.Fault{Kind: control.FaultFailed}, 200, `"status":4`, 0},
		"reset":             {control.Fault{Kind: control.FaultReset}, 0, "", 0},
		"lost reply":        {control.Fault{Kind: control.FaultLostReply}, 0, "", 7},
		"latency":           {control.Fault{Kind: control.FaultLatency, Delay: 1000}, 200, `"status":3`, 7},
	} {
		t.Run(name, func(t *testing.T) {
			p := start(t, control.Settings{})
			c.fault.Count = 1
			p.script(c.fault)
			got := p.pay(7, "first")
			assert.Equal(t, c.status, got.status)
			assert.Equal(t, c.status == 0, got.err != nil)
			assert.Contains(t, got.body, c.body)
			p.requireBobHas(c.moved)

			entry := p.journal()[1]
			assert.Equal(t, c.fault.Kind, entry.Fault)
			assert.Equal(t, c.status, entry.HTTPStatus)
			assert.Equal(t, 3, p.pay(1, "second").number("transaction.status"), "the fault is spent")
		})
	}
}

func TestFaultDetails(t *testing.T) {
	p := start(t, control.Settings{})
	p.script(
		control.Fault{Kind: control.FaultRateLimit, Count: 1, RetryAfter: control.Duration(1500 * time.Millisecond)},
		control.Fault{Kind: control.FaultGarbage, BodyBytes: 5 << 20},
	)
	assert.Equal(t, "2", p.pay(1, "").header.Get("Retry-After"))
	garbage := p.pay(1, "").body
	assert.Equal(t, 5<<20, len(garbage))
	assert.False(t, utf8.ValidString(garbage))
}

func TestFaultsMatchByRouteWalletReferenceAndCount(t *testing.T) {
	p := start(t, control.Settings{SearchMissIsEmpty: true})
	p.seed(control.Wallet{ID: "carol"})
	p.script(
		control.Fault{Kind: control.FaultBusinessCode, Code: 901, Route: control.RouteP2PSearch, Reference: "r"},
		control.Fault{Kind: control.FaultBusinessCode, Code: 902, Wallet: "carol"},
		control.Fault{Kind: control.FaultBusinessCode, Code: 903, Route: control.RouteP2P, Skip: 1, Count: 2},
	)
	assert.Equal(t, []int{901, 0, 902, 902, 0, 903, 903, 0}, []int{
		p.get("/p2p?reference=r").code(), p.get("/p2p?reference=s").code(),
		p.post("/p2p", transfer("alice", "carol", 1, "")).code(), p.get("/accounts/carol").code(),
		p.pay(1, "r").code(), p.pay(1, "").code(), p.pay(1, "").code(), p.pay(1, "").code(),
	})

	require.NoError(t, p.ClearFaults(t.Context()))
	p.get("/accounts/carol").ok()
	p.script(control.Fault{Kind: control.FaultServerError})
	assert.Equal(t, http.StatusOK, p.askToken().status, "the token's route must be named")
	p.script(control.Fault{Kind: control.FaultServerError, Route: control.RouteToken})
	assert.Equal(t, http.StatusInternalServerError, p.askToken().status)
}

func TestProbabilityFollowsItsSeed(t *testing.T) {
	p := start(t, control.Settings{})
	hits := func(seed uint64) []bool {
		require.NoError(t, p.ClearFaults(t.Context()))
		p.script(control.Fault{Kind: control.FaultServerError, Probability: 0.2, Seed: seed})
		hit := make([]bool, 200)
		for i := range hit {
			hit[i] = p.get("/accounts/bob").status != http.StatusOK
		}
		return hit
	}
	first := hits(1)
	assert.Equal(t, first, hits(1))
	assert.NotEqual(t, first, hits(2))
	assert.InDelta(t, 40, len(slices.DeleteFunc(first, func(hit bool) bool { return !hit })), 15)
}

func TestADelayedRequestIsExecutedAfterItsCallerLeft(t *testing.T) {
	p := start(t, control.Settings{})
	p.script(control.Fault{Kind: control.FaultLatency, Delay: forever})
	ctx, giveUp := context.WithCancel(t.Context())
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.URL+"/v2/p2p",
		strings.NewReader(`{"debitAccountId":"alice","creditAccountId":"bob","amount":5}`))
	require.NoError(t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + p.token}, "Psu-Ip-Address": {"::1"}}
	left := make(chan error)
	go func() {
		response, err := p.http.Do(request)
		if err == nil {
			response.Body.Close()
		}
		left <- err
	}()
	p.awaitHit()
	giveUp()
	require.ErrorIs(t, <-left, context.Canceled)
	p.requireBobHas(0)

	require.NoError(t, p.ClearFaults(t.Context()))
	require.Eventually(t, func() bool { return p.balances()["bob"] == 5 }, patience, tick)
}

func TestLatencyAfterExecutionAddsToAnotherFault(t *testing.T) {
	p := start(t, control.Settings{})
	p.script(
		control.Fault{Kind: control.FaultLatency, Delay: forever, Executed: true},
		control.Fault{Kind: control.FaultLostReply},
	)
	done := make(chan reply, 1)
	go func() { done <- p.pay(5, "") }()
	require.Eventually(t, func() bool { return p.balances()["bob"] == 5 }, patience, tick)
	assert.Empty(t, done)
	require.NoError(t, p.ClearFaults(t.Context()))
	assert.Error(t, (<-done).err)
}

func TestPendingP2PsAreFinalisedOnce(t *testing.T) {
	p := start(t, control.Settings{})
	p.script(control.Fault{Kind: control.FaultPending})
	p.pay(6000, "a")
	p.pay(6000, "b")

	_, err := p.Finalise(t.Context(), 1, control.StatusSucceeded)
	require.NoError(t, err)
	_, err = p.Finalise(t.Context(), 1, control.StatusSucceeded)
	requireRefusal(t, err, http.StatusConflict, "not pending")
	_, err = p.Finalise(t.Context(), 2, control.StatusSucceeded)
	requireRefusal(t, err, http.StatusConflict, "Insufficient")
	_, err = p.Finalise(t.Context(), 2, control.StatusPending)
	requireRefusal(t, err, http.StatusUnprocessableEntity, "status")
	_, err = p.Finalise(t.Context(), 3, control.StatusFailed)
	requireRefusal(t, err, http.StatusNotFound, "not found")
	_, err = p.Finalise(t.Context(), 2, control.StatusFailed)
	require.NoError(t, err)

	assert.Equal(t, []int{3, 4}, p.get("/p2p").numbers("transactions.value.status"))
	p.requireBobHas(6000)
}

func TestASenselessFaultAddsNothing(t *testing.T) {
	p := start(t, control.Settings{})
	for field, fault := range map[string]control.Fault{
		"kind":        {Kind: "explode"},
		"route":       {Kind: control.FaultReset, Route: "POST /p2p"},
		"delay":       {Kind: control.FaultLatency},
		"negative":    {Kind: control.FaultLatency, Delay: -1},
		"code":        {Kind: control.FaultBusinessCode},
		"probability": {Kind: control.FaultReset, Probability: 20},
		"pending":     {Kind: control.FaultPending, Route: control.RouteAccount},
	} {
		err := p.AddFaults(t.Context(), control.Fault{Kind: control.FaultReset}, fault)
		requireRefusal(t, err, http.StatusUnprocessableEntity, field)
	}
	p.pay(1, "").ok()
}

func TestConcurrencyLimit(t *testing.T) {
	p := start(t, control.Settings{MaxInFlight: 1})
	p.script(control.Fault{Kind: control.FaultLatency, Delay: forever, Count: 1})
	done := make(chan reply)
	go func() { done <- p.pay(1, "") }()
	p.awaitHit()
	assert.Equal(t, http.StatusTooManyRequests, p.pay(1, "").status)
	require.NoError(t, p.ClearFaults(t.Context()))
	(<-done).ok()
	p.pay(1, "").ok()
	p.requireBobHas(2)
}
