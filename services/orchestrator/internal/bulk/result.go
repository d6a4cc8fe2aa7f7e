package bulk

import (
	"context"
	"io"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/spreadsheet"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// WriteResult streams every row with its outcome so far.
func (s *Service) WriteResult(ctx context.Context, out io.Writer, bulk orchestratorapi.Bulk, format orchestratorapi.Format) error {
	if format == orchestratorapi.FormatJSON {
		encoder := jsontext.NewEncoder(out)
		if err := encoder.WriteToken(jsontext.BeginArray); err != nil {
			return err
		}
		if err := s.eachRow(ctx, bulk, func(row orchestratorapi.BulkRow) error { return json.MarshalEncode(encoder, row) }); err != nil {
			return err
		}
		return encoder.WriteToken(jsontext.EndArray)
	}

	file, err := spreadsheet.NewWriter(out, format, "Line", "Phone", "Name", "Amount", "Fee", "Currency", "Description", "Status", "Reference", "Failure code", "Failure")
	if err != nil {
		return err
	}
	if err := s.eachRow(ctx, bulk, func(row orchestratorapi.BulkRow) error {
		return file.Row(spreadsheet.Cell(strconv.Itoa(row.Line)), spreadsheet.Text(row.Phone), spreadsheet.Text(row.Name),
			file.Amount(bulk.Currency, money.Balance(row.Amount)), file.Amount(bulk.Currency, money.Balance(row.Fee)), spreadsheet.Cell(bulk.Currency),
			spreadsheet.Text(row.Description), spreadsheet.Cell(row.Status), spreadsheet.Cell(row.Reference), spreadsheet.Cell(row.FailureCode), spreadsheet.Text(row.Failure))
	}); err != nil {
		return err
	}
	return file.Flush()
}

func (s *Service) eachRow(ctx context.Context, bulk orchestratorapi.Bulk, visit func(orchestratorapi.BulkRow) error) error {
	return s.eachChunk(ctx, bulk, func(rows []orchestratorapi.BulkRow) error {
		for _, row := range rows {
			if err := visit(row); err != nil {
				return err
			}
		}
		return nil
	})
}
