package simulator_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/simulator"
	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/simtest"
)

type notification = map[string]string

// receive starts a receiver that turns away its first few calls. It adds "via", which says how each came.
func receive(t *testing.T, failures int32) (url string, next func() notification) {
	received := make(chan notification, 16)
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1) <= failures {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		fields := notification{"via": r.Method + " " + r.Header.Get("Content-Type")}
		assert.NoError(t, r.ParseForm())
		for name := range r.Form {
			fields[name] = r.Form.Get(name)
		}
		if r.Header.Get("Content-Type") == "application/json" {
			assert.NoError(t, json.NewDecoder(r.Body).Decode(&fields))
		}
		received <- fields
	}))
	t.Cleanup(server.Close)
	return server.URL, func() notification {
		select {
		case fields := <-received:
			assert.Regexp(t, `^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}$`, fields["NotifDate"])
			delete(fields, "NotifDate")
			return fields
		case <-time.After(patience):
			require.FailNow(t, "no webhook came")
			return nil
		}
	}
}

func TestWebhookFormats(t *testing.T) {
	for format, via := range map[control.WebhookFormat]string{
		control.WebhookJSON: "POST application/json",
		control.WebhookForm: "POST application/x-www-form-urlencoded",
		control.WebhookGet:  "GET ",
	} {
		url, next := receive(t, 0)
		p := start(t, control.Settings{WebhookURL: url + "?secret=s", WebhookFormat: format})
		p.seed(control.Wallet{ID: "a&b=c"})
		p.credit(control.MoneyIn{Wallet: "a&b=c", Amount: 1005})
		assert.Equal(t, notification{
			"via": via, "secret": "s", "NotifCategory": "10", "ExtId": "a&b=c", "IntId": "14",
			"IdTransaction": "1", "Amount": "10.05", "Status": "0",
		}, next())
	}
}

func TestWebhookCategories(t *testing.T) {
	url, next := receive(t, 0)
	p := connect(t, simtest.StartWith(t, simulator.Config{WebhookURL: url}))
	p.seed(control.Wallet{ID: "alice", Balance: 100}, control.Wallet{ID: "bob"})
	expect := func(want notification) {
		t.Helper()
		assert.Subset(t, next(), want)
	}

	p.pay(1, "").ok()
	p.credit(control.MoneyIn{Wallet: "bob", Amount: 1, Kind: control.KindCard})
	expect(notification{"NotifCategory": "22", "Amount": "0.01"})
	_, err := p.Chargeback(t.Context(), control.Chargeback{Wallet: "bob", Amount: 900})
	require.NoError(t, err)
	expect(notification{"NotifCategory": "14", "ExtId": "bob", "Amount": "9.00", "IdTransaction": "3"})
	p.post("/moneyins/card/webinit", object{"accountId": "bob", "totalAmount": 1, "returnUrl": "r", "errorUrl": "e", "cancelUrl": "c"}).ok()
	_, err = p.Finalise(t.Context(), 4, control.StatusFailed)
	require.NoError(t, err)
	expect(notification{"NotifCategory": "22", "Status": "6"})
	p.registerIBAN("alice").ok()
	p.post("/moneyouts", object{"accountId": "alice", "totalAmount": 5, "autoCommission": true}).ok()
	expect(notification{"NotifCategory": "37", "ExtId": "alice"})
	p.put("/accounts/bob/blocked", object{"isBlocked": true}).ok()
	expect(notification{"NotifCategory": "13", "Blocked": "1"})
	require.NoError(t, p.ChangeWallet(t.Context(), "bob", control.WalletChange{Status: new(control.WalletKYC3)}))
	expect(notification{"NotifCategory": "8", "Status": "7"})
}

func TestWebhooksAreRetriedAndJournalled(t *testing.T) {
	url, next := receive(t, 1)
	p := start(t, control.Settings{WebhookURL: url})
	p.credit(control.MoneyIn{Wallet: "bob", Amount: 1})
	assert.Equal(t, "10", next()["NotifCategory"])
	failed := p.journal()[1]
	assert.Equal(t, control.RouteWebhook, failed.Route)
	assert.Equal(t, http.StatusBadGateway, failed.HTTPStatus)
}
