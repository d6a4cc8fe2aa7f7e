package httpapi

import (
	"context"
	"net/http"
	"reflect"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"github.com/ledgerway/ledgerway/services/platform/idempotency"
)

// Handle adds a route that answers with JSON. In is a huma input: tagged
// parameters, and a Body field if there is one.
func Handle[In, Out any](s *Server, op huma.Operation, handler func(context.Context, *In) (Out, error)) {
	Register(s, op, func(ctx context.Context, in *In) (*struct{ Body Out }, error) {
		out, err := handler(ctx, in)
		return &struct{ Body Out }{out}, err
	})
}

// HandleWrite adds a route whose reply may be a stored one, sent byte for byte.
// Out documents its body on success.
func HandleWrite[Out, In any](s *Server, op huma.Operation, handler func(context.Context, *In) (idempotency.Reply, error)) {
	type output struct {
		Status      int
		ContentType string `header:"Content-Type" hidden:"true"`
		Body        []byte
	}
	if op.DefaultStatus == 0 {
		op.DefaultStatus = http.StatusOK
	}
	schema := s.API.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[Out](), true, op.OperationID+"Reply")
	op.Responses = map[string]*huma.Response{
		strconv.Itoa(op.DefaultStatus): {Content: map[string]*huma.MediaType{"application/json": {Schema: schema}}},
	}
	Register(s, op, func(ctx context.Context, in *In) (*output, error) {
		reply, err := handler(ctx, in)
		if reply.Status >= http.StatusBadRequest {
			return &output{reply.Status, problemContentType, reply.Body}, err
		}
		return &output{reply.Status, "application/json", reply.Body}, err
	})
}

// Register adds a route with a huma output of its own, such as a stream or an image.
func Register[In, Out any](s *Server, op huma.Operation, handler func(context.Context, *In) (*Out, error)) {
	if op.MaxBodyBytes == 0 {
		op.MaxBodyBytes = MaxBodyBytes
	}
	huma.Register(s.API, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handler(ctx, in)
		if err == nil {
			return out, nil
		}
		p := asProblem(ctx, op.Method, err)
		if p.RetryAfterSeconds > 0 {
			return nil, huma.ErrorWithHeaders(p, http.Header{"Retry-After": {strconv.Itoa(p.RetryAfterSeconds)}})
		}
		return nil, p
	})
}
