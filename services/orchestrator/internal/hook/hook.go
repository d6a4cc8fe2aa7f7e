// Package hook calls a service that the operator has plugged in, such as an SMS gateway.
package hook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/propagation"
)

const maxReplyBytes = 64 << 10

// Hook is one endpoint that takes JSON.
type Hook struct {
	url, token string
	timeout    time.Duration
	transport  *http.Transport
}

// New returns the hook at address, or nil if that is empty.
func New(address, token string, timeout time.Duration) *Hook {
	if address == "" {
		return nil
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 256
	return &Hook{url: address, token: token, timeout: timeout, transport: transport}
}

// CheckURL refuses an address that is not an HTTP URL, without quoting it: it may hold a password.
func CheckURL(address string) error {
	if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return errors.New("must be a URL that begins with http:// or https://")
	}
	return nil
}

// Post sends body and returns the answer's. Any status but 2xx is an error, and redirects are not followed.
func (h *Hook) Post(ctx context.Context, body any) ([]byte, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, h.timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, h.url, bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if h.token != "" {
		request.Header.Set("Authorization", "Bearer "+h.token)
	}
	otel.GetTextMapPropagator().Inject(ctx, propagation.HeaderCarrier(request.Header))
	response, err := h.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, fmt.Errorf("status %d", response.StatusCode)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
}
