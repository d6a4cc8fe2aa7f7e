// Package simulator imitates the payment provider Lemonway: it keeps books, speaks the DirectKit
// REST v2 wire format, and fails on request.
//
// Run serves it on a listener. Package control drives it, and package simtest starts one in a test.
package simulator

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/ledgerway/ledgerway/simulator/internal/controlapi"
	"github.com/ledgerway/ledgerway/simulator/internal/directkit"
	"github.com/ledgerway/ledgerway/simulator/internal/webhook"
	"github.com/ledgerway/ledgerway/simulator/internal/worlds"
)

const (
	readTimeout     = 30 * time.Second
	idleTimeout     = 5 * time.Minute // Longer than clients keep a connection, or they would see resets.
	shutdownTimeout = 10 * time.Second
)

// Server is a simulator, as an http.Handler.
type Server struct {
	engine   *gin.Engine
	worlds   *worlds.Registry
	webhooks *webhook.Sender
	logger   *slog.Logger
	draining atomic.Bool
}

// New opens a simulator, which the caller must close.
func New(cfg Config) (*Server, error) {
	if err := cfg.validate(); err != nil {
		return nil, err
	}
	registry, err := worlds.Open(cfg.DataDir, cfg.Seed, cmp.Or(cfg.JournalSize, DefaultJournalSize))
	if err != nil {
		return nil, err
	}
	gin.SetMode(gin.ReleaseMode)
	s := &Server{engine: gin.New(), worlds: registry, logger: cmp.Or(cfg.Logger, slog.Default())}
	s.webhooks = webhook.NewSender(cfg.WebhookURL, s.logger)
	s.engine.UseRawPath = true // A wallet's id may hold an escaped slash.
	s.engine.ForwardedByClientIP = false

	observe := s.mountTelemetry()
	(&directkit.API{Key: cfg.APIKey, Worlds: registry, Webhooks: s.webhooks, Logger: s.logger, Observe: observe}).Mount(s.engine)
	(&controlapi.API{Key: cfg.APIKey, Worlds: registry, Webhooks: s.webhooks, Logger: s.logger}).Mount(s.engine)
	return s, nil
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Gin unescapes a raw path as if it were a query, and would read a wallet id's plus as a space.
	r.URL.RawPath = strings.ReplaceAll(r.URL.RawPath, "+", "%2B")
	s.engine.ServeHTTP(w, r)
}

// Close ends scripted delays, abandons undelivered webhooks and releases the data directory.
func (s *Server) Close() error {
	s.webhooks.Close()
	return s.worlds.Close()
}

// Run serves a simulator until ctx ends, then lets the requests in flight finish. It closes the listener.
func Run(ctx context.Context, cfg Config, listener net.Listener) error {
	s, err := New(cfg)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	server := &http.Server{
		Handler: s, ReadTimeout: readTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(s.logger.Handler(), slog.LevelError),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	s.logger.Info("Lemonway simulator listening", "address", listener.Addr().String(), "data", cfg.DataDir)

	select {
	case err = <-failed:
	case <-ctx.Done():
		s.draining.Store(true)
		time.Sleep(cfg.DrainDelay)
		s.worlds.ClearFaults()
		deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
		defer cancel()
		err = server.Shutdown(deadline)
	}
	return errors.Join(err, server.Close(), s.Close())
}
