package api

import (
	"bufio"
	"context"
	"io"
	"log/slog"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/route"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/spreadsheet"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
)

// stream answers with a file. If writing it fails the connection is cut, so that a part cannot pass for the whole.
func stream(ctx context.Context, name string, format orchestratorapi.Format, write func(io.Writer) error) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(response huma.Context) {
		response.SetHeader("X-Content-Type-Options", "nosniff")
		if format == orchestratorapi.FormatJSON {
			response.SetHeader("Content-Type", "application/json")
		} else {
			response.SetHeader("Content-Type", spreadsheet.ContentType)
			response.SetHeader("Content-Disposition", `attachment; filename="`+name+`.csv"`)
		}
		out := bufio.NewWriterSize(response.BodyWriter(), 32<<10)
		err := write(out)
		if err == nil {
			err = out.Flush()
		}
		if err != nil {
			slog.WarnContext(ctx, "download cut short", "file", name, "error", err)
			panic(http.ErrAbortHandler)
		}
	}}
}

// documentStream describes a streamed route's formats in the OpenAPI document. Out is its JSON form.
func documentStream[Out any](r *route.Router, path string) {
	document := r.Server.API.OpenAPI()
	document.Paths[path].Get.Responses["200"].Content = map[string]*huma.MediaType{
		"application/json": {Schema: document.Components.Schemas.Schema(reflect.TypeFor[Out](), true, "")},
		"text/csv":         {},
	}
}
