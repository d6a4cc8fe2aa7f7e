package orchestratorapi

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Client calls the public API as one person. An error is a *problem.Problem if the
// API answered. After a 503, or an error of any other type, a write may have happened.
type Client struct {
	baseURL, token string
	transport      http.RoundTripper
}

// NewClient returns a client of the deployment at baseURL. Calls last as long as their context allows.
func NewClient(baseURL, token string) *Client {
	return &Client{baseURL: strings.TrimSuffix(baseURL, "/"), token: token, transport: &http.Transport{
		DialContext:         (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
		MaxIdleConnsPerHost: 1024,
		IdleConnTimeout:     time.Minute, // shorter than the server's, so that this side closes first
		DisableCompression:  true,
	}}
}

// As returns a client for another token, which shares this one's connections.
func (c *Client) As(token string) *Client {
	return &Client{baseURL: c.baseURL, token: token, transport: c.transport}
}

// Get reads path. Empty query values are left out.
func Get[Out any](ctx context.Context, c *Client, path string, query url.Values) (Out, error) {
	maps.DeleteFunc(query, func(_ string, values []string) bool { return len(values) == 1 && values[0] == "" })
	if len(query) > 0 {
		path += "?" + query.Encode()
	}
	return decoded[Out](c.Send(ctx, http.MethodGet, path, "", nil))
}

// Post sends body, which may be nil, to path. key may be empty.
func Post[Out any](ctx context.Context, c *Client, path string, key idempotency.Key, body any) (out Out, err error) {
	var encoded []byte
	if body != nil {
		if encoded, err = json.Marshal(body); err != nil {
			return out, err
		}
	}
	return decoded[Out](c.Send(ctx, http.MethodPost, path, key, encoded))
}

// Response is an answer as it came.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Send makes one request with a JSON body, for callers that want the answer's own bytes.
// It fails only if no answer came.
func (c *Client) Send(ctx context.Context, method, path string, key idempotency.Key, body []byte) (Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.baseURL+path, bytes.NewReader(body))
	if err != nil {
		return Response{}, err
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if key != "" {
		request.Header.Set("X-Idempotency-Key", string(key))
	}
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return Response{}, fmt.Errorf("%s %s: %w", method, c.baseURL+request.URL.Path, err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return Response{Status: response.StatusCode, Header: response.Header, Body: content}, err
}

// Err returns nil for a success, and otherwise the error that the typed methods would.
func (r Response) Err() error {
	if r.Status < http.StatusMultipleChoices {
		return nil
	}
	var refusal problem.Problem
	if json.Unmarshal(r.Body, &refusal) != nil || refusal.Code == "" {
		return fmt.Errorf("status %d, and not from Ledgerway's API", r.Status)
	}
	refusal.RetryAfterSeconds, _ = strconv.Atoi(r.Header.Get("Retry-After"))
	return &refusal
}

func decoded[Out any](response Response, err error) (out Out, _ error) {
	if err == nil {
		err = response.Err()
	}
	if err == nil {
		err = json.Unmarshal(response.Body, &out)
	}
	return out, err
}
