package orchestrator_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	api "github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratortest"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/pgtest"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

// BenchmarkBulkPayment pays 100,000 rows to 10,000 people, while one client makes ordinary payments.
// Its memory is that of the whole process, the ledger included.
func BenchmarkBulkPayment(b *testing.B) {
	const rows = 100_000
	ctx, db := b.Context(), pgtest.NewSandbox(b)
	o := orchestratortest.Start(b, db, ledgertest.Start(b, db).URL, orchestratortest.WithRules(b, rules.Example))
	people := o.Users(b, api.SandboxUsersRequest{Count: 10_000, Currency: money.XAF, Balance: 1_000_000_000})
	colleague := o.As(orchestratortest.Token(b, "carine", api.RoleCompliance))
	var file strings.Builder
	file.WriteString("Téléphone;Nom;Montant;Motif\r\n")
	for i := range rows {
		fmt.Fprintf(&file, "%s;N'Goma Hélène;%d;Salaire de mars\r\n", people[i%len(people)].Phone, 1000+i)
	}

	var checking, paying time.Duration
	var ordinary []time.Duration
	for b.Loop() {
		payer := must(o.SandboxOrganization(ctx, "", api.SandboxOrganizationRequest{Currency: money.XAF, Balance: 1e11}))(b)
		began := time.Now()
		bulk := must(o.UploadBulk(ctx, "", api.BulkUpload{PayerAccountID: payer.AccountID, Country: "CM"}, []byte(file.String())))(b)
		checking += time.Since(began)
		proposal := must(o.Propose(ctx, "", api.PayBulk{BulkID: bulk.ID}, "Benchmark"))(b)
		began = time.Now()
		must(colleague.Approve(ctx, "", proposal.ID, "Benchmark"))(b)
		for bulk.Status != api.BulkCompleted {
			sent := time.Now()
			must(people[0].Pay(ctx, payment(rules.P2P, people[1], 1000), rightPIN))(b)
			ordinary = append(ordinary, time.Since(sent))
			time.Sleep(50 * time.Millisecond)
			bulk = must(o.Bulk(ctx, bulk.ID))(b)
		}
		paying += time.Since(began)
		require.Equal(b, rows, bulk.Paid)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	slices.Sort(ordinary)
	b.ReportMetric(float64(b.N*rows)/paying.Seconds(), "rows/s")
	b.ReportMetric(checking.Seconds()/float64(b.N), "upload-s")
	b.ReportMetric(float64(ordinary[len(ordinary)*99/100].Milliseconds()), "payment-p99-ms")
	b.ReportMetric(float64(memory.Sys>>20), "peak-MiB")
}
