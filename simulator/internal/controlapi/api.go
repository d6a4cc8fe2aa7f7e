// Package controlapi serves /_sim/: the control API, the SMS inbox and the page.
package controlapi

import (
	"context"
	"errors"
	"log/slog"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/books"
	"github.com/ledgerway/ledgerway/simulator/internal/directkit"
	"github.com/ledgerway/ledgerway/simulator/internal/ring"
	"github.com/ledgerway/ledgerway/simulator/internal/webhook"
	"github.com/ledgerway/ledgerway/simulator/internal/worlds"
)

const (
	maxBodyBytes = 8 << 20
	inboxSize    = 10_000
)

// API holds what the routes share.
type API struct {
	Key      string
	Worlds   *worlds.Registry
	Webhooks *webhook.Sender
	Logger   *slog.Logger

	huma  huma.API
	inbox *ring.Buffer[control.SMS]
}

// Mount adds the routes to an engine. Only the OpenAPI document is served without the key.
func (a *API) Mount(engine *gin.Engine) {
	config := huma.DefaultConfig("Lemonway simulator: control API", "1")
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "/_sim/openapi", "", "", nil
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"apiKey": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"apiKey": {}}}
	config.Transformers = []huma.Transformer{dropEchoedValues}
	a.huma = humagin.New(engine, config)
	a.huma.UseMiddleware(a.requireKey)
	a.inbox = ring.New[control.SMS](inboxSize)

	a.mountWallets()
	a.mountMoney()
	a.mountWorld()
	a.mountInbox()
	engine.GET("/_sim/", a.servePage)
	engine.GET("/", func(c *gin.Context) { c.Redirect(http.StatusFound, "/_sim/") })
}

// dropEchoedValues keeps a refused body, which may hold an OTP, out of the error that its sender will log.
func dropEchoedValues(_ huma.Context, _ string, reply any) (any, error) {
	if problem, ok := reply.(*huma.ErrorModel); ok {
		for _, detail := range problem.Errors {
			detail.Value = nil
		}
	}
	return reply, nil
}

func (a *API) requireKey(ctx huma.Context, next func(huma.Context)) {
	if !directkit.Presents(humagin.Unwrap(ctx).Request, "Bearer", a.Key) {
		// The caller has gone if this fails.
		_ = huma.WriteErr(a.huma, ctx, http.StatusUnauthorized, "send the API key as Authorization: Bearer <key>")
		return
	}
	next(ctx)
}

// InWorld is the parameter of every route that acts on one world. Huma only reads exported embedded types.
type InWorld struct {
	Env string `query:"env" default:"default" doc:"The world: the {env} of Lemonway's base URL."`
}

func (in InWorld) env() string { return in.Env }

type input interface{ env() string }

type withBody[T any] struct {
	InWorld
	Body T
}

type output[T any] struct{ Body T }

func operation(id, method, path, summary string) huma.Operation {
	return huma.Operation{OperationID: id, Method: method, Path: "/_sim" + path, Summary: summary, MaxBodyBytes: maxBodyBytes}
}

// query registers a route that answers with a body.
func query[In input, Reply any](a *API, op huma.Operation, handle func(*worlds.World, In) (Reply, error)) {
	huma.Register(a.huma, op, func(ctx context.Context, in *In) (*output[Reply], error) {
		var reply Reply
		world, err := a.Worlds.Get((*in).env())
		if err == nil {
			reply, err = handle(world, *in)
		}
		return &output[Reply]{reply}, a.problem(ctx, err)
	})
}

// command registers a route that answers 204.
func command[In input](a *API, op huma.Operation, handle func(*worlds.World, In) error) {
	huma.Register(a.huma, op, func(ctx context.Context, in *In) (*struct{}, error) {
		world, err := a.Worlds.Get((*in).env())
		if err == nil {
			err = handle(world, *in)
		}
		return nil, a.problem(ctx, err)
	})
}

var statuses = map[error]int{
	books.CodeWalletNotFound:      http.StatusNotFound,
	books.CodeTransactionNotFound: http.StatusNotFound,
	books.ErrIBANNotFound:         http.StatusNotFound,
	books.CodeWalletStatus:        http.StatusConflict,
	books.CodeInsufficientFunds:   http.StatusConflict,
	books.ErrNotPending:           http.StatusConflict,
	books.ErrBadOrigin:            http.StatusUnprocessableEntity,
	books.ErrClockTooFar:          http.StatusUnprocessableEntity,
	worlds.ErrBadName:             http.StatusUnprocessableEntity,
	worlds.ErrTooMany:             http.StatusServiceUnavailable,
	worlds.ErrClosed:              http.StatusServiceUnavailable,
}

func (a *API) problem(ctx context.Context, err error) error {
	if _, ready := errors.AsType[huma.StatusError](err); ready || err == nil {
		return err
	}
	for known, status := range statuses {
		if errors.Is(err, known) {
			return huma.NewError(status, err.Error())
		}
	}
	a.Logger.ErrorContext(ctx, "control request failed", "error", err)
	return huma.Error500InternalServerError("the simulator failed; see its log")
}
