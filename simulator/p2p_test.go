package simulator_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/simulator/control"
)

func TestP2PMovesMoneyAndAnswersInLemonwaysFormat(t *testing.T) {
	p := start(t, control.Settings{})
	body := transfer("alice", "bob", 1250, "ref-1")
	body["comment"], body["privateData"] = "Loyer d'été", object{"value": []string{"a"}}
	p.post("/p2p", body).requireJSON(`{"transaction":{
		"id":1,"method":4,"methodDetails":0,"status":3,"date":1,"executionDate":1,"reference":"ref-1","comment":"Loyer d'été",
		"senderAccountId":"alice","receiverAccountId":"bob","debitAmount":1250,"creditAmount":1250,"commissionAmount":0,
		"isFee":false,"privateData":{"value":["a"]}}}`)
	assert.Equal(t, balances{"alice": 8750, "bob": 1250}, p.balances())
	p.pay(8751, "").requireJSON(`{"error":{"code":110,"message":"Insufficient credit"}}`)
	assert.Contains(t, p.pay(8750, "").ok().body, `"reference":null`)
}

func TestP2PRefusals(t *testing.T) {
	p := start(t, control.Settings{})
	p.seed(
		control.Wallet{ID: "flagged", Balance: 9, Blocked: true},
		control.Wallet{ID: "blocked", Balance: 9, Status: control.WalletBlocked},
		control.Wallet{ID: "expired", Balance: 9, Status: control.WalletDocumentsExpired},
		control.Wallet{ID: "closed", Status: control.WalletClosed},
	)
	before := p.balances()
	for _, c := range []struct {
		from, to     string
		amount, code int
	}{
		{"alice", "bob", 0, 151}, {"alice", "bob", -1, 151}, {"bob", "alice", 1, 110}, {"alice", "alice", 1, 186},
		{"nobody", "bob", 1, 147}, {"alice", "nobody", 1, 147},
		{"flagged", "bob", 1, 167}, {"alice", "flagged", 1, 168}, {"blocked", "bob", 1, 167}, {"alice", "blocked", 1, 168},
		{"expired", "bob", 1, 111}, {"alice", "expired", 1, 146}, {"closed", "bob", 1, 146}, {"alice", "closed", 1, 146},
	} {
		assert.Equal(t, c.code, p.post("/p2p", transfer(c.from, c.to, c.amount, "")).code(), "%+v", c)
	}
	assert.Equal(t, before, p.balances())
}

func TestP2PFieldLimits(t *testing.T) {
	p := start(t, control.Settings{})
	for _, c := range []struct {
		field string
		value any
	}{
		{"debitAccountId", ""}, {"creditAccountId", strings.Repeat("a", 257)},
		{"amount", 1.5}, {"amount", "10"}, {"amount", 2147483648},
		{"reference", strings.Repeat("r", 37)}, {"comment", strings.Repeat("é", 141)},
		{"scheduledDate", "2001/01/01"}, {"scheduledDate", "tomorrow"},
	} {
		body := transfer("alice", "bob", 1, "")
		body[c.field] = c.value
		p.post("/p2p", body).requireBadInput(c.field)
	}
	body := transfer("alice", "bob", 1, strings.Repeat("r", 36))
	body["privateData"] = object{"value": make([]string, 21)}
	p.post("/p2p", body).requireBadInput("value")
	p.send(http.MethodPost, p.URL+"/v2/p2p", "{", p.headers()...).requireBadInput("JSON")
	assert.Equal(t, http.StatusRequestEntityTooLarge, p.post("/p2p", object{"comment": strings.Repeat("a", 65<<10)}).status)
	p.requireBobHas(0)

	body["privateData"], body["comment"] = nil, strings.Repeat("🙂", 140)
	p.post("/p2p", body).ok()
	require.NoError(t, p.SetSettings(t.Context(), control.Settings{CommentInUTF16: true, ForbiddenCharacters: "#<"}))
	p.post("/p2p", body).requireBadInput("comment")
	p.pay(1, "order#1").requireBadInput("reference")
}

func TestRefusalSettings(t *testing.T) {
	p := start(t, control.Settings{InsufficientFundsCode: 187, MinAmount: 100})
	assert.Equal(t, 187, p.pay(10_001, "").code())
	assert.Equal(t, 151, p.pay(99, "").code())

	kyc3 := []control.WalletStatus{control.WalletKYC3}
	require.NoError(t, p.SetSettings(t.Context(), control.Settings{ReceiverStatuses: kyc3}))
	assert.Equal(t, 146, p.pay(1, "").code())
	require.NoError(t, p.SetSettings(t.Context(), control.Settings{SenderStatuses: kyc3, RefusalHTTPStatus: 400}))
	refused := p.pay(1, "")
	assert.Equal(t, http.StatusBadRequest, refused.status)
	assert.Equal(t, 111, refused.number("error.code"))
}

func TestP2PLimits(t *testing.T) {
	const day = 24 * time.Hour
	for name, c := range map[string]struct {
		limit       control.Limit
		code        int
		clearsAfter time.Duration
	}{
		"sender's count":    {control.Limit{Status: control.WalletKYC2, DailyCount: 1}, 100, day},
		"sender's amount":   {control.Limit{DailyAmount: 199}, 100, day},
		"receiver's count":  {control.Limit{Status: control.WalletKYC1, DailyCount: 1}, 101, day},
		"receiver's amount": {control.Limit{Status: control.WalletKYC1, DailyAmount: 199}, 101, day},
		"receiver's month":  {control.Limit{MonthlyReceived: 199}, 101, 30 * day},
	} {
		t.Run(name, func(t *testing.T) {
			p := start(t, control.Settings{Limits: []control.Limit{c.limit}})
			require.NoError(t, p.ChangeWallet(t.Context(), "bob", control.WalletChange{Status: new(control.WalletKYC1)}))
			p.pay(100, "").ok()
			p.advance(c.clearsAfter - time.Hour)
			assert.Equal(t, c.code, p.pay(100, "").code())
			p.advance(time.Hour)
			p.pay(100, "").ok()
		})
	}

	p := start(t, control.Settings{Limits: []control.Limit{{MaxAmount: 500, MonthlyReceived: 1000}}})
	assert.Equal(t, 109, p.pay(501, "").code())
	p.credit(control.MoneyIn{Wallet: "bob", Amount: 500})
	p.pay(500, "").ok()
	assert.Equal(t, 101, p.pay(1, "").code(), "money-in counts towards the month")
}

func TestScheduledP2PsAreCheckedOnTheirDay(t *testing.T) {
	p := start(t, control.Settings{})
	for _, days := range []int{6, 3} {
		body := transfer("alice", "bob", 6000, "")
		body["scheduledDate"] = time.Now().AddDate(0, 0, days).Format("2006/01/02")
		assert.Equal(t, 0, p.post("/p2p", body).number("transaction.status"))
	}
	p.requireBobHas(0)
	p.advance(8 * 24 * time.Hour)
	assert.Equal(t, []int{4, 3}, p.get("/p2p").numbers("transactions.value.status"), "the earlier day took the money")
	paid := p.get("/p2p/2")
	assert.Equal(t, paid.text("transactions.value.scheduledDate"), fmt.Sprint(paid.number("transactions.value.executionDate")))
	p.requireBobHas(6000)
}

func TestParallelP2PsNeverOverdrawOrRepeat(t *testing.T) {
	p := start(t, control.Settings{})
	var senders sync.WaitGroup
	for i := range 60 {
		senders.Go(func() { p.pay(1000, fmt.Sprint(i/3)) })
	}
	senders.Wait()
	assert.Equal(t, balances{"alice": 0, "bob": 10_000}, p.balances())
	references := map[any]bool{}
	for _, reference := range p.get("/p2p").all("transactions.value.reference") {
		references[reference] = true
	}
	assert.Len(t, references, 10)
}
