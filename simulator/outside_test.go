package simulator_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/simulator/control"
)

func (p *partner) registerIBAN(wallet string) reply {
	return p.post("/moneyouts/iban", object{"accountId": wallet, "holder": "A. Holder", "iban": "FR14 2004 1010 0505 0001 3m02 606"})
}

func TestOutsideMoneyIsInSearchesAndHistory(t *testing.T) {
	p := start(t, control.Settings{})
	p.credit(control.MoneyIn{Wallet: "bob", Amount: 500})
	card := p.credit(control.MoneyIn{Wallet: "bob", Amount: 300, Kind: control.KindCard, Reference: "order"})
	p.post("/p2p", transfer("bob", "alice", 700, "")).ok()
	_, err := p.Chargeback(t.Context(), control.Chargeback{Wallet: "bob", Amount: 300, OriginID: card.ID})
	require.NoError(t, err)
	p.requireBobHas(-200)
	assert.Equal(t, 110, p.post("/p2p", transfer("bob", "alice", 1, "")).code())

	all := p.get("/moneyins")
	assert.Equal(t, []int{500, 300, -300}, all.numbers("transactions.value.creditAmount"))
	assert.Equal(t, []int{1, 0, 0}, all.numbers("transactions.value.method"))
	assert.Equal(t, []int{0, 0, 0}, all.numbers("transactions.value.status"), "here 0 is success")
	assert.Equal(t, []int{2}, p.get("/moneyins?transactionMerchantToken=order").ids())
	assert.Equal(t, "bob", p.get("/moneyins?transactionId=4").text("transactions.value.receiverAccountId"))
	assert.Equal(t, 143, p.get("/moneyins?endDate=1000").code())

	wires := p.get("/moneyins/bankwire?updateDate=0&updateEndDate=9999999999")
	assert.Equal(t, 3, wires.number("transactions.value.status"), "here 3 is success")
	p.get("/moneyins/bankwire?updateDate=0").requireBadInput("updateEndDate")

	history := p.get("/accounts/bob/transactions")
	assert.Equal(t, []int{0, 0}, history.numbers("transactions.value.transactionIn.status"))
	assert.Equal(t, 3, history.number("transactions.value.transactionP2P.status"))
	assert.Equal(t, 300, history.number("transactions.value.transactionOut.debitAmount"))
	assert.Equal(t, 2, history.number("transactions.value.transactionOut.originId"))
	require.NoError(t, p.SetSettings(t.Context(), control.Settings{HistoryP2PAsMoneyIn: true}))
	assert.Equal(t, 0, p.get("/accounts/bob/transactions").number("transactions.value.transactionP2P.status"))
}

func TestOutsideMoneyRefusals(t *testing.T) {
	p := start(t, control.Settings{})
	p.pay(1, "").ok()
	_, err := p.Credit(t.Context(), control.MoneyIn{Wallet: "nobody", Amount: 1})
	requireRefusal(t, err, http.StatusNotFound, "Wallet")
	_, err = p.Credit(t.Context(), control.MoneyIn{Wallet: "bob", Amount: -1})
	requireRefusal(t, err, http.StatusUnprocessableEntity, "amount")
	_, err = p.Credit(t.Context(), control.MoneyIn{Wallet: "bob", Amount: 1, Kind: control.KindP2P})
	requireRefusal(t, err, http.StatusUnprocessableEntity, "kind")
	_, err = p.Chargeback(t.Context(), control.Chargeback{Wallet: "bob", Amount: 1, OriginID: 1})
	requireRefusal(t, err, http.StatusUnprocessableEntity, "originId")
	p.requireBobHas(1)
}

func TestCardPaymentWaitsForItsOutcome(t *testing.T) {
	p := start(t, control.Settings{})
	body := object{"accountId": "bob", "totalAmount": 1000, "commissionAmount": 30, "returnUrl": "r", "errorUrl": "e", "cancelUrl": "c"}
	for _, outcome := range []control.Status{control.StatusFailed, control.StatusSucceeded} {
		started := p.post("/moneyins/card/webinit", body)
		assert.NotEmpty(t, started.text("webKitToken"))
		assert.Equal(t, 4, p.get(fmt.Sprint("/moneyins?transactionId=", started.number("id"))).number("transactions.value.status"))
		p.requireBobHas(0)
		_, err := p.Finalise(t.Context(), control.TransactionID(started.number("id")), outcome)
		require.NoError(t, err)
	}
	assert.Equal(t, []int{3, 0}, p.get("/moneyins").numbers("transactions.value.status"))
	assert.Equal(t, balances{"alice": 10_000, "bob": 970, "SC": 30}, p.balances())

	p.get("/accounts/SC/transactions").requireBadInput("startDate")
	now := time.Now().Unix()
	commissions := p.get(fmt.Sprintf("/accounts/SC/transactions?startDate=%d&endDate=%d", now-3600, now+3600))
	assert.Equal(t, []int{30, 30}, commissions.numbers("transactions.value.transactionIn.commissionAmount"))
	delete(body, "errorUrl")
	p.post("/moneyins/card/webinit", body).requireBadInput("errorUrl")
}

func TestMoneyOut(t *testing.T) {
	p := start(t, control.Settings{IBANsNeedApproval: true})
	withdraw := func(amount, commission, iban int) reply {
		return p.post("/moneyouts", object{
			"accountId": "alice", "totalAmount": amount, "commissionAmount": commission, "ibanId": iban,
			"autoCommission": false, "reference": "out",
		})
	}
	p.post("/moneyouts/iban", object{"accountId": "alice", "holder": "A", "iban": "FR1520041010050500013M02606"}).requireBadInput("iban")
	p.registerIBAN("alice").requireJSON(`{"ibanId":1,"status":4}`)
	p.registerIBAN("bob").ok()
	require.NoError(t, p.ApproveIBAN(t.Context(), 2))
	assert.Equal(t, 215, withdraw(100, 0, 0).code())
	require.NoError(t, p.ApproveIBAN(t.Context(), 1))
	p.get("/moneyouts/alice/iban").
		requireJSON(`{"ibans":[{"id":1,"status":5,"iban":"FR1420041010050500013M02606","swift":"","holder":"A. Holder","type":1}]}`)

	assert.Equal(t, 215, withdraw(100, 0, 2).code(), "the IBAN is bob's")
	assert.Equal(t, 110, withdraw(10_001, 0, 0).code())
	assert.Equal(t, 151, withdraw(100, 100, 0).code())
	assert.Equal(t, 151, withdraw(100, -1, 0).code())
	p.post("/moneyouts", object{"accountId": "alice", "totalAmount": 1}).requireBadInput("autoCommission")
	withdraw(4000, 50, 0).requireJSON(`{"transaction":{"id":1,"method":3,"methodDetails":0,"status":3,"date":1,"executionDate":1,
		"senderAccountId":"alice","debitAmount":4000,"commissionAmount":50,"IbanId":1,"comment":"","reference":"out"}}`)
	assert.Equal(t, balances{"alice": 6000, "bob": 0, "SC": 50}, p.balances())
	assert.Equal(t, []int{1}, p.get("/moneyouts?transactionid=1&reference=out").ids())
	assert.Equal(t, 0, p.get("/accounts/alice/transactions").number("transactions.value.transactionOut.status"))
}
