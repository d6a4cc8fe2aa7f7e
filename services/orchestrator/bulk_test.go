package orchestrator_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	api "github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratortest"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

func (w *world) upload(payer ledgerapi.AccountID, file string) (api.Bulk, error) {
	return w.UploadBulk(w.t.Context(), "", api.BulkUpload{PayerAccountID: payer, Country: "CM"}, []byte(file))
}

func (w *world) uploaded(payer ledgerapi.AccountID, file string) api.Bulk {
	w.t.Helper()
	return must(w.upload(payer, file))(w.t)
}

func (w *world) paid(bulk api.Bulk) api.Bulk {
	w.t.Helper()
	w.executed(api.PayBulk{BulkID: bulk.ID})
	w.settle()
	return must(w.Bulk(w.t.Context(), bulk.ID))(w.t)
}

func (w *world) sheet(as *api.Client, path string, separator rune) [][]string {
	w.t.Helper()
	response := must(as.Send(w.t.Context(), http.MethodGet, path, "", nil))(w.t)
	require.NoError(w.t, response.Err())
	reader := csv.NewReader(bytes.NewReader(response.Body))
	reader.Comma = separator
	return must(reader.ReadAll())(w.t)
}

func TestAFileIsPreviewedApprovedAndPaid(t *testing.T) {
	w, ctx := newWorld(t, brisk), t.Context()
	n, a, b, full := w.network(0), w.client(0), w.client(0), w.basicClient(195_000)
	before := w.seq()
	bulk := w.uploaded(n.AccountID, "Paie de mars;;;\r\nT\xe9l\xe9phone;Nom;Montant;Motif\r\n"+
		a.Phone+";N'Goma H\xe9l\xe8ne;150\xa0000;\"Salaire; mars\"\r\n"+b.Phone+";Mabiala;25 000,00 FCFA;=1+1\r\n"+full.Phone+";Samba;10000;\r\n;TOTAL;185 000;\r\n;;;\r\n")
	assert.Equal(t, []any{3, money.Amount(185_000), money.Amount(1850)}, []any{bulk.Count, bulk.Total, bulk.Fees})
	require.Len(t, bulk.Warnings, 4, "no row has its holder's name, and the last passes a cap")
	assert.Equal(t, "line 5", bulk.Warnings[3].Field)
	assert.Contains(t, bulk.Warnings[3].Message, "above its cap")
	assert.Equal(t, before, w.seq())

	bulk = w.paid(bulk)
	assert.Equal(t, []any{api.BulkCompleted, 2, 1, money.Amount(175_000)}, []any{bulk.Status, bulk.Paid, bulk.Failed, bulk.PaidTotal})
	assert.Equal(t, []money.Balance{823_250, 150_000, 25_000, 195_000, 1750},
		[]money.Balance{w.balance(n.AccountID), w.balance(a.AccountID), w.balance(b.AccountID), w.balance(full.AccountID), w.balance(xafFees)})

	result := w.sheet(w.Client, "/v1/bulk-payments/"+bulk.ID.String()+"/result?format=csv-fr", ';')
	require.Len(t, result, 4)
	assert.Equal(t, []string{"3", "'" + a.Phone, "N'Goma Hélène", "150000", "1500", "XAF", "Salaire; mars", "paid"}, result[1][:8])
	assert.EqualValues(t, 150_000, must(w.ledger.TransactionByReference(ctx, result[1][8]))(t).Amount)
	assert.Equal(t, "'=1+1", result[2][6])
	assert.Equal(t, []string{"failed", "", "limit_exceeded"}, result[3][7:10])
	assert.Equal(t, "'=1+1", w.sheet(b.Client, "/v1/accounts/"+b.AccountID.String()+"/statement?format=csv", ',')[1][5])
	assert.Len(t, must(api.Get[httpapi.Page[api.Bulk]](ctx, w.Client, "/v1/bulk-payments", nil))(t).Items, 1)
}

func TestAFileWithAFaultStoresNothing(t *testing.T) {
	w := newWorld(t, orchestratortest.WithRules(t, []byte(`
currencies: {XAF: {payments: {P2P: {min: 100}}}}
restrictions: [{crossBorder: true, reason: Not abroad.}]`)))
	n, local, abroad := w.network(0), w.client(0), enrolment()
	abroad.Phone, abroad.Country = "+242061234567", "CG"
	w.enrolled(abroad)
	before := w.footprint()

	refused := refusal(w.upload(n.AccountID, strings.Join([]string{
		"phone;amount", local.Phone + ";500", "699999999;500", local.Phone + ";1.500", n.agent.Phone + ";500", local.Phone + ";99", abroad.Phone + ";500",
	}, "\n")))
	assert.Equal(t, api.CodeInvalidFile, refused.Code)
	require.Len(t, refused.Errors, 5)
	for i, cause := range []string{"no client has this number", "ambiguous", "no client has this number", "must be from 100 XAF", "Not abroad."} {
		assert.Equal(t, fmt.Sprint("line ", i+3), refused.Errors[i].Field)
		assert.Contains(t, refused.Errors[i].Message, cause)
	}
	assert.Contains(t, refusal(w.upload(xafTreasury, "phone;amount\n"+local.Phone+";500")).Detail, "payerAccountId")
	assert.Equal(t, before, w.footprint())

	// A file that declares too many bytes is refused before any of it is sent.
	unsent, end := io.Pipe()
	defer end.Close()
	request := must(http.NewRequestWithContext(t.Context(), http.MethodPost, w.URL+"/v1/bulk-payments?country=CM&payerAccountId="+n.AccountID.String(), unsent))(t)
	request.ContentLength = 32<<20 + 1
	request.Header.Set("Authorization", "Bearer "+orchestratortest.Token(t, "fabrice", api.RoleFinance))
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, http.StatusRequestEntityTooLarge, response.StatusCode)
}

func TestAFileThatWasPaidIsFlagged(t *testing.T) {
	w, ctx := newWorld(t, brisk), t.Context()
	n, a, b := w.network(0), w.client(0), w.client(0)
	file := "phone,amount\n" + a.Phone + ",1000\n" + b.Phone + ",2000\n"
	resaved := `[{"phone":"` + b.Phone + `","amount":2000,"description":"Again"},{"phone":"` + a.Phone + `","amount":1000}]`
	first, twin := w.uploaded(n.AccountID, file), w.uploaded(n.AccountID, resaved)
	assert.Zero(t, twin.DuplicateOf)
	sameFile, samePayments := w.proposed(api.PayBulk{BulkID: first.ID}), w.proposed(api.PayBulk{BulkID: twin.ID})

	w.paid(first)
	assert.Equal(t, api.CodeAlreadyPaid, w.approved(sameFile).Refusal.Code)
	assert.Equal(t, api.CodeAlreadyPaid, w.approved(samePayments).Refusal.Code)
	assert.Equal(t, api.CodeAlreadyPaid, codeOf(w.Propose(ctx, "", api.PayBulk{BulkID: first.ID, PayAgain: true}, "April")))
	april := w.uploaded(n.AccountID, resaved)
	assert.Equal(t, first.ID, april.DuplicateOf)
	assert.Equal(t, api.CodeAlreadyPaid, codeOf(w.Propose(ctx, "", api.PayBulk{BulkID: april.ID}, "April")))
	assert.EqualValues(t, 1000, w.balance(a.AccountID))

	w.executed(api.PayBulk{BulkID: april.ID, PayAgain: true})
	w.settle()
	assert.EqualValues(t, 2000, w.balance(a.AccountID))
}

func TestAFileDoesNotStartUnfundedOrAgainstNewRules(t *testing.T) {
	w := newWorld(t, brisk)
	n, file := w.network(0), "phone,amount\n"+w.client(0).Phone
	short := w.uploaded(n.AccountID, file+",1000000") // and a fee
	assert.Equal(t, "file", short.Warnings[0].Field)
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, codeOf(w.Propose(t.Context(), "", api.PayBulk{BulkID: short.ID}, "March")))

	proposal := w.proposed(api.PayBulk{BulkID: w.uploaded(n.AccountID, file+",1000").ID})
	w.restart(orchestratortest.WithRules(t, []byte(`restrictions: [{currency: XAF, reason: Suspended.}]`)))
	assert.Equal(t, api.CodeRestricted, w.approved(proposal).Refusal.Code)
	assert.EqualValues(t, 1_000_000, w.balance(n.AccountID))
}

func TestAFileResumesAfterACrashPayingEachRowOnce(t *testing.T) {
	const rows = 1000
	w := newWorld(t, brisk)
	n, payees := w.network(0), w.Users(t, api.SandboxUsersRequest{Count: 10, Currency: money.XAF})
	file := "phone;amount\n"
	for i := range rows {
		file += payees[i%len(payees)].Phone + ";100\n"
	}
	bulk := w.uploaded(n.AccountID, file)

	// The ledger pays the second chunk, and the orchestrator stops without ever hearing so.
	deaf, writes := w.lossy(func(write int64) bool { return write > 1 })
	w.restart(deaf)
	w.executed(api.PayBulk{BulkID: bulk.ID})
	w.eventually(func(c *assert.CollectT) { assert.Greater(c, writes.Load(), int64(1)) })
	progress := must(w.Bulk(t.Context(), bulk.ID))(t)
	assert.Equal(t, []any{api.BulkRunning, 400}, []any{progress.Status, progress.Paid})
	w.Stop()
	assert.EqualValues(t, 800*50, w.balance(xafFees))

	w.db.Exec(t, `DELETE FROM ledger_wallet.idempotency_keys`)
	w.Orchestrator = w.replica()
	w.replica()
	// Leases end as soon as they are taken, so the replicas work on the same chunks.
	w.eventually(func(c *assert.CollectT) {
		w.db.Exec(t, `UPDATE orchestrator.bulk_payments SET next_run_at = now()`)
		assert.Equal(c, rows, w.db.Int(t, `SELECT paid FROM orchestrator.bulk_payments WHERE status = 'completed' UNION ALL SELECT 0 ORDER BY 1 DESC LIMIT 1`))
	})
	references := map[string]bool{}
	for _, row := range must(w.BulkRows(t.Context(), bulk.ID))(t) {
		references[row.Reference] = true
	}
	assert.Len(t, references, rows)
	assert.EqualValues(t, 1_000_000-rows*150, w.balance(n.AccountID))
	ledgertest.RequireSound(t, w.db)
}

func TestAClientsFileCountsAgainstTheirSendingLimit(t *testing.T) {
	w := newWorld(t, brisk)
	payer := w.basicClient(190_000)
	bulk := w.paid(w.uploaded(payer.AccountID, "phone,amount\n"+w.client(0).Phone+",60000\n"+w.client(0).Phone+",60000\n"))
	rows := must(w.BulkRows(t.Context(), bulk.ID))(t)
	assert.Equal(t, []problem.Code{"", ledgerapi.CodeLimitExceeded}, []problem.Code{rows[0].FailureCode, rows[1].FailureCode})
}

func TestThePreviewShowsAWrongNameAndRefusesASplitAmount(t *testing.T) {
	w := newWorld(t)
	person := enrolment()
	person.FirstName, person.LastName = "Hélène", "N'Goma"
	payer, phone := w.network(0).AccountID, w.enrolled(person).Phone
	warnings := func(name string) string {
		return fmt.Sprint(w.uploaded(payer, "phone;name;amount\n"+phone+";"+name+";1000").Warnings)
	}
	assert.NotContains(t, warnings("NGOMA HELENE"), "belongs to")
	assert.Contains(t, warnings("Samba Paul"), "belongs to Hélène N'Goma, not to Samba Paul")

	file := []byte("Phone,Name,Amount,Bank\n" + phone + ",Hélène,150,000")
	assert.Contains(t, refusal(w.UploadBulk(t.Context(), "", api.BulkUpload{PayerAccountID: payer, Country: "CM"}, file)).Detail, "may belong to the amount")
}
