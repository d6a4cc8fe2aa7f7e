// Package control is the typed client of the simulator's control API, which lives under /_sim/.
// It works alike against a simulator in this process and a remote one.
package control

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// DefaultEnv names the world that is served at /v2 without a prefix.
const DefaultEnv = "default"

// TokenPath is where a simulator issues tokens, for all its worlds.
const TokenPath = "/oauth/api/v1/oauth/token"

// Client controls one world of a simulator. It is safe for concurrent use.
type Client struct {
	url    string
	apiKey string
	env    string
	http   *http.Client
}

// NewClient returns a client for the default world of the simulator at rootURL.
func NewClient(rootURL, apiKey string) *Client {
	return &Client{
		url:    strings.TrimRight(rootURL, "/"),
		apiKey: apiKey,
		env:    DefaultEnv,
		http:   &http.Client{Timeout: time.Minute},
	}
}

// World returns a client for another world, which comes into being on first use.
func (c *Client) World(env string) *Client {
	other := *c
	other.env = env
	return &other
}

// BaseURL is what a Lemonway client puts before /v2/… to reach this world.
func (c *Client) BaseURL() string {
	return c.url + "/mb/" + url.PathEscape(c.env) + "/dev/directkitrest"
}

// TokenURL is where a Lemonway client asks for its token.
func (c *Client) TokenURL() string { return c.url + TokenPath }

// Error is a refusal by the control API.
type Error struct {
	Status int          `json:"status"`
	Detail string       `json:"detail"`
	Fields []FieldError `json:"errors,omitempty"`
}

// FieldError says what is wrong with one field of a request.
type FieldError struct {
	Location string `json:"location"`
	Message  string `json:"message"`
}

func (e *Error) Error() string {
	text := fmt.Sprintf("simulator answered %d: %s", e.Status, e.Detail)
	for _, field := range e.Fields {
		text += fmt.Sprintf("; %s: %s", field.Location, field.Message)
	}
	return text
}

// nothing stands for an absent reply.
type nothing struct{}

func call[Reply any](ctx context.Context, c *Client, method, path string, query url.Values, body any) (Reply, error) {
	var reply Reply
	var content io.Reader
	if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return reply, err
		}
		content = bytes.NewReader(encoded)
	}
	target := c.url + "/_sim" + path + "?env=" + url.QueryEscape(c.env) + "&" + query.Encode()
	request, err := http.NewRequestWithContext(ctx, method, target, content)
	if err != nil {
		return reply, err
	}
	request.Header.Set("Authorization", "Bearer "+c.apiKey)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()

	switch response.StatusCode {
	case http.StatusNoContent:
		return reply, nil
	case http.StatusOK:
		err := json.NewDecoder(response.Body).Decode(&reply)
		return reply, err
	default:
		refusal := &Error{Status: response.StatusCode, Detail: http.StatusText(response.StatusCode)}
		// A proxy's error page is not a problem document; its status is then all there is to say.
		_ = json.NewDecoder(response.Body).Decode(refusal)
		return reply, refusal
	}
}

func (c *Client) command(ctx context.Context, method, path string, body any) error {
	_, err := call[nothing](ctx, c, method, path, nil, body)
	return err
}
