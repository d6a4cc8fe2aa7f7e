package scenario

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ledgerway/ledgerway/loadtest/internal/history"
	"github.com/ledgerway/ledgerway/loadtest/internal/target"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/loop"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

// plenty is enough for a payment made many times over, so that want of money cannot hide one.
const plenty = 1_000_000

// overspend confirms many payments at once on money enough for exactly k, fees included.
func overspend(t *trial) error {
	users, err := t.clients(2, money.XAF, 0)
	if err != nil {
		return err
	}
	payer := users[0]
	intents := t.ready(t.p2ps(20, payer, users[1], t.amount()))
	if len(intents) == 0 {
		return nil
	}
	funds := money.Amount(t.between(1, 7)) * (intents[0].Amount + intents[0].Fee)
	if _, err := fetch[orchestratorapi.Balances](t, t.post(t.Reach.Token, "/v1/sandbox/funds",
		orchestratorapi.SandboxFundsRequest{UserID: payer.ID, Currency: money.XAF, Amount: funds})); err != nil {
		return err
	}
	payer.account.Opening = money.Balance(funds)
	t.confirmAll(intents)
	return nil
}

// replay sends each step of a payment many times at once under one key, and once more afterwards.
func replay(t *trial) error {
	users, err := t.clients(2, money.XAF, plenty)
	if err != nil {
		return err
	}
	const copies = 12
	i := t.p2p(users[0], users[1], t.amount())
	t.race(copies, func(int) { t.open(i) })
	if i.Tag == "" || !t.verify(i) {
		return nil
	}
	confirm := t.action(i, "confirm", nil)
	t.race(copies, func(int) { t.step(i.Payment, history.Pay, confirm) })
	t.step(i.Payment, history.Pay, confirm)
	t.open(i)
	return nil
}

// confirmRace confirms one intent under many keys at once.
func confirmRace(t *trial) error {
	users, err := t.clients(2, money.XAF, plenty)
	if err != nil {
		return err
	}
	for _, i := range t.ready(t.p2ps(2, users[0], users[1], t.amount())) {
		t.race(16, func(int) { t.confirm(i) })
	}
	return nil
}

func confirmAgainstCancel(t *trial) error {
	users, err := t.clients(2, money.XAF, plenty)
	if err != nil {
		return err
	}
	t.confirmOrCancel(t.ready(t.p2ps(8, users[0], users[1], t.amount())))
	return nil
}

func (t *trial) confirmOrCancel(intents []intent) {
	// A confirmation has further to go, so a cancellation that always left with it would always win.
	lags := make([]time.Duration, len(intents))
	for n := range lags {
		lags[n] = time.Duration(t.between(0, 20_000)) * time.Microsecond
	}
	t.race(2*len(intents), func(n int) {
		if i := intents[n/2]; n%2 == 0 {
			t.confirm(i)
		} else {
			loop.Sleep(t.ctx, lags[n/2])
			t.step(i.Payment, history.Cancel, t.action(i, "cancel", nil))
		}
	})
	t.followAll(intents)
}

// confirmAgainstExpiry confirms each intent twice at once, close to its deadline.
func confirmAgainstExpiry(t *trial) error {
	users, err := t.clients(2, money.XAF, plenty)
	if err != nil {
		return err
	}
	// A replica is slow over the first PIN that it sees, and the intents would expire before they were ready.
	// These have time to spare, so they also show that the deployment pays when all the others expire.
	t.confirmAll(t.ready(t.p2ps(max(4, 2*len(t.Reach.Orchestrators)), users[0], users[1], t.amount())))
	t.record.MustPay = true
	const lifetimeSeconds = 2
	t.record.Tolerated = []problem.Code{ledgerapi.CodeIntentExpired, ledgerapi.CodeIllegalTransition, problem.Code(ledgerapi.IntentExpired)}
	intents := t.p2ps(8, users[0], users[1], t.amount())
	waits := make([]time.Duration, len(intents))
	for n, i := range intents {
		intents[n].create = t.post(t.Reach.Token, "/v1/sandbox/intents", orchestratorapi.SandboxIntentRequest{
			InitiatorID: users[0].ID, IntentRequest: i.create.body.(orchestratorapi.IntentRequest), LifetimeSeconds: lifetimeSeconds,
		})
		waits[n] = lifetimeSeconds*time.Second + time.Duration(t.between(-100, 20))*time.Millisecond
	}
	t.race(len(intents), func(n int) {
		i := intents[n]
		if !t.open(i) {
			return
		}
		due := time.Now().Add(waits[n])
		if t.verify(i) {
			loop.Sleep(t.ctx, time.Until(due))
			t.race(2, func(int) { t.confirm(i) })
		}
		t.followAll([]intent{i})
	})
	return nil
}

// ring has each user pay both neighbours, on too little money for all of it.
func ring(t *trial) error {
	users, err := t.clients(3, money.XAF, 6000)
	if err != nil {
		return err
	}
	var intents []intent
	for n := range 24 {
		intents = append(intents, t.p2p(users[n%3], users[(n%3+t.between(1, 2))%3], t.amount()))
	}
	t.confirmAll(t.ready(intents))
	return nil
}

// hotFee has funded payers, who share nothing but the fee account, pay at once. None may be refused.
func hotFee(t *trial) error {
	users, err := t.clients(12, money.XAF, plenty)
	if err != nil {
		return err
	}
	var intents []intent
	for pair := range slices.Chunk(users, 2) {
		intents = append(intents, t.p2ps(4, pair[0], pair[1], t.amount())...)
	}
	verified := t.ready(intents)
	if len(verified) == len(intents) && !slices.ContainsFunc(verified, func(i intent) bool { return i.Fee > 0 }) {
		return outOfReach{errors.New("its payments bear no fee: the rules file needs a P2P fee in XAF")}
	}
	t.record.FeesFollowed = true
	t.confirmAll(verified)
	return nil
}

// qrCode has agents present one cash-out code at once, and again once it is spent. Nobody gives an OTP.
func qrCode(t *trial) error {
	customers, err := t.clients(1, money.XAF, plenty)
	if err != nil {
		return err
	}
	agents, err := t.users(orchestratorapi.SandboxUsersRequest{Count: 2, Currency: money.XAF, Role: orchestratorapi.RoleAgent})
	if err != nil {
		return err
	}
	customer, amount := customers[0], t.amount()
	code, err := fetch[orchestratorapi.QRCode](t, t.post(customer.Token, "/v1/me/cash-out-codes",
		orchestratorapi.CashOutCodeRequest{Currency: money.XAF, Amount: amount, PIN: target.PIN}))
	if err != nil {
		return err
	}
	t.record.Quota = history.Quota{Name: "the cash-out code", Size: 1}
	t.record.CreationsRace, t.record.MustPay = true, true
	t.record.Tolerated = []problem.Code{ledgerapi.CodeQRCodeLocked, ledgerapi.CodeIllegalTransition}
	for _, count := range []int{8, 2} {
		intents := make([]intent, count)
		for n := range intents {
			agent := agents[n%len(agents)]
			intents[n] = intent{
				Payment:   t.payment(history.Payment{Payer: customer.AccountID, Payee: agent.AccountID, Amount: amount, Uses: 1}),
				initiator: agent,
				create:    t.post(agent.Token, "/v1/intents", orchestratorapi.IntentRequest{Type: rules.CashOut, QRToken: code.Token, Currency: money.XAF, Amount: amount}),
			}
		}
		t.confirmAll(t.ready(intents))
	}
	return nil
}

// dailyLimit confirms payments that each fit the day's limit, but not together.
func dailyLimit(t *trial) error {
	payers, err := t.users(orchestratorapi.SandboxUsersRequest{Count: 1, Currency: money.XAF, Tier: rules.TierBasic, Balance: 100 * plenty})
	if err != nil {
		return err
	}
	payees, err := t.clients(1, money.XAF, 0)
	if err != nil {
		return err
	}
	payer := payers[0]
	limit := min(payer.caps.Daily, payer.caps.Monthly)
	intents := t.p2ps(12, payer, payees[0], max(1, limit/money.Amount(t.between(3, 6))))
	t.confirmAll(t.ready(intents))

	allowances, err := fetch[orchestratorapi.Allowances](t, t.get(payer.Token, "/v1/me/limits?currency=XAF"))
	for _, allowance := range allowances.Limits {
		// The counter may have started again during the race.
		if allowance.Kind == ledgerapi.LimitDaily && allowance.ResetsAt.Sub(t.record.Started) > 24*time.Hour-time.Minute {
			return outOfReach{fmt.Errorf("the limit's day began at about %s", t.record.Started.Format(time.TimeOnly))}
		}
	}
	t.record.Quota = history.Quota{Name: "the daily limit", Size: int64(limit), Refusal: ledgerapi.CodeLimitExceeded}
	for _, i := range intents {
		i.Uses = int64(i.Amount)
	}
	return err
}

// pinGuessing tries many wrong PINs at once over several intents, then the right one while it is locked, and then to pay.
func pinGuessing(t *trial) error {
	users, err := t.clients(2, money.XAF, plenty)
	if err != nil {
		return err
	}
	t.record.MaxGuesses, t.record.Tolerated = t.MaxPINAttempts, []problem.Code{ledgerapi.CodeIllegalTransition}
	intents := t.p2ps(4, users[0], users[1], t.amount())
	for _, i := range intents {
		// Its quota is nothing, so paying it is an anomaly.
		if i.Uses = 1; !t.open(i) {
			return nil
		}
	}
	t.record.Quota.Name = "a locked PIN"
	guess := func(i intent, pin orchestratorapi.PIN) problem.Code {
		return t.step(i.Payment, history.Guess, t.action(i, "verify-pin", orchestratorapi.PINRequest{PIN: pin})).Code
	}
	answers := make([]problem.Code, t.MaxPINAttempts+20)
	t.race(len(answers), func(n int) { answers[n] = guess(intents[n%len(intents)], orchestratorapi.PIN(fmt.Sprintf("9%05d", n))) })
	// A lock that still lets the right PIN through limits nothing.
	if slices.Contains(answers, orchestratorapi.CodePINLocked) {
		guess(intents[0], target.PIN)
	}
	t.confirmAll(intents)
	return nil
}
