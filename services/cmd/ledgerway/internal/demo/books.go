package demo

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/ledgerway/ledgerway/services/ledger"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

func (d *demo) table(header string) *tabwriter.Writer {
	table := tabwriter.NewWriter(d.out, 0, 0, 3, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, header)
	return table
}

func (d *demo) printEntries(ctx context.Context) error {
	d.show(ledgerapi.SystemAccount(ledgerapi.AccountFeeCollection, money.XAF), "XAF fees")
	d.show(ledgerapi.SystemAccount(ledgerapi.AccountTreasury, money.XAF), "XAF treasury")
	d.show(ledgerapi.SystemAccount(ledgerapi.AccountTreasury, money.EUR), "EUR treasury")
	var lines []ledgerapi.StatementLine
	for _, account := range d.accounts {
		page, err := d.operator.SandboxEntries(ctx, account, httpapi.PageQuery{Limit: httpapi.MaxPageSize})
		if err != nil {
			return err
		}
		lines = append(lines, page.Items...)
	}
	slices.SortFunc(lines, func(a, b ledgerapi.StatementLine) int { return a.ID.Compare(b.ID) })

	table := d.table("reference\ttype\taccount\tside\tamount\tbalance after\t")
	for i, line := range lines {
		if i > 0 && lines[i-1].TransactionID == line.TransactionID {
			line.Reference, line.Type = "", ledgerapi.TransactionType(strings.TrimPrefix(string(line.Purpose), string(ledgerapi.PurposePrincipal)))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t\n", line.Reference, line.Type, d.names[line.AccountID], line.Direction,
			line.Currency.Format(money.Balance(line.Amount)), line.Currency.Format(line.BalanceAfter))
	}
	return table.Flush()
}

func (d *demo) printBalances(ctx context.Context) error {
	table := d.table("account\tbalance\t")
	sums := map[money.Currency]money.Balance{}
	for _, id := range d.accounts {
		account, err := d.operator.SandboxAccount(ctx, id)
		if err != nil {
			return err
		}
		sums[account.Currency] += account.Balance
		fmt.Fprintf(table, "%s\t%s\t\n", d.names[id], account.Currency.Format(account.Balance))
	}
	for _, currency := range slices.Sorted(maps.Keys(sums)) {
		fmt.Fprintf(table, "all %s\t%s\t\n", currency, currency.Format(sums[currency]))
	}
	return table.Flush()
}

func (d *demo) check(ctx context.Context) error {
	report, err := ledger.Check(ctx, d.stack.DatabaseURL, "")
	if err != nil {
		return err
	}
	for line := range strings.Lines(report.String()) {
		fmt.Fprint(d.out, "   ", line)
	}
	return report.Err()
}
