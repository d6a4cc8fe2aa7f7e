// Package problem is the error that every API answers with: RFC 9457, plus a stable code.
package problem

import (
	"errors"
	"fmt"
	"net/http"
)

// Code names a cause. Programs match on it; it never changes.
type Code string

// Codes that every service uses.
const (
	InvalidRequest  Code = "invalid_request"
	TooLarge        Code = "too_large"
	Unauthenticated Code = "unauthenticated"
	Forbidden       Code = "forbidden"
	NotFound        Code = "not_found"
	NoRoute         Code = "no_route"
	KeyReused       Code = "idempotency_key_reused"
	Overloaded      Code = "overloaded"
	Unavailable     Code = "unavailable"
	OutcomeUnknown  Code = "outcome_unknown"
	Internal        Code = "internal"
)

// Problem is a refusal or a failure, in words that are safe to show to the caller.
type Problem struct {
	Title  string       `json:"title"`
	Status int          `json:"status"`
	Code   Code         `json:"code" doc:"Stable name of the cause"`
	Detail string       `json:"detail" doc:"What happened and what to do next"`
	Errors []FieldError `json:"errors,omitempty"`

	// RetryAfterSeconds is sent as the Retry-After header.
	RetryAfterSeconds int `json:"-"`
}

// FieldError says what is wrong with one field, parameter or header.
type FieldError struct {
	Field   string `json:"field"`
	Message string `json:"message"`
}

// New builds a problem whose detail is formatted as by fmt.Sprintf.
func New(status int, code Code, format string, args ...any) *Problem {
	p := &Problem{Title: http.StatusText(status), Status: status, Code: code, Detail: fmt.Sprintf(format, args...)}
	if status == http.StatusServiceUnavailable {
		p.RetryAfterSeconds = 1
	}
	return p
}

// Invalid refuses a request because of one field.
func Invalid(field, format string, args ...any) *Problem {
	message := fmt.Sprintf(format, args...)
	p := New(http.StatusUnprocessableEntity, InvalidRequest, "%s: %s", field, message)
	p.Errors = []FieldError{{Field: field, Message: message}}
	return p
}

// Missing says that there is no such thing, or none that the caller may see.
func Missing(thing string) *Problem {
	return New(http.StatusNotFound, NotFound, "There is no such %s.", thing)
}

// Unknown answers a write that may or may not have happened.
func Unknown() *Problem {
	return New(http.StatusServiceUnavailable, OutcomeUnknown,
		"The request may or may not have taken effect. Retry with the same key to find out.")
}

// Down answers a read that could not reach what it depends on.
func Down() *Problem {
	return New(http.StatusServiceUnavailable, Unavailable, "The service is unavailable. Try again shortly.")
}

// Busy sheds a request that was not started.
func Busy() *Problem {
	return New(http.StatusServiceUnavailable, Overloaded, "Too many requests are waiting. Retry with the same key shortly.")
}

func (p *Problem) Error() string { return string(p.Code) + ": " + p.Detail }

// IsVerdict tells a refusal that depends on the state of things, and is stored under the
// request's key, from that of a malformed or misplaced request, which leaves no trace.
func (p *Problem) IsVerdict() bool {
	return p.Status == http.StatusUnprocessableEntity && p.Code != InvalidRequest && p.Code != KeyReused
}

// GetStatus implements huma.StatusError.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType implements huma.ContentTypeFilter.
func (p *Problem) ContentType(string) string { return "application/problem+json" }

// Is reports whether err is a problem with the given code.
func Is(err error, code Code) bool {
	p, ok := errors.AsType[*Problem](err)
	return ok && p.Code == code
}

// Refusal returns err's problem if it is a definite no (a 4xx), and nil otherwise.
func Refusal(err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok && p.Status < http.StatusInternalServerError {
		return p
	}
	return nil
}
