package orchestrator_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	api "github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

type webhook struct {
	header http.Header
	body   []byte
}

// receiver is an integrator's endpoint.
type receiver struct {
	*httptest.Server
	calls atomic.Int64
	mutex sync.Mutex
	kept  []webhook
}

// newReceiver accepts every webhook, except those that refuse, if it is given, answers itself.
func newReceiver(t *testing.T, refuse func(http.ResponseWriter, *http.Request) bool) *receiver {
	r := &receiver{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		if r.calls.Add(1); refuse == nil || !refuse(out, request) {
			r.mutex.Lock()
			defer r.mutex.Unlock()
			r.kept = append(r.kept, webhook{request.Header, body})
		}
	}))
	t.Cleanup(r.Close)
	return r
}

func downWhile(down *atomic.Bool) func(http.ResponseWriter, *http.Request) bool {
	down.Store(true)
	return func(out http.ResponseWriter, _ *http.Request) bool {
		refused := down.Load()
		if refused {
			out.WriteHeader(http.StatusServiceUnavailable)
		}
		return refused
	}
}

// accepted returns the latest copy of each event, by its id.
func (r *receiver) accepted() map[string]webhook {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	byID := map[string]webhook{}
	for _, hook := range r.kept {
		byID[hook.header.Get("Webhook-Id")] = hook
	}
	return byID
}

// subscribed registers an endpoint, and returns its path.
func (w *world) subscribed(request api.EndpointRequest) string {
	w.t.Helper()
	return "/v1/webhook-endpoints/" + must(api.Post[api.Endpoint](w.t.Context(), w.Client, "/v1/webhook-endpoints", newKey(), request))(w.t).ID.String()
}

func (w *world) secretOf(endpoint string) string {
	return must(api.Get[api.EndpointSecret](w.t.Context(), w.Client, endpoint+"/secret", nil))(w.t).Secret
}

func (w *world) deliveries(endpoint string, status api.DeliveryStatus) []api.Delivery {
	return must(api.Get[httpapi.Page[api.Delivery]](w.t.Context(), w.Client, endpoint+"/deliveries?status="+string(status), nil))(w.t).Items
}

// firstAttempt waits until an endpoint's latest delivery has been tried.
func (w *world) firstAttempt(endpoint string) (delivery api.Delivery) {
	w.t.Helper()
	w.eventually(func(c *assert.CollectT) {
		all := w.deliveries(endpoint, "")
		require.NotEmpty(c, all)
		require.NotEmpty(c, all[0].Attempts)
		delivery = all[0]
	})
	return delivery
}

// postDirectly commits a transaction that the orchestrator knows nothing of, and returns its event's id.
func (w *world) postDirectly() string {
	w.t.Helper()
	receipt := must(w.ledger.Transfer(w.t.Context(), httpapi.Origin{Key: newKey()}, ledgerapi.TransferRequest{
		Payment: ledgerapi.Payment{PayerAccountID: xafTreasury, PayeeAccountID: xafFees, Currency: money.XAF, Amount: 1},
	}))(w.t)
	return fmt.Sprint("evt_ledger_", receipt.Seq)
}

func verifies(t *testing.T, secret string, hook webhook) bool {
	return must(standardwebhooks.NewWebhook(secret))(t).Verify(hook.body, hook.header) == nil
}

func TestWebhooksAreSignedAndFiltered(t *testing.T) {
	w := newWorld(t, brisk, loopbackAllowed)
	w.replica()
	agent, customer := w.agent(0), w.client(5000)
	everything, outcomes := newReceiver(t, nil), newReceiver(t, nil)
	all, some := w.subscribed(api.EndpointRequest{URL: everything.URL}), w.subscribed(api.EndpointRequest{URL: outcomes.URL, EventTypes: []string{"intent.succeeded", "hold.*"}})
	before := w.seq()
	paid := must(agent.Pay(t.Context(), w.consented(customer, 1000), rightPIN))(t)
	events := int(w.seq() - before)
	w.eventually(func(c *assert.CollectT) {
		assert.Len(c, w.deliveries(all, api.DeliveryDelivered), events)
		assert.Len(c, w.deliveries(some, api.DeliveryDelivered), 1)
	})
	assert.EqualValues(t, events, everything.calls.Load())

	secret := w.secretOf(some)
	require.Len(t, outcomes.accepted(), 1)
	for _, hook := range outcomes.accepted() {
		assert.True(t, verifies(t, secret, hook))
		assert.False(t, verifies(t, w.secretOf(all), hook))
		event := decode[api.WebhookEvent[ledgerapi.Event]](t, hook.body)
		assert.Equal(t, []string{"intent.succeeded", paid.Reference, ""}, []string{event.Type, event.Data.Intent.Reference, event.Data.Intent.QRToken})
	}
	assert.Zero(t, w.db.Int(t, `
		SELECT count(*) FROM (SELECT e::text FROM orchestrator.webhook_endpoints e UNION ALL SELECT encode(response_body, 'escape') FROM orchestrator.idempotency_keys) t (stored)
		WHERE strpos(stored, $1) > 0`, strings.TrimPrefix(secret, "whsec_")))
	assert.Contains(t, string(post(t, w.Client, "/v1/webhook-endpoints", "", api.EndpointRequest{URL: outcomes.URL, EventTypes: []string{"intent.done"}}).Body), "eventTypes[0]")
}

func TestAWebhookOutlivesTheProcessAndTheReceiversOutage(t *testing.T) {
	w := newWorld(t, brisk, loopbackAllowed)
	var down atomic.Bool
	payer, payee, receiver := w.client(5000), w.client(0), newReceiver(t, downWhile(&down))
	endpoint := w.subscribed(api.EndpointRequest{URL: receiver.URL, EventTypes: []string{"transaction.posted"}})
	must(payer.Pay(t.Context(), payment(rules.P2P, payee, 1000), rightPIN))(t)
	tried := w.firstAttempt(endpoint)
	assert.Equal(t, http.StatusServiceUnavailable, tried.Attempts[0].Status)

	w.Stop()
	unseen := w.postDirectly()
	down.Store(false)
	w.Orchestrator = w.replica()
	w.eventually(func(c *assert.CollectT) { assert.Len(c, receiver.accepted(), 2) })
	assert.Equal(t, []byte(tried.Payload), receiver.accepted()[tried.EventID].body)
	assert.Contains(t, receiver.accepted(), unseen)
}

func TestADeadEndpointDelaysNoOther(t *testing.T) {
	w := newWorld(t, brisk, loopbackAllowed)
	released := make(chan struct{})
	dead, live := newReceiver(t, func(http.ResponseWriter, *http.Request) bool { <-released; return true }), newReceiver(t, nil)
	defer close(released)
	stuck := w.subscribed(api.EndpointRequest{URL: dead.URL})
	w.subscribed(api.EndpointRequest{URL: live.URL})
	w.postDirectly()
	w.eventually(func(c *assert.CollectT) { assert.Positive(c, dead.calls.Load()) })
	for range 200 {
		w.postDirectly()
	}
	w.eventually(func(c *assert.CollectT) { assert.Len(c, live.accepted(), 201) })
	assert.Empty(t, w.deliveries(stuck, api.DeliveryDelivered))
}

func TestFailedWebhooksAreReplayed(t *testing.T) {
	w := newWorld(t, brisk, loopbackAllowed)
	var down atomic.Bool
	receiver := newReceiver(t, downWhile(&down))
	endpoint := w.subscribed(api.EndpointRequest{URL: receiver.URL})
	event := w.postDirectly()
	w.eventually(func(c *assert.CollectT) {
		w.db.Exec(t, `UPDATE orchestrator.webhook_deliveries SET next_attempt_at = now() WHERE next_attempt_at > now()`)
		assert.Len(c, w.deliveries(endpoint, api.DeliveryFailed), 1)
	})
	assert.Len(t, w.deliveries(endpoint, api.DeliveryFailed)[0].Attempts, 15)

	down.Store(false)
	old := w.secretOf(endpoint)
	require.NoError(t, post(t, w.Client, endpoint+"/rotate", "", nil).Err())
	for _, request := range []api.ReplayRequest{{}, {EventIDs: []string{event}}} {
		calls := receiver.calls.Load()
		assert.EqualValues(t, 1, decode[api.Replay](t, post(t, w.Client, endpoint+"/replay", "", request).Body).Count)
		w.eventually(func(c *assert.CollectT) { assert.Len(c, w.deliveries(endpoint, api.DeliveryDelivered), 1) })
		assert.Equal(t, calls+1, receiver.calls.Load())
	}
	assert.NotEqual(t, old, w.secretOf(endpoint))
	assert.True(t, verifies(t, old, receiver.accepted()[event]))
	assert.True(t, verifies(t, w.secretOf(endpoint), receiver.accepted()[event]))

	w.db.Exec(t, `UPDATE orchestrator.webhook_deliveries SET created_at = now() - interval '31 days'`)
	w.restart()
	w.eventually(func(c *assert.CollectT) { assert.Empty(c, w.deliveries(endpoint, "")) })
}

func TestAPausedEndpointLosesNothing(t *testing.T) {
	w := newWorld(t, brisk, loopbackAllowed)
	paused, deleted, witness := newReceiver(t, nil), newReceiver(t, nil), newReceiver(t, nil)
	endpoint := w.subscribed(api.EndpointRequest{URL: paused.URL})
	require.NoError(t, post(t, w.Client, endpoint+"/pause", "", nil).Err())
	require.NoError(t, post(t, w.Client, w.subscribed(api.EndpointRequest{URL: deleted.URL})+"/delete", "", nil).Err())
	w.subscribed(api.EndpointRequest{URL: witness.URL})
	w.restart() // ends any turn that began earlier
	event := w.postDirectly()
	w.eventually(func(c *assert.CollectT) { assert.Contains(c, witness.accepted(), event) })
	assert.Zero(t, paused.calls.Load())

	require.NoError(t, post(t, w.Client, endpoint+"/resume", "", nil).Err())
	w.eventually(func(c *assert.CollectT) { assert.Contains(c, paused.accepted(), event) })
	assert.Zero(t, deleted.calls.Load())
	assert.Len(t, must(api.Get[ledgerapi.List[api.Endpoint]](t.Context(), w.Client, "/v1/webhook-endpoints", nil))(t).Items, 2)
}

func TestPrivateAddressesAreRefusedUnlessAllowed(t *testing.T) {
	w := newWorld(t, brisk, loopbackAllowed)
	target := newReceiver(t, nil)
	redirector := newReceiver(t, func(out http.ResponseWriter, request *http.Request) bool {
		http.Redirect(out, request, target.URL, http.StatusTemporaryRedirect)
		return true
	})
	redirected := w.subscribed(api.EndpointRequest{URL: redirector.URL})
	w.postDirectly()
	assert.Equal(t, http.StatusTemporaryRedirect, w.firstAttempt(redirected).Attempts[0].Status)

	w.settings = w.settings[:len(w.settings)-1]
	w.restart()
	assert.Equal(t, problem.InvalidRequest, codeOf(0, post(t, w.Client, "/v1/webhook-endpoints", "", api.EndpointRequest{URL: target.URL}).Err()))
	named := w.subscribed(api.EndpointRequest{URL: strings.Replace(target.URL, "http://127.0.0.1", "https://localhost", 1)})
	w.postDirectly()
	assert.Contains(t, w.firstAttempt(named).Attempts[0].Error, "the address is private")
	assert.Zero(t, target.calls.Load())
}
