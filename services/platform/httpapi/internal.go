package httpapi

import (
	"crypto/subtle"
	"errors"
	"net/http"
	"net/netip"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// ServiceTokens admit one service to another's internal API. A caller presents
// the first and a server accepts any, so that they can be rotated without downtime.
type ServiceTokens []string

// Check refuses tokens that are missing or easy to guess.
func (tokens ServiceTokens) Check() error {
	if len(tokens) == 0 {
		return errors.New("no service token: set LEDGERWAY_SERVICE_TOKEN or --service-token")
	}
	for _, token := range tokens {
		if len(token) < 16 {
			return errors.New("a service token must have at least 16 characters")
		}
	}
	return nil
}

// Require is middleware that admits only callers with one of the tokens.
func (tokens ServiceTokens) Require(c *gin.Context) {
	presented := []byte(BearerToken(c.GetHeader("Authorization")))
	for _, token := range tokens {
		if subtle.ConstantTimeCompare(presented, []byte(token)) == 1 {
			return
		}
	}
	Abort(c, problem.New(http.StatusUnauthorized, problem.Unauthenticated, "Send a service token as Authorization: Bearer."))
}

// BearerToken returns the token in an Authorization header, or "".
func BearerToken(header string) string {
	if scheme, token, _ := strings.Cut(header, " "); strings.EqualFold(scheme, "Bearer") {
		return token
	}
	return ""
}

// Actor is who an operation is done for: a user's id, or the name of a program.
type Actor string

// MaxUserAgentLength is how much of a User-Agent the audit trail keeps.
const MaxUserAgentLength = 256

// Origin says who asked for a write to an internal API. It travels in headers;
// embed it in the route's input.
type Origin struct {
	Actor       Actor                   `header:"X-Actor" default:"system" maxLength:"255" doc:"Who this is done for. Idempotency keys belong to their actor"`
	Key         idempotency.Key         `header:"X-Idempotency-Key"`
	Fingerprint idempotency.Fingerprint `header:"X-Request-Hash" doc:"SHA-256 of the end client's own request, compared on a replay in place of this one's"`
	IP          netip.Addr              `header:"X-Client-Ip" doc:"The end client's address, for the audit trail"`
	UserAgent   string                  `header:"X-Client-User-Agent" doc:"The end client's User-Agent, for the audit trail"`
}

// Resolve implements huma.Resolver.
func (o *Origin) Resolve(huma.Context) []error {
	o.UserAgent = Clean(o.UserAgent, MaxUserAgentLength)
	o.IP = o.IP.WithZone("").Unmap()
	if !storable(string(o.Actor)) {
		return []error{&huma.ErrorDetail{Location: "header.X-Actor", Message: "must be UTF-8 text"}}
	}
	return nil
}

// Request identifies the POST of body to path, by the end client's fingerprint if one was sent.
func (o Origin) Request(path string, body any) idempotency.Request {
	if o.Fingerprint.IsZero() {
		o.Fingerprint = idempotency.FingerprintOf(http.MethodPost, path, body)
	}
	return idempotency.Request{Caller: string(o.Actor), Key: o.Key, Fingerprint: o.Fingerprint}
}

func (o Origin) setOn(header http.Header) {
	set := func(name, value string) {
		if value != "" {
			header[name] = []string{value}
		}
	}
	set("X-Actor", string(o.Actor))
	set("X-Idempotency-Key", string(o.Key))
	set("X-Client-User-Agent", Clean(o.UserAgent, MaxUserAgentLength))
	if !o.Fingerprint.IsZero() {
		set("X-Request-Hash", o.Fingerprint.String())
	}
	if o.IP.IsValid() {
		set("X-Client-Ip", o.IP.WithZone("").String())
	}
}
