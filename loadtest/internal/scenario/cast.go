package scenario

import (
	"fmt"

	"github.com/ledgerway/ledgerway/loadtest/internal/history"
	"github.com/ledgerway/ledgerway/loadtest/internal/target"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

// user is one of the trial's own people.
type user struct {
	orchestratorapi.SandboxUser
	currency money.Currency
	caps     orchestratorapi.SandboxCaps
	account  *history.Account
}

func (t *trial) clients(count int, currency money.Currency, balance money.Amount) ([]user, error) {
	return t.users(orchestratorapi.SandboxUsersRequest{Count: count, Currency: currency, Balance: balance})
}

func (t *trial) users(request orchestratorapi.SandboxUsersRequest) (users []user, _ error) {
	request.PIN = target.PIN
	made, err := fetch[orchestratorapi.SandboxUsers](t, t.post(t.Reach.Token, "/v1/sandbox/users", request))
	if err != nil {
		return nil, err
	}
	if len(made.Users) != request.Count {
		return nil, fmt.Errorf("the sandbox made %d users of %d", len(made.Users), request.Count)
	}
	for _, one := range made.Users {
		account := &history.Account{ID: one.AccountID, Opening: money.Balance(request.Balance), Wallet: one.LemonwayWalletID}
		t.record.Accounts = append(t.record.Accounts, account)
		if !one.GiftAccountID.IsZero() {
			t.record.Accounts = append(t.record.Accounts, &history.Account{ID: one.GiftAccountID, Wallet: one.LemonwayWalletID})
		}
		users = append(users, user{SandboxUser: one, currency: request.Currency, caps: made.Caps, account: account})
	}
	return users, nil
}

// payment adds a payment to the history.
func (t *trial) payment(payment history.Payment) *history.Payment {
	t.record.Payments = append(t.record.Payments, &payment)
	return &payment
}

// intent is a payment through the public API.
type intent struct {
	*history.Payment
	initiator user
	create    request
}

// p2p plans an intent, and sends nothing yet.
func (t *trial) p2p(payer, payee user, amount money.Amount) intent {
	terms := orchestratorapi.IntentRequest{Type: rules.P2P, CounterpartyID: payee.ID, Currency: payer.currency, Amount: amount}
	return intent{
		Payment:   t.payment(history.Payment{Payer: payer.AccountID, Payee: payee.AccountID, Amount: amount}),
		initiator: payer, create: t.post(payer.Token, "/v1/intents", terms),
	}
}

func (t *trial) p2ps(count int, payer, payee user, amount money.Amount) []intent {
	intents := make([]intent, count)
	for i := range intents {
		intents[i] = t.p2p(payer, payee, amount)
	}
	return intents
}

func (t *trial) action(i intent, name string, body any) request {
	return t.post(i.initiator.Token, "/v1/intents/"+i.Tag+"/"+name, body)
}

func (t *trial) open(i intent) bool {
	created := t.step(i.Payment, history.Create, i.create)
	t.mu.Lock()
	defer t.mu.Unlock()
	if created.Succeeded() {
		i.Tag, i.Fee = created.ID, created.Fee
	}
	return created.Succeeded()
}

func (t *trial) verify(i intent) bool {
	return t.step(i.Payment, history.Verify, t.action(i, "verify-pin", orchestratorapi.PINRequest{PIN: target.PIN})).Succeeded()
}

// ready takes intents to the brink of payment, and returns those that got there.
func (t *trial) ready(intents []intent) (verified []intent) {
	reached := make([]bool, len(intents))
	t.race(len(intents), func(n int) { reached[n] = t.open(intents[n]) && t.verify(intents[n]) })
	for n, i := range intents {
		if reached[n] {
			verified = append(verified, i)
		}
	}
	return verified
}

func (t *trial) confirm(i intent) answer {
	return t.step(i.Payment, history.Pay, t.action(i, "confirm", nil))
}

func (t *trial) confirmAll(intents []intent) {
	t.race(len(intents), func(n int) { t.confirm(intents[n]) })
}

func (t *trial) followAll(intents []intent) {
	t.race(len(intents), func(n int) { t.follow(intents[n].Payment, intents[n].initiator.Token, "/v1/intents/"+intents[n].Tag) })
}

// amount draws an amount that ordinary rules allow.
func (t *trial) amount() money.Amount { return money.Amount(t.between(1000, 4000)) }
