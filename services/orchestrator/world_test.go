package orchestrator_test

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	"github.com/ledgerway/ledgerway/services/orchestrator"
	api "github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratortest"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/pgtest"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const (
	rightPIN         = orchestratortest.PIN
	wrongPIN api.PIN = "000000"
)

var newKey = orchestratortest.Key

type (
	user    = orchestratortest.User
	setting = func(*orchestrator.Config)
)

// world is a sandbox with a ledger and one orchestrator, on the example rules.
type world struct {
	*orchestratortest.Orchestrator
	t        *testing.T
	db       *pgtest.Database
	ledger   *ledgertest.Ledger
	settings []setting
}

func newWorld(t *testing.T, settings ...setting) *world {
	t.Helper()
	return worldOn(t, pgtest.NewSandbox(t), settings...)
}

func worldOn(t *testing.T, db *pgtest.Database, settings ...setting) *world {
	t.Helper()
	w := &world{t: t, db: db, ledger: ledgertest.Start(t, db), settings: append([]setting{orchestratortest.WithRules(t, rules.Example)}, settings...)}
	w.Orchestrator = w.replica()
	return w
}

// replica starts another orchestrator, like the first but for these settings.
func (w *world) replica(settings ...setting) *orchestratortest.Orchestrator {
	w.t.Helper()
	return orchestratortest.Start(w.t, w.db, w.ledger.URL, append(w.settings[:len(w.settings):len(w.settings)], settings...)...)
}

func (w *world) one(request api.SandboxUsersRequest) user {
	w.t.Helper()
	request.Count, request.Currency = 1, cmp.Or(request.Currency, money.XAF)
	return w.Users(w.t, request)[0]
}

func (w *world) client(balance money.Amount) user {
	return w.one(api.SandboxUsersRequest{Balance: balance})
}

func (w *world) basicClient(balance money.Amount) user {
	return w.one(api.SandboxUsersRequest{Balance: balance, Tier: rules.TierBasic})
}

func (w *world) agent(float money.Amount) user {
	return w.one(api.SandboxUsersRequest{Balance: float, Role: api.RoleAgent})
}

// network is an organization with a master agent and an agent.
type network struct {
	api.SandboxOrganization
	master, agent user
}

func (w *world) network(float money.Amount) network {
	w.t.Helper()
	organization := must(w.SandboxOrganization(w.t.Context(), "", api.SandboxOrganizationRequest{Currency: money.XAF, Balance: 1_000_000}))(w.t)
	member := func(role api.Role) user {
		return w.one(api.SandboxUsersRequest{Balance: float, Role: role, OrganizationID: organization.ID})
	}
	return network{organization, member(api.RoleMasterAgent), member(api.RoleAgent)}
}

func (w *world) balance(account ledgerapi.AccountID) money.Balance {
	w.t.Helper()
	return must(w.ledger.Account(w.t.Context(), account))(w.t).Balance
}

// seq moves with every change to the books.
func (w *world) seq() int64 { return must(w.ledger.Deployment(w.t.Context()))(w.t).Seq }

func payment(paymentType rules.PaymentType, counterparty user, amount money.Amount) api.IntentRequest {
	return api.IntentRequest{IdempotencyKey: newKey(), Type: paymentType, CounterpartyID: counterparty.ID, Currency: money.XAF, Amount: amount}
}

func (w *world) created(by user, request api.IntentRequest) ledgerapi.IntentID {
	w.t.Helper()
	return must(by.CreateIntent(w.t.Context(), request))(w.t).ID
}

func (w *world) verified(by user, request api.IntentRequest) ledgerapi.IntentID {
	w.t.Helper()
	return must(by.VerifyPIN(w.t.Context(), "", w.created(by, request), rightPIN))(w.t).ID
}

// otpSent returns a cash-out that waits for its code, and that code.
func (w *world) otpSent(agent, customer user, amount money.Amount) (ledgerapi.IntentID, string) {
	w.t.Helper()
	intent := must(agent.SendOTP(w.t.Context(), "", w.created(agent, payment(rules.CashOut, customer, amount))))(w.t).ID
	return intent, must(w.SandboxOTP(w.t.Context(), intent))(w.t).Code
}

// consented is a cash-out request that carries the customer's fresh code.
func (w *world) consented(customer user, amount money.Amount) api.IntentRequest {
	w.t.Helper()
	code := must(customer.CashOutCode(w.t.Context(), "", api.CashOutCodeRequest{Currency: money.XAF, Amount: amount, PIN: rightPIN}))(w.t)
	return api.IntentRequest{IdempotencyKey: newKey(), Type: rules.CashOut, QRToken: code.Token, Currency: money.XAF, Amount: amount}
}

var serial atomic.Int64

// enrolment describes someone who is not enrolled yet.
func enrolment() api.EnrolRequest {
	n := serial.Add(1)
	return api.EnrolRequest{
		Subject: api.Subject(fmt.Sprint("person-", n)), Phone: fmt.Sprintf("+23767%07d", n),
		Profile: api.Profile{FirstName: "Hélène Marie", LastName: "N'Goma", Country: "CM", Currencies: []money.Currency{money.XAF}},
	}
}

// enrolled enrols a person, who has no PIN yet.
func (w *world) enrolled(request api.EnrolRequest) user {
	w.t.Helper()
	made := must(w.Enrol(w.t.Context(), "", request))(w.t)
	token := orchestratortest.Token(w.t, made.Subject, made.Role)
	return user{SandboxUser: api.SandboxUser{ID: made.ID, Subject: made.Subject, Phone: made.Phone, Token: token}, Client: w.As(token)}
}

func must[Value any](value Value, err error) func(testing.TB) Value {
	return func(t testing.TB) Value {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}

// refusal is the problem that a call ended with; its code is "" for a success.
func refusal[Value any](_ Value, err error) *problem.Problem {
	if p, ok := errors.AsType[*problem.Problem](err); ok {
		return p
	}
	if err != nil {
		return &problem.Problem{Code: problem.Code(err.Error())}
	}
	return &problem.Problem{}
}

func codeOf[Value any](value Value, err error) problem.Code { return refusal(value, err).Code }

// inParallel runs count calls at once, and tallies how they ended.
func inParallel(count int, call func(i int) problem.Code) map[problem.Code]int {
	codes := make([]problem.Code, count)
	var running sync.WaitGroup
	for i := range count {
		running.Go(func() { codes[i] = call(i) })
	}
	running.Wait()
	tally := map[problem.Code]int{}
	for _, code := range codes {
		tally[code]++
	}
	return tally
}

func post(t testing.TB, as *api.Client, path string, key idempotency.Key, body any) api.Response {
	t.Helper()
	encoded, raw := body.([]byte)
	if !raw && body != nil {
		encoded = must(json.Marshal(body))(t)
	}
	return must(as.Send(t.Context(), http.MethodPost, path, key, encoded))(t)
}

func stepPath(intent ledgerapi.IntentID, step string) string {
	return "/v1/intents/" + intent.String() + "/" + step
}

// operation is a route as the OpenAPI document describes it.
type operation struct {
	ID          string     `json:"operationId"`
	Description string     `json:"description"`
	Roles       []api.Role `json:"x-roles"`
	method      string
	path        string
}

func (w *world) operations() (all []operation) {
	w.t.Helper()
	document := must(api.Get[struct {
		Paths map[string]map[string]operation `json:"paths"`
	}](w.t.Context(), w.Client, "/openapi.json", nil))(w.t)
	for path, methods := range document.Paths {
		for method, op := range methods {
			op.method, op.path = strings.ToUpper(method), path
			all = append(all, op)
		}
	}
	require.NotEmpty(w.t, all)
	return all
}
