package orchestrator_test

import (
	"bytes"
	"image/png"
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	"github.com/ledgerway/ledgerway/services/orchestrator"
	api "github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratortest"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
	"github.com/ledgerway/ledgerway/simulator/simtest"
)

func withSMS(sim *simtest.Sim) setting {
	return func(c *orchestrator.Config) { c.SMSURL, c.SMSToken = sim.URL+"/_sim/sms", sim.APIKey }
}

func TestACashInPaysTheAgentAndTheirOrganization(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	n, alone, customer := w.network(100_000), w.agent(100_000), w.client(0)
	treasury := ledgerapi.SystemAccount(ledgerapi.AccountTreasury, money.XAF)
	before := w.balance(treasury)

	assert.EqualValues(t, 99, must(n.agent.Pay(ctx, payment(rules.CashIn, customer, 33_333), rightPIN))(t).Commission)
	must(alone.Pay(ctx, payment(rules.CashIn, customer, 33_333), rightPIN))(t)
	for account, want := range map[ledgerapi.AccountID]money.Balance{
		customer.AccountID: 66_666, n.agent.AccountID: 66_667, treasury: before - 198,
		n.agent.CommissionAccountID: 80, n.CommissionAccountID: 19, alone.CommissionAccountID: 99,
	} {
		assert.Equal(t, want, w.balance(account))
	}
	earned := must(alone.History(ctx, api.HistoryQuery{Currency: money.XAF, AccountType: ledgerapi.AccountCommission}))(t)
	assert.Equal(t, ledgerapi.PurposeCommission, earned.Items[0].Purpose)
	ledgertest.RequireSound(t, w.db)
}

func TestACashOutWithAnOTP(t *testing.T) {
	sim := simtest.Start(t)
	w, ctx := newWorld(t, withSMS(sim)), t.Context()
	agent := w.agent(0)
	for language, wording := range map[api.Language]string{
		api.French: "retrait de 10000 XAF (frais 200 XAF) chez Test Sandbox", api.English: "withdrawal of 10000 XAF (fee 200 XAF) at Test Sandbox",
	} {
		person := enrolment()
		person.Language = language
		customer := w.enrolled(person)
		must(w.SandboxFunds(ctx, "", api.SandboxFundsRequest{UserID: customer.ID, Currency: money.XAF, Amount: 10_200}))(t)
		intent := w.created(agent, payment(rules.CashOut, customer, 10_000))
		assert.Equal(t, ledgerapi.CodeIllegalTransition, codeOf(agent.VerifyPIN(ctx, "", intent, rightPIN)), "consent comes first")
		assert.Equal(t, ledgerapi.CodeIllegalTransition, codeOf(agent.VerifyOTP(ctx, "", intent, "123456")))

		key := newKey()
		must(agent.SendOTP(ctx, key, intent))(t)
		assert.Equal(t, ledgerapi.IntentOTPSent, must(agent.SendOTP(ctx, key, intent))(t).Status)
		inbox := must(sim.SMS(ctx, customer.Phone))(t)
		require.Len(t, inbox, 1)
		assert.Contains(t, inbox[0].Text, wording)
		assert.Equal(t, ledgerapi.CodeIllegalTransition, codeOf(agent.Confirm(ctx, "", intent)))

		must(agent.VerifyOTP(ctx, "", intent, regexp.MustCompile(`\d{6}`).FindString(inbox[0].Text)))(t)
		assert.Equal(t, ledgerapi.CodeIllegalTransition, codeOf(agent.SendOTP(ctx, "", intent)))
		must(agent.VerifyPIN(ctx, "", intent, rightPIN))(t)
		must(agent.Confirm(ctx, "", intent))(t)
		assert.Zero(t, must(customer.Balances(ctx))(t).Main(money.XAF).Balance)
	}
	assert.EqualValues(t, 20_000, w.balance(agent.AccountID))
	assert.EqualValues(t, 140, w.balance(agent.CommissionAccountID))
}

func TestOTPsExpireAndTheirSendingIsLimited(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	agent, customer := w.agent(0), w.basicClient(0)
	intent, code := w.otpSent(agent, customer, 1000)
	must(agent.SendOTP(ctx, "", intent))(t)
	assert.Equal(t, code, must(w.SandboxOTP(ctx, intent))(t).Code, "a late message is still right")

	w.db.Exec(t, `UPDATE orchestrator.otps SET expires_at = now(), seed = 'old'`)
	assert.Equal(t, api.CodeOTPExpired, codeOf(agent.VerifyOTP(ctx, "", intent, must(w.SandboxOTP(ctx, intent))(t).Code)))
	must(agent.SendOTP(ctx, "", intent))(t)
	assert.Zero(t, w.db.Int(t, `SELECT count(*) FROM orchestrator.otps WHERE seed = 'old'`))
	assert.Equal(t, api.CodeRateLimited, codeOf(agent.SendOTP(ctx, "", intent)))
	must(agent.VerifyOTP(ctx, "", intent, must(w.SandboxOTP(ctx, intent))(t).Code))(t)

	for range 7 {
		w.otpSent(agent, customer, 1000)
	}
	assert.Equal(t, api.CodeRateLimited, codeOf(agent.SendOTP(ctx, "", w.created(agent, payment(rules.CashOut, customer, 1000)))))
}

func TestAnSMSThatWasNotSentCanBeRetried(t *testing.T) {
	sim := simtest.Start(t)
	w := newWorld(t, withSMS(sim))
	agent, key := w.agent(0), newKey()
	intent := w.created(agent, payment(rules.CashOut, w.client(0), 1000))
	broken := w.replica(func(c *orchestrator.Config) { c.SMSToken = "revoked" }).As(agent.Token)
	for range 5 {
		assert.Equal(t, api.CodeSMSUnavailable, codeOf(broken.SendOTP(t.Context(), key, intent)))
	}
	assert.Equal(t, ledgerapi.IntentCreated, must(agent.Intent(t.Context(), intent))(t).Status)
	must(agent.SendOTP(t.Context(), key, intent))(t)
	assert.Len(t, must(sim.SMS(t.Context(), ""))(t), 1)
}

func TestCopiesOfOneRequestCannotFloodACustomerWithSMS(t *testing.T) {
	sim := simtest.Start(t)
	w := newWorld(t, withSMS(sim))
	agent, customer, key := w.agent(0), w.basicClient(0), newKey()
	intent := w.created(agent, payment(rules.CashOut, customer, 1000))
	broken := w.replica(func(c *orchestrator.Config) { c.SMSToken = "revoked" }).As(agent.Token)
	for range 11 {
		assert.Equal(t, api.CodeSMSUnavailable, codeOf(broken.SendOTP(t.Context(), key, intent)), "what was not sent is not counted")
	}
	inParallel(40, func(int) problem.Code { return codeOf(agent.SendOTP(t.Context(), key, intent)) })
	inbox := must(sim.SMS(t.Context(), ""))(t)
	assert.NotEmpty(t, inbox)
	assert.LessOrEqual(t, len(inbox), 10)
}

func TestParallelOTPGuessesCannotExceedTheLimit(t *testing.T) {
	w := newWorld(t)
	agent, customer := w.agent(0), w.client(0)
	replicas := []*api.Client{agent.Client, w.replica().As(agent.Token)}
	intents, codes := make([]ledgerapi.IntentID, 10), make([]string, 10)
	for i := range intents {
		intents[i], codes[i] = w.otpSent(agent, customer, 1000)
	}
	tally := inParallel(100, func(i int) problem.Code {
		return codeOf(replicas[i%2].VerifyOTP(t.Context(), "", intents[i/10], otherThan(codes[i/10])))
	})
	assert.Equal(t, map[problem.Code]int{api.CodeWrongOTP: 5, api.CodeOTPLocked: 95}, tally)
	assert.Equal(t, api.CodeOTPLocked, codeOf(agent.VerifyOTP(t.Context(), "", intents[0], codes[0])))
}

func TestOnlyAFreshCashOutCodeWaivesTheOTP(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	agent, rival, customer := w.agent(0), w.agent(0), w.client(50_000)
	consented := w.consented(customer, 1000)
	again := func(by user, change func(*api.IntentRequest)) (api.Intent, error) {
		request := consented
		request.IdempotencyKey = newKey()
		change(&request)
		return by.CreateIntent(ctx, request)
	}
	same := func(*api.IntentRequest) {}

	receiving := must(customer.ReceivingCode(ctx))(t)
	assert.Equal(t, customer.ID, must(agent.Resolve(ctx, api.ResolveRequest{QRToken: receiving.Token}))(t).ID)
	for range 2 {
		assert.True(t, must(again(agent, func(r *api.IntentRequest) { r.QRToken = receiving.Token }))(t).RequiresOTP, "it locks nothing")
		assert.True(t, must(again(agent, func(r *api.IntentRequest) { r.Amount++ }))(t).RequiresOTP)
	}

	first := must(again(rival, same))(t)
	assert.False(t, first.RequiresOTP)
	assert.Equal(t, ledgerapi.CodeQRCodeLocked, codeOf(again(agent, same)))
	must(rival.Cancel(ctx, "", first.ID))(t)
	assert.Equal(t, ledgerapi.IntentSucceeded, must(agent.Pay(ctx, consented, rightPIN))(t).Status)
	assert.True(t, must(again(agent, same))(t).RequiresOTP, "it is spent")
	assert.False(t, must(agent.CreateIntent(ctx, consented))(t).RequiresOTP, "a replay is the first reply")
	assert.EqualValues(t, 48_900, w.balance(customer.AccountID))

	picture := must(customer.Send(ctx, http.MethodGet, "/v1/me/qr-code.png", "", nil))(t)
	assert.Equal(t, "image/png", picture.Header.Get("Content-Type"))
	assert.Equal(t, receiving.PNG, picture.Body)
	must(png.Decode(bytes.NewReader(picture.Body)))(t)
}

func TestAgentCeilings(t *testing.T) {
	w := newWorld(t, orchestratortest.WithRules(t, []byte("currencies: {XAF: {agents: {dailyCashIn: 1500, dailyCashOut: 2500, float: 12000}}}")))
	ctx, n, customer := t.Context(), w.network(0), w.client(50_000)
	agent := w.one(api.SandboxUsersRequest{Role: api.RoleAgent, Tier: rules.TierBasic, Balance: 5000, OrganizationID: n.ID})

	must(agent.Pay(ctx, payment(rules.CashIn, customer, 1000), rightPIN))(t)
	assert.Equal(t, ledgerapi.CodeLimitExceeded, codeOf(agent.Pay(ctx, payment(rules.CashIn, customer, 501), rightPIN)))
	must(agent.Pay(ctx, w.consented(customer, 2000), rightPIN))(t)
	assert.Equal(t, ledgerapi.CodeLimitExceeded, codeOf(agent.Pay(ctx, w.consented(customer, 501), rightPIN)))
	float := api.FloatRequest{AgentID: agent.ID, Currency: money.XAF, Amount: 6001, PIN: rightPIN}
	assert.Equal(t, ledgerapi.CodeLimitExceeded, codeOf(n.master.FundAgent(ctx, newKey(), n.ID, float)))
}

func TestAMasterAgentManagesOnlyTheirOwnAgents(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	own, rival := w.network(0), w.network(5000)
	float := func(agent user, amount money.Amount) api.FloatRequest {
		return api.FloatRequest{AgentID: agent.ID, Currency: money.XAF, Amount: amount, PIN: rightPIN}
	}

	must(own.master.FundAgent(ctx, newKey(), own.ID, float(own.agent, 3000)))(t)
	must(own.master.RecallFloat(ctx, newKey(), own.ID, float(own.agent, 1000)))(t)
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, codeOf(own.master.RecallFloat(ctx, newKey(), own.ID, float(own.agent, 2001))))
	assert.Equal(t, problem.InvalidRequest, codeOf(own.master.FundAgent(ctx, "", own.ID, float(own.agent, 1))))
	assert.EqualValues(t, 998_000, must(own.master.OrganizationBalances(ctx, own.ID))(t).Main(money.XAF).Balance)
	assert.Equal(t, api.TypeFloatRecall, must(own.master.OrganizationHistory(ctx, own.ID, api.HistoryQuery{Currency: money.XAF}))(t).Items[0].Type)

	floats, page := map[api.UserID]money.Balance{}, httpapi.PageQuery{Limit: 1}
	for range 2 {
		agents := must(own.master.Agents(ctx, own.ID, page))(t)
		floats[agents.Items[0].ID], page.Cursor = api.Balances{Accounts: agents.Items[0].Accounts}.Main(money.XAF).Balance, agents.NextCursor
	}
	assert.Equal(t, map[api.UserID]money.Balance{own.master.ID: 0, own.agent.ID: 2000}, floats)
	assert.Empty(t, page.Cursor)

	for _, code := range []problem.Code{
		codeOf(own.master.RecallFloat(ctx, newKey(), own.ID, float(rival.agent, 1))),
		codeOf(own.master.RecallFloat(ctx, newKey(), rival.ID, float(rival.agent, 1))),
		codeOf(own.master.FundAgent(ctx, newKey(), own.ID, float(w.client(0), 1))),
		codeOf(own.master.Organization(ctx, rival.ID)),
		codeOf(own.master.OrganizationBalances(ctx, rival.ID)),
		codeOf(own.master.OrganizationHistory(ctx, rival.ID, api.HistoryQuery{Currency: money.XAF})),
		codeOf(own.master.Agents(ctx, rival.ID, httpapi.PageQuery{})),
	} {
		assert.Equal(t, problem.NotFound, code)
	}
	assert.Equal(t, rival.Organization, must(w.Organization(ctx, rival.ID))(t))
	assert.Len(t, must(w.Organizations(ctx, httpapi.PageQuery{}))(t).Items, 2)
}
