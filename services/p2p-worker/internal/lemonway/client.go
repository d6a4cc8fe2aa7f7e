// Package lemonway calls Lemonway's DirectKit REST API, within a concurrency and a
// rate limit, and tells for each call what is known of its effect.
package lemonway

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"
	"go.opentelemetry.io/otel/metric/noop"
)

// maxReplyBytes is several times a full page of history.
const maxReplyBytes = 4 << 20

// Config says where Lemonway is, and how hard it may be pressed.
type Config struct {
	URL, TokenURL, APIKey string
	// IPAddress is sent as the end user's when there is none.
	IPAddress     string
	Timeout       time.Duration
	Concurrency   int
	RatePerSecond int // 0 for no limit
	// Respite is how long calls stop after a 429 that has no Retry-After.
	Respite time.Duration
}

// Client is safe for concurrent use. Every error is a *Failure.
type Client struct {
	config    Config
	transport http.RoundTripper
	idle      func()
	throttle  *throttle
	token     tokenCache
}

// New returns a client.
func New(config Config) *Client {
	config.URL = strings.TrimSuffix(config.URL, "/")
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second,
		MaxIdleConnsPerHost: config.Concurrency,
		// A connection that the server closes as it is reused makes an outcome unknown.
		IdleConnTimeout: 20 * time.Second,
	}
	return &Client{
		config:    config,
		transport: otelhttp.NewTransport(transport, otelhttp.WithMeterProvider(noop.NewMeterProvider())),
		idle:      transport.CloseIdleConnections,
		throttle:  newThrottle(config),
		token:     tokenCache{turn: make(chan struct{}, 1)},
	}
}

// Close lets go of idle connections.
func (c *Client) Close() { c.idle() }

// Respite is how much longer Lemonway has asked not to be called.
func (c *Client) Respite() time.Duration { return c.throttle.respite() }

type request struct {
	method, path, ipAddress string
	body                    any
}

// envelope reads the error of any reply: wrapped, bare for bad input, or capitalised and with no code.
type envelope struct {
	Error *struct {
		Code Code `json:"code"`
	} `json:"error"`
	Code    Code      `json:"code"`
	Uncoded *struct{} `json:"Error"`
}

func (e *envelope) fault() (code Code, failed bool) {
	if e.Error != nil {
		return e.Error.Code, true
	}
	return e.Code, e.Code != 0 || e.Uncoded != nil
}

type reply interface{ fault() (Code, bool) }

// call renews a refused token once. A 401 comes before any effect, so sending again is safe.
func (c *Client) call(ctx context.Context, r request, out reply) error {
	var content []byte
	if r.body != nil {
		var err error
		if content, err = json.Marshal(r.body); err != nil {
			return fail(NotSent, "encode the request: %v", err)
		}
	}
	var refused *token
	for {
		token, err := c.bearer(ctx, refused)
		if err != nil {
			return err
		}
		status, body, err := c.exchange(ctx, r.method, c.config.URL+r.path, content, http.Header{
			"Authorization":  {"Bearer " + token.value},
			"Content-Type":   {"application/json"},
			"Psu-Ip-Address": {cmp.Or(r.ipAddress, c.config.IPAddress)},
		})
		if err != nil {
			return err
		}
		if status == http.StatusUnauthorized && refused == nil {
			refused = token
			continue
		}
		return c.read(status, bytes.ReplaceAll(body, []byte(token.value), []byte("[token]")), out)
	}
}

func (c *Client) read(status int, body []byte, out reply) error {
	if json.Unmarshal(body, out, jsontext.AllowInvalidUTF8(true)) != nil {
		return classify(status, 0, body)
	}
	code, failed := out.fault()
	if status == http.StatusOK && !failed {
		return nil
	}
	if code == codeTemporarilyBlocked {
		c.throttle.rest(blockedRespites * c.config.Respite)
	}
	return classify(status, code, body)
}

func (c *Client) exchange(ctx context.Context, method, url string, content []byte, header http.Header) (status int, body []byte, err error) {
	if err := c.throttle.enter(ctx); err != nil {
		return 0, nil, fail(NotSent, "not sent, to keep within Lemonway's limits: %v", err)
	}
	defer c.throttle.leave()
	// A process that was frozen may get here before its timers fire.
	if deadline, ok := ctx.Deadline(); ok && !time.Now().Before(deadline) {
		return 0, nil, fail(NotSent, "not sent: its time had run out")
	}
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	outgoing, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(content))
	if err != nil {
		return 0, nil, fail(Misconfigured, "%v", err)
	}
	outgoing.Header = header
	header["Accept"] = []string{"application/json"}

	response, err := c.transport.RoundTrip(outgoing)
	if err != nil && !connected.Load() {
		return 0, nil, fail(NotSent, "no connection: %v", err)
	}
	if err != nil {
		return 0, nil, fail(Unknown, "no reply: %v", err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusTooManyRequests {
		c.throttle.rest(retryAfter(response.Header, c.config.Respite))
	}
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes)); err != nil {
		return 0, nil, fail(Unknown, "HTTP %d, cut short: %v", response.StatusCode, err)
	}
	return response.StatusCode, body, nil
}
