package api

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/bulk"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/paymentfile"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/route"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

const uploadPatience = 5 * time.Minute

// BulkPath is the input of a route under /v1/bulk-payments/{bulkPaymentId}.
type BulkPath struct {
	BulkID orchestratorapi.BulkID `path:"bulkPaymentId"`
}

// uploadInput leaves the body unread, for the service to take when it has room.
type uploadInput struct {
	orchestratorapi.BulkUpload
	request huma.Context
}

// Resolve implements huma.Resolver.
func (in *uploadInput) Resolve(request huma.Context) []error {
	in.request = request
	return nil
}

// Bulk adds the upload and the reading of payment files. Paying one is an action.
func Bulk(r *route.Router, service *bulk.Service) {
	const all, one = "/v1/bulk-payments", "/v1/bulk-payments/{bulkPaymentId}"
	route.Write[orchestratorapi.Bulk](r, route.Op{
		ID: "upload-bulk-payment", Path: all, Roles: auth.Finance, Status: http.StatusCreated,
		Summary: "Check a payment file and preview it", Description: "The body is the file itself: JSON, CSV or xlsx.",
	}, func(ctx context.Context, call auth.Call, in *uploadInput) (idempotency.Reply, error) {
		if size, _ := strconv.Atoi(in.request.Header("Content-Length")); size > paymentfile.MaxBytes {
			return idempotency.Reply{}, paymentfile.TooManyBytes()
		}
		if strings.HasPrefix(in.request.Header("Content-Type"), "multipart/") {
			return idempotency.Reply{}, problem.Invalid("file", "must be the body itself, not part of a form; with curl, use --data-binary @FILE")
		}
		if err := in.request.SetReadDeadline(time.Now().Add(uploadPatience)); err != nil {
			return idempotency.Reply{}, err
		}
		return service.Upload(ctx, call, in.BulkUpload, in.request.BodyReader())
	})
	r.Server.API.OpenAPI().Paths[all].Post.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{
		"application/octet-stream": {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}},
	}}

	route.Read(r, route.Op{ID: "list-bulk-payments", Path: all, Roles: auth.Operators, Summary: "List the bulk payments, newest first"},
		func(ctx context.Context, _ auth.Call, in *httpapi.PageQuery) (httpapi.Page[orchestratorapi.Bulk], error) {
			return service.List(ctx, *in)
		})
	route.Read(r, route.Op{ID: "read-bulk-payment", Path: one, Roles: auth.Operators, Summary: "Read a bulk payment and its progress"},
		func(ctx context.Context, _ auth.Call, in *BulkPath) (orchestratorapi.Bulk, error) {
			return service.Get(ctx, in.BulkID)
		})
	route.Download(r, route.Op{ID: "read-bulk-payment-result", Path: one + "/result", Roles: auth.Operators, Summary: "Download every row with its outcome so far"},
		func(ctx context.Context, _ auth.Call, in *struct {
			BulkPath
			Format orchestratorapi.Format `query:"format" default:"csv"`
		},
		) (*huma.StreamResponse, error) {
			payment, err := service.Get(ctx, in.BulkID)
			return stream(ctx, "bulk-payment-"+in.BulkID.String(), in.Format, func(out io.Writer) error {
				return service.WriteResult(ctx, out, payment, in.Format)
			}), err
		})
	documentStream[[]orchestratorapi.BulkRow](r, one+"/result")
}
