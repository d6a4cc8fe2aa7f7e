package bulk

import (
	"cmp"
	"context"
	"strconv"

	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Rows reads a page of a file's rows with their outcomes so far. The first page's cursor is empty.
func (s *Service) Rows(ctx context.Context, file orchestratorapi.Bulk, cursor string) (page httpapi.Page[orchestratorapi.BulkRow], _ error) {
	number, err := strconv.ParseUint(cmp.Or(cursor, "0"), 10, 16)
	if err != nil {
		return page, problem.Invalid("cursor", "must be the nextCursor of the previous page")
	}
	current, err := s.chunk(ctx, file.ID, int(number))
	if page.Items = current.Rows; int(number+1)*chunkSize < file.Count {
		page.NextCursor = strconv.FormatUint(number+1, 10)
	}
	return page, err
}
