package simulator

import (
	"net/http"
	"strconv"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/contrib/instrumentation/github.com/gin-gonic/gin/otelgin"

	"github.com/ledgerway/ledgerway/simulator/control"
)

// mountTelemetry adds the probes, the metrics and tracing, and returns the function that counts a request.
func (s *Server) mountTelemetry() func(control.Route, int) {
	requests := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "lemonway_sim_requests_total",
		Help: "Requests to Lemonway's routes, by HTTP status; 0 is a reset connection.",
	}, []string{"route", "status"})
	// A registry of its own lets several simulators share a process.
	registry := prometheus.NewRegistry()
	registry.MustRegister(requests, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))

	s.engine.GET("/metrics", gin.WrapH(promhttp.HandlerFor(registry, promhttp.HandlerOpts{})))
	s.engine.GET("/healthz", func(c *gin.Context) { c.String(http.StatusOK, "ok\n") })
	s.engine.GET("/readyz", func(c *gin.Context) {
		if s.draining.Load() {
			c.String(http.StatusServiceUnavailable, "stopping\n")
			return
		}
		c.String(http.StatusOK, "ok\n")
	})

	// The simulator joins its callers' traces and starts none, so an untraced call pays nothing.
	s.engine.Use(otelgin.Middleware("lemonway-sim", otelgin.WithFilter(func(r *http.Request) bool {
		return r.Header.Get("Traceparent") != ""
	})))
	return func(route control.Route, status int) {
		requests.WithLabelValues(string(route), strconv.Itoa(status)).Inc()
	}
}
