package directkit

import (
	"cmp"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/books"
	"github.com/ledgerway/ledgerway/simulator/internal/worlds"
)

// call is one request on its way through the simulator.
type call struct {
	api   *API
	http  *gin.Context
	world *worlds.World
	fault control.Fault
	entry control.Request
}

func (a *API) handler(name control.Route, authenticate func(*call) error, route route) gin.HandlerFunc {
	return func(g *gin.Context) {
		c := &call{api: a, http: g, entry: control.Request{Route: name, Wallet: g.Param("account")}}
		answer := c.serve(authenticate, route)
		// The entry is written first, so that whoever has the reply finds it in the journal.
		c.record(answer)
		answer.write(g)
	}
}

func (c *call) serve(authenticate func(*call) error, route route) response {
	env := cmp.Or(c.http.Param("env"), control.DefaultEnv)
	err := authenticate(c)
	if err != nil {
		c.world = c.api.Worlds.Find(env) // A stranger opens no world.
		return c.failure(err)
	}
	if c.world, err = c.api.Worlds.Get(env); err != nil {
		return c.failure(err)
	}
	work, err := route(c)
	if err != nil {
		return c.failure(err)
	}
	if !c.world.Throttle.Enter(c.world.Books.Settings(), c.world.Books.Now()) {
		return tooManyRequests(time.Second)
	}
	defer c.world.Throttle.Leave()

	plan := c.world.Faults.Draw(&c.entry)
	c.fault, c.entry.Fault = plan.Fault, plan.Fault.Kind
	if plan.DelayBefore+plan.DelayAfter > 0 {
		c.entry.Fault = cmp.Or(c.entry.Fault, control.FaultLatency)
	}
	pause(plan.DelayBefore, plan.Cleared)
	answer := c.execute(work)
	pause(plan.DelayAfter, plan.Cleared)
	return answer
}

// pause ignores the caller's departure on purpose: a request that its sender gave up on can still arrive.
func pause(delay time.Duration, cleared <-chan struct{}) {
	if delay > 0 {
		select {
		case <-time.After(delay):
		case <-cleared:
		}
	}
}

func (c *call) execute(work work) response {
	answer, replaced := c.faultyResponse()
	if replaced && !c.fault.Executed && !c.refusedByFault() {
		return answer
	}
	reply, err := work()
	switch {
	case replaced:
		return answer
	case err != nil:
		return c.failure(err)
	}
	return response{status: http.StatusOK, json: reply}
}

// refusedByFault says that a P2P must still reach the books, as a failed attempt that may consume its reference.
func (c *call) refusedByFault() bool {
	return c.fault.Kind == control.FaultBusinessCode && !c.fault.Executed && c.entry.Route == control.RouteP2P
}

func (c *call) failure(err error) response {
	var code books.Code
	var rejected *rejection
	switch {
	case errors.As(err, &code):
		return refusal(code, c.world.Books.Settings().RefusalHTTPStatus)
	case errors.As(err, &rejected):
		return rejected.response()
	case errors.Is(err, worlds.ErrBadName):
		return badInput("%s", err).response()
	case errors.Is(err, worlds.ErrTooMany), errors.Is(err, worlds.ErrClosed):
		return response{status: http.StatusServiceUnavailable, json: gin.H{"message": err.Error()}}
	}
	c.api.Logger.ErrorContext(c.http.Request.Context(), "request failed", "route", c.entry.Route, "error", err)
	return refusal(books.CodeInternal, http.StatusInternalServerError)
}

func (c *call) record(answer response) {
	c.api.Observe(c.entry.Route, answer.status)
	if c.world == nil {
		return
	}
	entry := c.entry
	entry.At, entry.HTTPStatus, entry.Code = c.world.Books.Now(), answer.status, int(answer.code)
	entry.Wallet, entry.CreditWallet, entry.Reference = clip(entry.Wallet), clip(entry.CreditWallet), clip(entry.Reference)
	c.world.Journal.Add(entry)
}

// clip bounds the text that a journal entry keeps, and detaches it from the URL that it may be part of.
func clip(text string) string {
	const maxBytes = 256
	return strings.Clone(text[:min(len(text), maxBytes)])
}
