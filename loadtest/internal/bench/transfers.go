package bench

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/ledgerway/ledgerway/loadtest/internal/target"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

const (
	transfersPerBatch = 1000
	// openingBalance outlasts any run.
	openingBalance = 100_000_000
)

// transfers prepares the workloads that call the ledger directly.
func transfers(ctx context.Context, sandbox *target.Sandbox, config Config) (func(int) step, error) {
	if len(sandbox.LedgerURLs) == 0 || sandbox.ServiceToken() == "" {
		return nil, fmt.Errorf("the %s workload calls the ledger directly: give --ledger-url and --service-token", config.Workload)
	}
	users, err := sandbox.Users(ctx, config.Accounts, money.XAF, openingBalance)
	if err != nil {
		return nil, err
	}
	accounts := make([]string, len(users))
	for i, user := range users {
		accounts[i] = user.AccountID.String()
	}
	fee := 0
	if config.Workload == Hot {
		fee = 1
	}
	appendTransfer := func(body []byte) []byte {
		payer, payee := twoOf(len(accounts))
		return fmt.Appendf(body, `{"payerAccountId":"%s","payeeAccountId":"%s","currency":"XAF","amount":%d,"fee":%d}`,
			accounts[payer], accounts[payee], 1+rand.IntN(1000), fee)
	}

	return func(n int) step {
		conn := connect(sandbox.LedgerURLs, n)
		var body []byte
		return func() (int, error) {
			if config.Workload != Batch {
				body = appendTransfer(body[:0])
				_, err := conn.post(ledgerapi.Prefix+"/transfers", sandbox.ServiceToken(), body)
				return 1, err
			}
			// In an atomic batch, success means that every transfer was paid.
			body = appendTransfer(append(body[:0], `{"mode":"atomic","transfers":[`...))
			for range transfersPerBatch - 1 {
				body = appendTransfer(append(body, ','))
			}
			body = append(body, "]}"...)
			_, err := conn.post(ledgerapi.Prefix+"/transfer-batches", sandbox.ServiceToken(), body)
			return transfersPerBatch, err
		}
	}, nil
}
