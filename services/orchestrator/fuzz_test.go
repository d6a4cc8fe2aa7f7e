package orchestrator_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	"github.com/ledgerway/ledgerway/services/orchestrator"
	api "github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratortest"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2ptest"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/pgtest"
	"github.com/ledgerway/ledgerway/simulator/simtest"
)

// FuzzCursor reaches the cursors of all three services, and the queries that they end up in.
func FuzzCursor(f *testing.F) {
	db, sim := pgtest.NewSandbox(f), simtest.Start(f)
	ledger := ledgertest.Start(f, db)
	worker := p2ptest.Start(f, db, ledger.URL, sim)
	operator := orchestratortest.Start(f, db, ledger.URL, func(c *orchestrator.Config) {
		c.P2PWorkerURL, c.SimulatorURL, c.SimulatorAPIKey = worker.URL, sim.URL, sim.APIKey
	})
	investor := operator.Users(f, api.SandboxUsersRequest{Count: 1, Currency: money.EUR, Balance: 100})[0]
	user, account := investor.ID.String(), investor.AccountID.String()
	lists := []string{
		"approvals?", "audit-records?", "bulk-payments?", "integrity-checks?", "offers?", "organizations?", "properties?", "reconciliations?",
		"scheduled-payments?", "wallet-transactions?", "users/" + user + "/events?", "users/" + user + "/history?currency=EUR&",
		"sandbox/accounts/" + account + "/entries?", "sandbox/accounts/" + account + "/holds?",
		"coupons?userId=" + user + "&", "gift-cards?userId=" + user + "&", "holdings?userId=" + user + "&", "purchases?userId=" + user + "&",
	}
	for _, cursor := range []string{"", "1", "-9223372036854775808", "9223372036854775807", user, "urn:uuid:" + user, "' OR 1=1 --", "\x00\xff"} {
		f.Add(cursor)
	}
	f.Fuzz(func(t *testing.T, cursor string) {
		for _, list := range lists {
			reply, err := operator.Send(t.Context(), http.MethodGet, "/v1/"+list+"cursor="+url.QueryEscape(cursor[:min(len(cursor), 300)]), "", nil)
			require.NoError(t, err)
			if reply.Status != http.StatusOK {
				require.Equal(t, http.StatusUnprocessableEntity, reply.Status, "%s: %s", list, reply.Body)
				require.Contains(t, string(reply.Body), "cursor", list)
			}
		}
	})
}
