package reports

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/holders"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/spreadsheet"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Statement is one that the caller may read, ready to be streamed.
type Statement struct {
	service *Service
	account ledgerapi.Account
	query   orchestratorapi.StatementQuery
}

// Statement checks a request. An account that is not the caller's to see does not exist.
func (s *Service) Statement(ctx context.Context, call auth.Call, id ledgerapi.AccountID, query orchestratorapi.StatementQuery) (Statement, error) {
	if query.To.IsZero() {
		query.To = time.Now()
	}
	if !query.From.Before(query.To) {
		return Statement{}, problem.Invalid("from", "must be before to")
	}
	account, err := s.existing(ctx, id)
	if err == nil && !call.Has(auth.Operators...) {
		err = s.checkOwner(ctx, call, account)
	}
	return Statement{s, account.Account, query}, err
}

// checkOwner admits an account's holder, and a master agent to their organization's and its agents' accounts.
func (s *Service) checkOwner(ctx context.Context, call auth.Call, account holders.Account) error {
	user, err := s.Wallets.Users.Caller(ctx, call)
	if err != nil || user.WalletID == account.WalletID {
		return err
	}
	if user.Role == orchestratorapi.RoleMasterAgent {
		var corporate int64
		err := s.DB.Gorm(ctx).Table("orchestrator.organizations").Where("id = ? AND wallet_id = ?", user.OrganizationID, account.WalletID).Count(&corporate).Error
		if err != nil || corporate > 0 || account.User.OrganizationID == user.OrganizationID {
			return err
		}
	}
	return problem.Missing("account")
}

// Write streams the statement, a page of entries at a time.
func (s Statement) Write(ctx context.Context, out io.Writer) error {
	if s.query.Format == orchestratorapi.FormatJSON {
		return s.writeJSON(ctx, out)
	}
	file, err := spreadsheet.NewWriter(out, s.query.Format, "Time", "Reference", "Type", "Purpose", "Counterparty", "Description", "Amount", "Balance", "Currency")
	if err != nil {
		return err
	}
	if err := s.eachLine(ctx, func(line orchestratorapi.AccountLine) error {
		return file.Row(spreadsheet.Cell(line.CreatedAt.UTC().Format(time.RFC3339)), spreadsheet.Cell(line.Reference), spreadsheet.Cell(line.Type),
			spreadsheet.Cell(line.Purpose), spreadsheet.Text(line.Counterparty), spreadsheet.Text(line.Description),
			file.Amount(line.Currency, line.Signed()), file.Amount(line.Currency, line.BalanceAfter), spreadsheet.Cell(line.Currency))
	}); err != nil {
		return err
	}
	return file.Flush()
}

// writeJSON writes an orchestratorapi.Statement. Its balances come from its lines, so that they always agree.
func (s Statement) writeJSON(ctx context.Context, out io.Writer) error {
	if _, err := fmt.Fprintf(out, `{"accountId":%q,"currency":%q,"lines":[`, s.account.ID, s.account.Currency); err != nil {
		return err
	}
	var opening, closing money.Balance
	separator := ""
	if err := s.eachLine(ctx, func(line orchestratorapi.AccountLine) error {
		if separator == "" {
			opening = line.BalanceAfter - line.Signed()
		}
		if _, err := io.WriteString(out, separator); err != nil {
			return err
		}
		separator, closing = ",", line.BalanceAfter
		return json.MarshalWrite(out, line)
	}); err != nil {
		return err
	}
	if separator == "" {
		past, err := s.service.Ledger.BalanceAt(ctx, s.account.ID, s.query.To.Add(-time.Microsecond))
		if err != nil {
			return err
		}
		opening, closing = past.Balance, past.Balance
	}
	_, err := fmt.Fprintf(out, `],"openingBalance":%d,"closingBalance":%d}`, opening, closing)
	return err
}

func (s Statement) eachLine(ctx context.Context, visit func(orchestratorapi.AccountLine) error) error {
	query := ledgerapi.EntriesQuery{PageQuery: httpapi.PageQuery{Limit: httpapi.MaxPageSize}, From: s.query.From, To: s.query.To, OldestFirst: true}
	for {
		page, err := s.service.Ledger.Entries(ctx, s.account.ID, query)
		if err != nil {
			return err
		}
		counterparties := make([]ledgerapi.AccountID, len(page.Items))
		for i, line := range page.Items {
			counterparties[i] = line.CounterpartyAccountID
		}
		names, err := s.service.Wallets.Users.MaskedNames(ctx, counterparties)
		if err != nil {
			return err
		}
		for _, line := range page.Items {
			if err := visit(orchestratorapi.AccountLine{StatementLine: line, Counterparty: names[line.CounterpartyAccountID]}); err != nil {
				return err
			}
		}
		if query.Cursor = page.NextCursor; query.Cursor == "" {
			return nil
		}
	}
}
