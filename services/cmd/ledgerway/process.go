package main

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"runtime"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/ledgerway/ledgerway/services/platform/telemetry"
)

// process is the settings that every service's process has.
type process struct {
	MetricsListen string     `default:"${metrics}" help:"Address of /metrics and /debug/pprof. Keep it private."`
	LogLevel      slog.Level `default:"info" help:"debug, info, warn or error. debug logs each request."`
}

// observed runs work with telemetry on, and flushes it once work has drained.
func observed(ctx context.Context, name string, level slog.Level, metrics net.Listener, work func() error) error {
	// This is never touched, so it takes no memory. It counts as live heap, which keeps
	// the collector from running every few megabytes: a fifth of a busy ledger's time.
	headroom := make([]byte, 64<<20)
	defer runtime.KeepAlive(headroom)
	flush, err := telemetry.Start(ctx, name, level)
	if err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.Handler())
	// Not pprof.Cmdline: the command line may hold secrets.
	routes.HandleFunc("GET /debug/pprof/", pprof.Index)
	routes.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(metrics) }() // it returns when closed
	defer server.Close()

	err = work()
	patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if err := flush(patience); err != nil {
		slog.Warn("telemetry was not flushed", "error", err)
	}
	return err
}
