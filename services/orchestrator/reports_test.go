package orchestrator_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator"
	api "github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

func statementPath(account ledgerapi.AccountID) string {
	return "/v1/accounts/" + account.String() + "/statement"
}

func TestAStatementCoversItsPeriod(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	payer, payee := w.client(5000), w.client(0)
	request := payment(rules.P2P, payee, 1000)
	request.Description = "@SUM(A1);=2+2"
	paid := must(w.ledger.Transaction(ctx, must(payer.Pay(ctx, request, rightPIN))(t).TransactionID))(t)
	period := func(query url.Values) []any {
		statement := must(api.Get[api.Statement](ctx, payer.Client, statementPath(payer.AccountID), query))(t)
		return []any{statement.OpeningBalance, len(statement.Lines), statement.ClosingBalance}
	}
	at, after := paid.CompletedAt.Format(time.RFC3339Nano), paid.CompletedAt.Add(time.Microsecond).Format(time.RFC3339Nano)
	assert.Equal(t, []any{money.Balance(0), 3, money.Balance(3950)}, period(nil))
	assert.Equal(t, []any{money.Balance(5000), 2, money.Balance(3950)}, period(url.Values{"from": {at}}))
	assert.Equal(t, []any{money.Balance(0), 1, money.Balance(5000)}, period(url.Values{"to": {at}}))
	assert.Equal(t, []any{money.Balance(3950), 0, money.Balance(3950)}, period(url.Values{"from": {after}}))

	line := w.sheet(payer.Client, statementPath(payer.AccountID)+"?format=csv", ',')[2]
	assert.Equal(t, []string{paid.Reference, "P2P", "principal"}, line[1:4])
	assert.Equal(t, []string{"'@SUM(A1);'=2+2", "-1000", "4000", "XAF"}, line[5:])
}

func TestAStatementIsOnlyForThoseConcerned(t *testing.T) {
	w := newWorld(t)
	n, rival, client := w.network(0), w.network(0), w.client(0)
	read := func(as user, account ledgerapi.AccountID) problem.Code {
		return codeOf(api.Get[api.Statement](t.Context(), as.Client, statementPath(account), nil))
	}
	assert.Empty(t, read(n.master, n.AccountID))
	assert.Empty(t, read(n.master, n.agent.CommissionAccountID))
	for _, account := range []ledgerapi.AccountID{n.AccountID, n.master.AccountID, client.AccountID, xafTreasury} {
		assert.Equal(t, problem.NotFound, read(rival.master, account))
		assert.Equal(t, problem.NotFound, read(n.agent, account))
	}
}

func TestALongStatementIsWholeOrVisiblyCut(t *testing.T) {
	const entries = 2100
	w, ctx := newWorld(t), t.Context()
	batch := ledgerapi.BatchRequest{Mode: ledgerapi.BatchAtomic, Transfers: make([]ledgerapi.TransferRequest, entries)}
	for i := range batch.Transfers {
		batch.Transfers[i].Payment = ledgerapi.Payment{PayerAccountID: xafTreasury, PayeeAccountID: xafFees, Currency: money.XAF, Amount: 1}
	}
	must(w.ledger.TransferBatch(ctx, httpapi.Origin{Key: newKey()}, batch))(t)
	path := statementPath(xafFees) + "?format=csv"
	lines := w.sheet(w.Client, path, ',')
	require.Len(t, lines, entries+1)
	assert.Equal(t, "2100", lines[entries][7])

	forward := httputil.NewSingleHostReverseProxy(must(url.Parse(w.ledger.URL))(t))
	firstPageOnly := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
		if !request.URL.Query().Has("cursor") {
			forward.ServeHTTP(out, request)
		}
	}))
	defer firstPageOnly.Close()
	_, err := w.replica(func(config *orchestrator.Config) { config.LedgerURL = firstPageOnly.URL }).Send(ctx, http.MethodGet, path, "", nil)
	assert.Error(t, err)
}

func TestOperatorsReadTheBooks(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	paid := must(w.client(5000).Pay(ctx, payment(rules.P2P, w.client(0), 1000), rightPIN))(t)
	for _, name := range []string{paid.Reference, paid.TransactionID.String()} {
		detail := must(api.Get[api.TransactionDetail](ctx, w.Client, "/v1/transactions/"+name, nil))(t)
		assert.Len(t, detail.Entries, 4)
		require.Len(t, detail.IntentEvents, 3)
		assert.Equal(t, "127.0.0.1", detail.IntentEvents[2].IP.String())
	}
	assert.Equal(t, problem.NotFound, codeOf(api.Get[api.TransactionDetail](ctx, w.Client, "/v1/transactions/nothing", nil)))

	trial := func() api.TrialBalance {
		return must(api.Get[api.TrialBalance](ctx, w.Client, "/v1/trial-balance", nil))(t)
	}
	assert.True(t, trial().Balanced)
	assert.Contains(t, trial().Lines, ledgerapi.TrialBalanceLine{Currency: money.XAF, AccountType: ledgerapi.AccountMain, Accounts: 2, Balance: 4950})
	w.db.Exec(t, `UPDATE ledger_wallet.accounts SET balance = balance + 1, available_balance = available_balance + 1 WHERE id = $1`, xafFees)
	assert.False(t, trial().Balanced)

	w.db.Exec(t, `INSERT INTO ledger_wallet.balance_integrity_checks (status, head) VALUES ('failed', 'planted')`)
	var heads []string
	for _, check := range must(api.Get[httpapi.Page[ledgerapi.IntegrityCheck]](ctx, w.Client, "/v1/integrity-checks", nil))(t).Items {
		heads = append(heads, check.Head)
	}
	assert.Contains(t, heads, "planted")
}
