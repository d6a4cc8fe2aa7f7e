package api

import (
	"context"
	"io"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/reports"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/route"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
)

// Reports adds statements, and operators' views of the books.
func Reports(r *route.Router, service *reports.Service) {
	const statementPath = "/v1/accounts/{accountId}/statement"
	route.Download(r, route.Op{
		ID: "read-statement", Path: statementPath, Roles: slices.Concat(auth.Users, auth.Operators), Summary: "Download an account's statement",
		Description: "People read their own. A master agent also reads those of their organization and its agents.",
	}, func(ctx context.Context, call auth.Call, in *struct {
		AccountID ledgerapi.AccountID `path:"accountId"`
		orchestratorapi.StatementQuery
	},
	) (*huma.StreamResponse, error) {
		statement, err := service.Statement(ctx, call, in.AccountID, in.StatementQuery)
		return stream(ctx, "statement-"+in.AccountID.String(), in.Format, func(out io.Writer) error { return statement.Write(ctx, out) }), err
	})
	documentStream[orchestratorapi.Statement](r, statementPath)

	route.Read(r, route.Op{
		ID: "read-account", Path: "/v1/accounts/{accountId}", Roles: auth.Operators,
		Summary: "Read an account, with its holds and limits", Description: "cursor and limit page through its holds.",
	}, func(ctx context.Context, _ auth.Call, in *struct {
		AccountID ledgerapi.AccountID `path:"accountId"`
		httpapi.PageQuery
	},
	) (orchestratorapi.AccountDetail, error) {
		return service.AccountDetail(ctx, in.AccountID, in.PageQuery)
	})
	route.Read(r, route.Op{ID: "read-transaction", Path: "/v1/transactions/{transaction}", Roles: auth.Operators, Summary: "Read a transaction, its entries and its intent's steps"},
		func(ctx context.Context, _ auth.Call, in *struct {
			Transaction string `path:"transaction" maxLength:"64" doc:"Its reference or its id"`
		},
		) (orchestratorapi.TransactionDetail, error) {
			return service.TransactionDetail(ctx, in.Transaction)
		})
	route.Read(r, route.Op{ID: "read-trial-balance", Path: "/v1/trial-balance", Roles: auth.Operators, Summary: "Total every account, by currency and type"},
		func(ctx context.Context, _ auth.Call, _ *route.None) (orchestratorapi.TrialBalance, error) {
			return service.TrialBalance(ctx)
		})
	route.Read(r, route.Op{ID: "list-integrity-checks", Path: "/v1/integrity-checks", Roles: auth.Operators, Summary: "List the integrity checks, newest first"},
		func(ctx context.Context, _ auth.Call, in *httpapi.PageQuery) (httpapi.Page[ledgerapi.IntegrityCheck], error) {
			return service.Ledger.IntegrityChecks(ctx, *in)
		})
}
