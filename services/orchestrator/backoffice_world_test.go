package orchestrator_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator"
	api "github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratortest"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

var (
	xafTreasury = ledgerapi.SystemAccount(ledgerapi.AccountTreasury, money.XAF)
	xafFees     = ledgerapi.SystemAccount(ledgerapi.AccountFeeCollection, money.XAF)
	xafSuspense = ledgerapi.SystemAccount(ledgerapi.AccountSuspense, money.XAF)
	xafBlack    = ledgerapi.SystemAccount(ledgerapi.AccountBlack, money.XAF)
)

func brisk(config *orchestrator.Config) {
	config.JobInterval, config.WebhookRetryDelay = 20*time.Millisecond, 20*time.Millisecond
}

func loopbackAllowed(config *orchestrator.Config) {
	config.WebhookNetworks = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
}

func (w *world) eventually(check func(c *assert.CollectT)) {
	w.t.Helper()
	require.EventuallyWithT(w.t, check, time.Minute, 20*time.Millisecond)
}

// colleague is an operator other than the world's own.
func (w *world) colleague() *api.Client {
	return w.As(orchestratortest.Token(w.t, "carine", api.RoleCompliance))
}

func (w *world) proposed(action api.Action) api.Approval {
	w.t.Helper()
	return must(w.Propose(w.t.Context(), "", action, "Ticket 42"))(w.t)
}

// approved has a colleague approve an action that needs it, and waits for its end.
func (w *world) approved(approval api.Approval) api.Approval {
	w.t.Helper()
	if !approval.Urgent {
		must(w.colleague().Approve(w.t.Context(), "", approval.ID, "Checked"))(w.t)
	}
	return w.outcome(approval.ID)
}

func (w *world) outcome(id api.ApprovalID) (approval api.Approval) {
	w.t.Helper()
	w.eventually(func(c *assert.CollectT) {
		read, err := w.Approval(w.t.Context(), id)
		require.NoError(c, err)
		require.NotEqual(c, api.ApprovalApproved, read.Status)
		approval = read
	})
	return approval
}

func (w *world) executed(action api.Action) api.Approval {
	w.t.Helper()
	approval := w.approved(w.proposed(action))
	require.Equal(w.t, api.ApprovalExecuted, approval.Status, "%v", approval.Refusal)
	return approval
}

// settle waits until no action, file, wallet transaction or deletion is running.
func (w *world) settle() {
	w.t.Helper()
	w.eventually(func(c *assert.CollectT) {
		assert.Zero(c, w.db.Int(w.t, `SELECT (SELECT count(*) FROM orchestrator.approvals WHERE status = 'approved')
			+ (SELECT count(*) FROM orchestrator.bulk_payments WHERE status = 'running')
			+ (SELECT count(*) FROM p2p.wallet_transactions WHERE status = 'waiting' AND NOT (SELECT paused FROM p2p.pipeline))
			+ (SELECT count(*) FROM p2p.wallets WHERE status IN ('deleting', 'closing'))`))
	})
}

// lossy puts a proxy before the ledger, which loses the reply to each write that drop picks by its number, from 1.
func (w *world) lossy(drop func(write int64) bool) (through setting, writes *atomic.Int64) {
	writes = new(atomic.Int64)
	forward := httputil.NewSingleHostReverseProxy(must(url.Parse(w.ledger.URL))(w.t))
	proxy := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodGet {
			forward.ServeHTTP(out, request)
			return
		}
		reply := httptest.NewRecorder()
		forward.ServeHTTP(reply, request)
		if drop(writes.Add(1)) {
			out.WriteHeader(http.StatusBadGateway)
			return
		}
		out.WriteHeader(reply.Code)
		_, _ = io.Copy(out, reply.Body)
	}))
	w.t.Cleanup(proxy.Close)
	return func(config *orchestrator.Config) { config.LedgerURL = proxy.URL }, writes
}

// restart replaces the world's orchestrator.
func (w *world) restart(settings ...setting) {
	w.t.Helper()
	w.Stop()
	w.Orchestrator = w.replica(settings...)
}

// The rest prepares the back office's requests for the idempotency suite.

func actionWrite(w *world, action api.Action) write {
	return write{
		as: w.Client, path: "/v1/actions/" + string(action.ActionKind()),
		body: api.Proposal[api.Action]{Parameters: action, Reason: "One"}, otherBody: api.Proposal[api.Action]{Parameters: action, Reason: "Another"},
	}
}

func decisionWrite(w *world, verb string) write {
	approval := w.proposed(api.Issue{AccountID: w.client(0).AccountID, Amount: 1000})
	return write{as: w.colleague(), path: "/v1/approvals/" + approval.ID.String() + "/" + verb, body: api.Decision{Reason: "One"}, otherBody: api.Decision{Reason: "Another"}}
}

func endpointWrite(w *world, verb string) write {
	// The name passes registration, and its loopback address is then refused, so nothing is sent.
	receiver := newReceiver(w.t, nil)
	request := api.EndpointRequest{URL: strings.Replace(receiver.URL, "http://127.0.0.1", "https://localhost", 1), EventTypes: []string{"pipeline.paused"}}
	if verb == "" {
		return write{as: w.Client, path: "/v1/webhook-endpoints", body: request, otherBody: api.EndpointRequest{URL: request.URL + "/other"}}
	}
	made := write{as: w.Client, path: w.subscribed(request) + "/" + verb}
	if verb == "replay" {
		made.body, made.otherBody = api.ReplayRequest{}, api.ReplayRequest{EventIDs: []string{"evt_ledger_1"}}
	}
	return made
}

func uploadWrite(w *world) write {
	file := "phone,amount\n" + w.client(0).Phone + ",1000"
	return write{as: w.Client, path: "/v1/bulk-payments?country=CM&payerAccountId=" + w.network(0).AccountID.String(), body: []byte(file), otherBody: []byte(file + "0")}
}

func (w *world) strandedTopUp() api.TopUpID {
	w.t.Helper()
	provider := w.replica(withProvider)
	defer provider.Stop()
	return decode[api.TopUpAcknowledgement](w.t, notify(w.t, provider.URL, providerSecret, topUpFor("+237699999999", 700)).Body).ID
}
