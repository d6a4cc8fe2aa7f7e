// Package webhook sends Lemonway's notifications.
package webhook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/paris"
	"github.com/ledgerway/ledgerway/simulator/internal/worlds"
)

const (
	maxPending     = 10_000
	maxConnections = 16 // For each receiver.
	attempts       = 4
	firstRetry     = 250 * time.Millisecond // Each later wait is four times the last.
	attemptTimeout = 10 * time.Second
)

// Sender delivers notifications in the background, in no set order.
type Sender struct {
	defaultURL string
	logger     *slog.Logger
	client     *http.Client
	pending    chan struct{}
	ctx        context.Context
	cancel     context.CancelFunc
}

// NewSender returns a sender that uses defaultURL, if any, for the worlds whose settings name none.
func NewSender(defaultURL string, logger *slog.Logger) *Sender {
	ctx, cancel := context.WithCancel(context.Background())
	return &Sender{
		defaultURL: defaultURL, logger: logger, ctx: ctx, cancel: cancel,
		pending: make(chan struct{}, maxPending),
		client: &http.Client{
			Timeout:       attemptTimeout,
			Transport:     &http.Transport{MaxConnsPerHost: maxConnections, IdleConnTimeout: time.Minute},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

// Close abandons what has not been delivered.
func (s *Sender) Close() {
	s.cancel()
	s.client.CloseIdleConnections()
}

func (s *Sender) send(world *worlds.World, e event) {
	settings := world.Books.Settings()
	target := cmp.Or(settings.WebhookURL, s.defaultURL)
	if target == "" {
		return
	}
	e.fields["NotifCategory"] = strconv.Itoa(int(e.category))
	e.fields["NotifDate"] = world.Books.Now().In(paris.Zone()).Format("2006-01-02T15:04:05.000")
	e.fields["ExtId"] = e.account.ID
	e.fields["IntId"] = strconv.FormatInt(e.account.InternalID, 10)
	select {
	case s.pending <- struct{}{}:
		go func() {
			defer func() { <-s.pending }()
			s.deliver(world, target, settings.WebhookFormat, e)
		}()
	default:
		s.logger.Warn("webhook dropped: too many are pending", "category", e.category)
	}
}

// deliver never logs the URL or a transport error, which quotes it: receivers put their secret there.
func (s *Sender) deliver(world *worlds.World, target string, format control.WebhookFormat, e event) {
	for attempt, wait := 1, firstRetry; ; attempt, wait = attempt+1, wait*4 {
		status := s.attempt(target, format, e.fields)
		world.Journal.Add(control.Request{
			At: world.Books.Now(), Route: control.RouteWebhook, Wallet: e.account.ID, Code: int(e.category),
			TransactionID: e.transaction.ID, Amount: e.transaction.Amount, HTTPStatus: status,
		})
		if status/100 == 2 {
			return
		}
		if attempt == attempts {
			s.logger.Warn("webhook not delivered", "category", e.category, "status", status)
			return
		}
		select {
		case <-time.After(wait):
		case <-s.ctx.Done():
			return
		}
	}
}

// attempt returns the receiver's HTTP status, or 0 if it gave none.
func (s *Sender) attempt(target string, format control.WebhookFormat, fields map[string]string) int {
	request, err := newRequest(target, format, fields)
	if err != nil {
		return 0
	}
	response, err := s.client.Do(request.WithContext(s.ctx))
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func newRequest(target string, format control.WebhookFormat, fields map[string]string) (*http.Request, error) {
	form := url.Values{}
	for name, value := range fields {
		form.Set(name, value)
	}
	switch format {
	case control.WebhookGet:
		request, err := http.NewRequest(http.MethodGet, target, nil)
		if err == nil {
			request.URL.RawQuery = strings.TrimPrefix(request.URL.RawQuery+"&"+form.Encode(), "&")
		}
		return request, err
	case control.WebhookForm:
		return newPost(target, "application/x-www-form-urlencoded", []byte(form.Encode()))
	default:
		body, err := json.Marshal(fields)
		if err != nil {
			return nil, err
		}
		return newPost(target, "application/json", body)
	}
}

func newPost(target, contentType string, body []byte) (*http.Request, error) {
	request, err := http.NewRequest(http.MethodPost, target, bytes.NewReader(body))
	if err == nil {
		request.Header.Set("Content-Type", contentType)
	}
	return request, err
}
