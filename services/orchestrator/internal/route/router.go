package route

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

const (
	keyHeader    = "X-Idempotency-Key"
	maxKeyLength = 255
)

// Router admits callers to a server's routes.
type Router struct {
	Server   *httpapi.Server
	Verifier *auth.Verifier
	// TrustedProxies are believed when they send X-Forwarded-For.
	TrustedProxies []netip.Prefix
	// MaxInFlight bounds memory under overload: further requests get 503.
	MaxInFlight int64

	inFlight atomic.Int64
}

type callKey struct{}

func callOf(ctx context.Context) auth.Call { return ctx.Value(callKey{}).(auth.Call) }

func (r *Router) admit(op Op) func(huma.Context, func(huma.Context)) {
	bound := r.MaxInFlight
	if op.StartsPayment {
		// The rest is kept for payments under way: one that is shed half way has used capacity for nothing.
		bound = (bound + 3) / 4
	}
	return func(ctx huma.Context, next func(huma.Context)) {
		c := humagin.Unwrap(ctx)
		defer r.inFlight.Add(-1)
		if r.inFlight.Add(1) > bound {
			httpapi.Abort(c, problem.Busy())
			return
		}
		call, err := r.identify(c.Request, op)
		if err != nil {
			refusal, ok := errors.AsType[*problem.Problem](err)
			if !ok {
				refusal = problem.Down()
			}
			httpapi.Abort(c, refusal)
			return
		}
		c.Header("Cache-Control", "no-store")
		next(huma.WithValue(ctx, callKey{}, call))
	}
}

func (r *Router) identify(request *http.Request, op Op) (call auth.Call, err error) {
	call = r.Anonymous(request)
	if !op.Public {
		if call.Identity, err = r.Verifier.Verify(request.Context(), httpapi.BearerToken(request.Header.Get("Authorization"))); err != nil {
			return call, err
		}
		if !call.Has(op.Roles...) {
			return call, problem.New(http.StatusForbidden, problem.Forbidden, "This needs a token with one of these roles: %s.", op.callers())
		}
	}
	if keys := request.Header[keyHeader]; request.Method == http.MethodPost && len(keys) > 0 {
		key := keys[0]
		if len(keys) > 1 || key == "" || len(key) > maxKeyLength || strings.ContainsFunc(key, func(r rune) bool { return r < '!' || r > '~' }) {
			return call, problem.Invalid(keyHeader, "must be sent once, as 1 to %d visible ASCII characters", maxKeyLength)
		}
		call.Key = idempotency.Key(key)
	}
	if op.Gate != nil {
		return call, op.Gate(request.Context())
	}
	return call, nil
}

// Anonymous describes where a request comes from, and not yet from whom.
func (r *Router) Anonymous(request *http.Request) auth.Call {
	return auth.Call{
		IP: r.clientAddress(request), Path: request.URL.Path,
		UserAgent: httpapi.Clean(request.UserAgent(), httpapi.MaxUserAgentLength),
	}
}

// clientAddress walks X-Forwarded-For back from the peer for as long as it is a trusted proxy that speaks.
func (r *Router) clientAddress(request *http.Request) netip.Addr {
	address := parseAddress(request.RemoteAddr)
	if !r.trusted(address) {
		return address
	}
	for _, hop := range slices.Backward(strings.Split(strings.Join(request.Header["X-Forwarded-For"], ","), ",")) {
		previous := parseAddress(strings.TrimSpace(hop))
		if !r.trusted(address) || !previous.IsValid() {
			break
		}
		address = previous
	}
	return address
}

func (r *Router) trusted(address netip.Addr) bool {
	return slices.ContainsFunc(r.TrustedProxies, func(network netip.Prefix) bool { return network.Contains(address) })
}

func parseAddress(text string) netip.Addr {
	withPort, err := netip.ParseAddrPort(text)
	address := withPort.Addr()
	if err != nil {
		address, _ = netip.ParseAddr(text)
	}
	return address.WithZone("").Unmap()
}
