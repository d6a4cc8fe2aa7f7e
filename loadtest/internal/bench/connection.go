package bench

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/valyala/fasthttp"
)

// errShed is a request that the deployment turned away, saying when to come back.
var errShed = errors.New("status 503: overloaded")

// retryAfter is what Ledgerway asks for when it sheds.
const retryAfter = time.Second

// connection is one client's link to one replica. It uses fasthttp because the
// driver often shares its cores with what it measures.
type connection struct {
	client   fasthttp.Client
	baseURL  string
	request  fasthttp.Request
	response fasthttp.Response
}

// connect spreads clients over the addresses in turn.
func connect(urls []string, n int) *connection {
	return &connection{
		client:  fasthttp.Client{ReadTimeout: 30 * time.Second, WriteTimeout: 30 * time.Second, MaxIdemponentCallAttempts: 1},
		baseURL: strings.TrimSuffix(urls[n%len(urls)], "/"),
	}
}

// post sends a request under a fresh key. The reply is valid until the next call.
func (c *connection) post(path, token string, body []byte) ([]byte, error) {
	c.request.SetRequestURI(c.baseURL + path)
	c.request.Header.SetMethod(http.MethodPost)
	c.request.Header.SetContentType("application/json")
	c.request.Header.Set("Authorization", "Bearer "+token)
	c.request.Header.Set("X-Idempotency-Key", uuid.NewString())
	c.request.SetBodyRaw(body)
	if err := c.client.Do(&c.request, &c.response); err != nil {
		return nil, err
	}
	if status := c.response.StatusCode(); status >= http.StatusMultipleChoices {
		if len(c.response.Header.Peek("Retry-After")) > 0 && bytes.Contains(c.response.Body(), []byte(`"overloaded"`)) {
			return nil, errShed
		}
		return nil, fmt.Errorf("%s: status %d: %.300s", path, status, c.response.Body())
	}
	return c.response.Body(), nil
}
