// Package route adds routes to the public API. Each says who may call it; the
// router enforces that before the body is read, and writes it in the OpenAPI document.
package route

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
)

// Op describes a route.
type Op struct {
	ID, Path, Summary, Description string
	// Roles may call the route. One that takes no token, such as a signed callback, sets Public instead.
	Roles  []orchestratorapi.Role
	Public bool
	// Status is that of a success; 200 if zero.
	Status int
	// MaxBodyBytes is httpapi.MaxBodyBytes if zero.
	MaxBodyBytes int64
	// StartsPayment routes are shed first under overload.
	StartsPayment bool
	// Gate, if set, may refuse an admitted caller before the body is read.
	Gate func(context.Context) error
}

// Body is the input of a route that has a JSON body and no parameters.
type Body[Request any] struct{ Body Request }

// None is the input of a route that has neither.
type None struct{}

// Read adds a GET route that answers with JSON.
func Read[In, Out any](r *Router, op Op, handler func(context.Context, auth.Call, *In) (Out, error)) {
	httpapi.Handle(r.Server, r.operation(http.MethodGet, op), func(ctx context.Context, in *In) (Out, error) {
		return handler(ctx, callOf(ctx), in)
	})
}

// Write adds a POST route that takes X-Idempotency-Key. Out documents its body on success.
func Write[Out, In any](r *Router, op Op, handler func(context.Context, auth.Call, *In) (idempotency.Reply, error)) {
	httpapi.HandleWrite[Out](r.Server, r.operation(http.MethodPost, op), func(ctx context.Context, in *In) (idempotency.Reply, error) {
		return handler(ctx, callOf(ctx), in)
	})
}

// Download adds a GET route with a huma output of its own, such as an image or a stream.
func Download[In, Out any](r *Router, op Op, handler func(context.Context, auth.Call, *In) (*Out, error)) {
	httpapi.Register(r.Server, r.operation(http.MethodGet, op), func(ctx context.Context, in *In) (*Out, error) {
		return handler(ctx, callOf(ctx), in)
	})
}

func (r *Router) operation(method string, op Op) huma.Operation {
	if op.ID == "" || op.Public == (len(op.Roles) > 0) {
		panic(fmt.Sprintf("route %s %s needs an ID, and either Roles or Public", method, op.Path))
	}
	operation := huma.Operation{
		OperationID: op.ID, Method: method, Path: op.Path, Summary: op.Summary,
		Tags:          []string{strings.Split(op.Path, "/")[2]},
		DefaultStatus: op.Status, MaxBodyBytes: op.MaxBodyBytes,
		Description: strings.TrimSpace(op.Description + "\n\nWho may call: " + op.callers() + "."),
		Extensions:  map[string]any{"x-roles": append([]orchestratorapi.Role{}, op.Roles...)},
		Middlewares: huma.Middlewares{r.admit(op)},
	}
	if op.Public {
		operation.Security = []map[string][]string{{}}
	}
	if method == http.MethodPost {
		operation.Parameters = []*huma.Param{{Name: keyHeader, In: "header", Schema: idempotency.Key("").Schema(nil)}}
	}
	return operation
}

func (op Op) callers() string {
	if op.Public {
		return "anyone, with no token"
	}
	names := make([]string, len(op.Roles))
	for i, role := range op.Roles {
		names[i] = string(role)
	}
	return strings.Join(names, ", ")
}
