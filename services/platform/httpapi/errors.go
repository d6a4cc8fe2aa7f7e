package httpapi

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"
	"go.opentelemetry.io/otel/trace"

	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/postgres"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

const (
	problemContentType = "application/problem+json"
	maxFieldErrors     = 20
)

// Abort answers a request from middleware.
func Abort(c *gin.Context, p *problem.Problem) {
	if p.RetryAfterSeconds > 0 {
		c.Header("Retry-After", strconv.Itoa(p.RetryAfterSeconds))
	}
	if p.Status == http.StatusUnauthorized {
		c.Header("WWW-Authenticate", "Bearer")
	}
	c.Data(p.Status, problemContentType, idempotency.Refuse(p).Body)
	c.Abort()
}

// asProblem decides what the caller hears of an error. A write that broke midway
// is never reported as failed, since it may have been committed.
func asProblem(ctx context.Context, method string, err error) *problem.Problem {
	if p, ok := errors.AsType[*problem.Problem](err); ok {
		return p
	}
	if ctx.Err() == nil {
		slog.ErrorContext(ctx, "request failed", "error", err)
		trace.SpanFromContext(ctx).RecordError(err)
	}
	if ctx.Err() != nil || postgres.Unreachable(err) {
		return interrupted(method)
	}
	return problem.New(http.StatusInternalServerError, problem.Internal,
		"An internal error interrupted the request. Retry with the same key; if it persists, report trace %s.",
		trace.SpanContextFromContext(ctx).TraceID())
}

func interrupted(method string) *problem.Problem {
	if method == http.MethodGet {
		return problem.Down()
	}
	return problem.Unknown()
}

// validationProblem replaces huma's errors, which would echo values such as a PIN.
func validationProblem(status int, message string, causes ...error) huma.StatusError {
	p := problem.New(status, problem.InvalidRequest, "%s", message)
	switch status {
	case http.StatusRequestEntityTooLarge:
		p.Code = problem.TooLarge
	case http.StatusUnsupportedMediaType:
		p.Detail = "Send the body with Content-Type: application/json."
		return p
	}
	var sentences []string
	for _, cause := range causes[:min(len(causes), maxFieldErrors)] {
		if detail, ok := cause.(huma.ErrorDetailer); ok {
			fault := fieldError(detail.ErrorDetail())
			p.Errors = append(p.Errors, fault)
			sentences = append(sentences, fault.Field+": "+fault.Message)
		}
	}
	if len(sentences) > 0 {
		p.Detail = strings.Join(sentences, "; ")
	}
	return p
}

func fieldError(detail *huma.ErrorDetail) problem.FieldError {
	field, message := detail.Location, detail.Message
	if inner, reason, found := strings.Cut(message, fieldSeparator); found {
		field, message = field+inner, reason
	} else if rest, missing := strings.CutPrefix(message, "expected required property "); missing {
		field, message = field+"."+strings.TrimSuffix(rest, " to be present"), "is required"
	}
	// Locations begin with body, query, path or header.
	if _, name, found := strings.Cut(field, "."); found {
		field = name
	}
	return problem.FieldError{Field: Clean(field, 200), Message: message}
}
