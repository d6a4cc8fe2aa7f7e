package simulator_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/simulator"
	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/simtest"
)

func TestSeedingLeavesExistingWalletsAlone(t *testing.T) {
	p := start(t, control.Settings{})
	p.seed(control.Wallet{ID: "alice", Balance: 1}, control.Wallet{ID: "carol", Balance: 2})
	err := p.SeedWallets(t.Context(), control.Wallet{ID: "dan"}, control.Wallet{ID: "dan"})
	requireRefusal(t, err, http.StatusUnprocessableEntity, "twice")
	err = p.SeedWallets(t.Context(), control.Wallet{ID: "dan"}, control.Wallet{ID: "eve", Balance: -1})
	requireRefusal(t, err, http.StatusUnprocessableEntity, "wallets[1].balance")
	assert.Equal(t, balances{"alice": 10_000, "bob": 0, "carol": 2}, p.balances())
}

func TestBadSettingsAndClockMovesChangeNothing(t *testing.T) {
	initial := control.Settings{SearchLag: control.Duration(time.Second)}
	p := start(t, initial)
	requireRefusal(t, p.SetSettings(t.Context(), control.Settings{DuplicateReference: "ignore"}), 422, "duplicateReference")
	requireRefusal(t, p.SetSettings(t.Context(), control.Settings{WebhookURL: "localhost"}), 422, "webhookURL")
	requireRefusal(t, p.AdvanceClock(t.Context(), -time.Second), 422, "negative")
	requireRefusal(t, p.AdvanceClock(t.Context(), 1<<63-1), 422, "ten years")
	settings, err := p.Settings(t.Context())
	require.NoError(t, err)
	assert.Equal(t, initial, settings)
}

func TestTransactionsAreListedWholeWhateverSearchesShow(t *testing.T) {
	p := start(t, control.Settings{SearchLag: forever})
	p.credit(control.MoneyIn{Wallet: "alice", Amount: 1, Reference: "7"})
	for i := range 1001 {
		p.pay(1, fmt.Sprint(i)).ok()
	}
	for filter, count := range map[control.TransactionFilter]int{
		{}: 1002, {Wallet: "bob"}: 1001, {Reference: "7"}: 2, {Wallet: "bob", Reference: "7"}: 1, {Wallet: "nobody"}: 0,
	} {
		found, err := p.Transactions(t.Context(), filter)
		require.NoError(t, err)
		assert.Equal(t, count, len(found), "%+v", filter)
	}
}

func TestJournalIsBoundedAndHoldsNoSecret(t *testing.T) {
	p := connect(t, simtest.StartWith(t, simulator.Config{JournalSize: 4}))
	p.pay(1, strings.Repeat("r", 5000))
	p.askToken()
	p.get("/p2p?access_token=" + p.token)
	p.pay(2, "last")

	entries := p.journal()
	require.Len(t, entries, 4)
	assert.Len(t, entries[0].Reference, 256)
	entries[3].At = time.Time{}
	assert.Equal(t, control.Request{
		Route: control.RouteP2P, Wallet: "alice", CreditWallet: "bob", Reference: "last", Amount: 2, HTTPStatus: 200, Code: 147,
	}, entries[3])
	assert.NotContains(t, fmt.Sprint(entries), p.token)
	assert.NotContains(t, fmt.Sprint(entries), p.APIKey)
}

func TestSMSInbox(t *testing.T) {
	p := start(t, control.Settings{})
	bearer := "Bearer " + p.APIKey
	sent := p.send(http.MethodPost, p.URL+"/_sim/sms", `{"to":"+237671234567","text":"one"}`, "Authorization", bearer)
	require.Equal(t, http.StatusNoContent, sent.status, sent.body)
	require.NoError(t, p.SendSMS(t.Context(), "+242061234567", "other"))
	require.NoError(t, p.SendSMS(t.Context(), "+237671234567", "two"))
	refused := p.send(http.MethodPost, p.URL+"/_sim/sms", `{"text":"Your code is 493817"}`, "Authorization", bearer)
	assert.Equal(t, http.StatusUnprocessableEntity, refused.status)
	assert.NotContains(t, refused.body, "493817")

	messages, err := p.SMS(t.Context(), "+237671234567")
	require.NoError(t, err)
	require.Len(t, messages, 2)
	assert.Equal(t, []string{"one", "two"}, []string{messages[0].Text, messages[1].Text})
	typed := p.send(http.MethodGet, p.URL+"/_sim/sms?to=+242061234567", "", "Authorization", bearer)
	assert.Contains(t, typed.body, `"text":"other"`, "a plus need not be escaped")
	assert.JSONEq(t, "[]", p.send(http.MethodGet, p.URL+"/_sim/sms?to=1", "", "Authorization", bearer).body)
}

func TestPageShowsUsersTextAsText(t *testing.T) {
	p := start(t, control.Settings{})
	p.seed(control.Wallet{ID: "<i>wallet</i>", FirstName: "<i>name</i>"})
	p.pay(1234, "<i>reference</i>").ok()
	require.NoError(t, p.SendSMS(t.Context(), "1", "<i>sms</i>"))

	page := p.send(http.MethodGet, p.URL+"/", "", "Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("me:"+p.APIKey)))
	require.Equal(t, http.StatusOK, page.status)
	assert.NotContains(t, page.body, "<i>")
	for _, text := range []string{"&lt;i&gt;wallet", "&lt;i&gt;name", "&lt;i&gt;reference", "&lt;i&gt;sms", "87.66", "12.34", "</html>"} {
		assert.Contains(t, page.body, text)
	}
}
