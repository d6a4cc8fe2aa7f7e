package simulator_test

import (
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/simulator"
	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/simtest"
)

const (
	patience = time.Minute
	tick     = 5 * time.Millisecond
)

type object = map[string]any

type balances = map[string]control.Cents

// partner calls Lemonway's routes as an integrator would, knowing only the wire format.
type partner struct {
	*simtest.Sim
	t     testing.TB
	token string
	http  *http.Client
}

// start gives alice 100 euros and bob none.
func start(t testing.TB, settings control.Settings) *partner {
	return connect(t, simtest.StartWith(t, simulator.Config{Seed: control.Seed{
		Settings: &settings,
		Wallets:  []control.Wallet{{ID: "alice", Balance: 10_000}, {ID: "bob"}},
	}}))
}

func connect(t testing.TB, sim *simtest.Sim) *partner {
	p := &partner{Sim: sim, t: t, http: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	t.Cleanup(p.http.CloseIdleConnections)
	p.token = p.askToken().text("access_token")
	return p
}

// in returns the same partner, token included, in another world.
func (p *partner) in(env string) *partner {
	other := *p
	other.Sim = &simtest.Sim{Client: p.World(env), URL: p.URL, APIKey: p.APIKey}
	return &other
}

// reply has an err, and nothing else, when the connection failed.
type reply struct {
	t      testing.TB
	status int
	header http.Header
	body   string
	err    error
}

func (p *partner) send(method, url, body string, headers ...string) reply {
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	require.NoError(p.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := p.http.Do(request)
	if err != nil {
		return reply{t: p.t, err: err}
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return reply{p.t, response.StatusCode, response.Header, string(content), err}
}

func (p *partner) askToken() reply {
	return p.send(http.MethodPost, p.TokenURL(), "grant_type=client_credentials",
		"Authorization", "Basic "+p.APIKey, "Content-Type", "application/x-www-form-urlencoded")
}

func (p *partner) headers() []string {
	return []string{"Authorization", "Bearer " + p.token, "PSU-IP-Address", "192.0.2.1"}
}

func (p *partner) do(method, path string, body object) reply {
	encoded, err := json.Marshal(body)
	require.NoError(p.t, err)
	return p.send(method, p.BaseURL()+"/v2"+path, string(encoded), p.headers()...)
}

func (p *partner) get(path string) reply {
	return p.send(http.MethodGet, p.BaseURL()+"/v2"+path, "", p.headers()...)
}

func (p *partner) post(path string, body object) reply { return p.do(http.MethodPost, path, body) }
func (p *partner) put(path string, body object) reply  { return p.do(http.MethodPut, path, body) }

func transfer(from, to string, amount int, reference string) object {
	return object{"debitAccountId": from, "creditAccountId": to, "amount": amount, "reference": reference}
}

// pay sends from alice to bob.
func (p *partner) pay(amount int, reference string) reply {
	return p.post("/p2p", transfer("alice", "bob", amount, reference))
}

func (p *partner) script(faults ...control.Fault) {
	require.NoError(p.t, p.AddFaults(p.t.Context(), faults...))
}

// advance also renews the token, which may not outlive the move.
func (p *partner) advance(by time.Duration) {
	require.NoError(p.t, p.AdvanceClock(p.t.Context(), by))
	p.token = p.askToken().text("access_token")
}

func (p *partner) seed(wallets ...control.Wallet) {
	require.NoError(p.t, p.SeedWallets(p.t.Context(), wallets...))
}

func (p *partner) credit(in control.MoneyIn) control.Transaction {
	tx, err := p.Credit(p.t.Context(), in)
	require.NoError(p.t, err)
	return tx
}

func (p *partner) journal() []control.Request {
	entries, err := p.Journal(p.t.Context())
	require.NoError(p.t, err)
	return entries
}

// balances also checks that the books explain every cent.
func (p *partner) balances() balances {
	p.t.Helper()
	books, err := p.Books(p.t.Context())
	require.NoError(p.t, err)
	var sum control.Cents
	for _, wallet := range books.Wallets {
		sum += wallet.Balance
	}
	require.Equal(p.t, books.Opening+books.MoneyIn-books.MoneyOut-books.Chargebacks, sum)
	return books.Balances()
}

func (p *partner) requireBobHas(amount int) {
	p.t.Helper()
	require.EqualValues(p.t, amount, p.balances()["bob"])
}

// awaitHit waits until the first fault of the script has caught a request.
func (p *partner) awaitHit() {
	require.Eventually(p.t, func() bool {
		faults, err := p.Faults(p.t.Context())
		return err == nil && faults[0].Hits > 0
	}, patience, tick)
}

// all returns the values at a dotted path, going through every list on the way.
func (r reply) all(path string) []any {
	r.t.Helper()
	require.NoError(r.t, r.err)
	var root any
	require.NoError(r.t, json.Unmarshal([]byte(r.body), &root), r.body)
	found := []any{root}
	for name := range strings.SplitSeq(path, ".") {
		var next []any
		for _, node := range found {
			switch child := node.(object)[name].(type) {
			case nil:
			case []any:
				next = append(next, child...)
			default:
				next = append(next, child)
			}
		}
		found = next
	}
	return found
}

func (r reply) one(path string) any {
	r.t.Helper()
	found := r.all(path)
	require.Len(r.t, found, 1, "%s in %s", path, r.body)
	return found[0]
}

func (r reply) text(path string) string { return r.one(path).(string) }
func (r reply) number(path string) int  { return int(r.one(path).(float64)) }

func (r reply) numbers(path string) []int {
	numbers := []int{}
	for _, value := range r.all(path) {
		numbers = append(numbers, int(value.(float64)))
	}
	return numbers
}

func (r reply) ids() []int { return r.numbers("transactions.value.id") }

// code is the business error, or 0.
func (r reply) code() int {
	r.t.Helper()
	require.Equal(r.t, http.StatusOK, r.status, r.body)
	if len(r.all("error")) == 0 {
		return 0
	}
	return r.number("error.code")
}

func (r reply) ok() reply {
	r.t.Helper()
	require.Zero(r.t, r.code(), r.body)
	return r
}

// requireBadInput expects Lemonway's unwrapped error, naming the field.
func (r reply) requireBadInput(field string) {
	r.t.Helper()
	require.Equal(r.t, http.StatusBadRequest, r.status, r.body)
	require.Equal(r.t, 234, r.number("code"))
	require.Contains(r.t, r.text("message"), field)
}

var unixDate = regexp.MustCompile(`("date"|"executionDate"):\d{10}`)

// requireJSON compares the whole body, with every Unix date read as 1.
func (r reply) requireJSON(expected string) {
	r.t.Helper()
	require.JSONEq(r.t, expected, unixDate.ReplaceAllString(r.body, "$1:1"))
}

func requireRefusal(t *testing.T, err error, status int, mention string) {
	t.Helper()
	var refusal *control.Error
	require.ErrorAs(t, err, &refusal)
	require.Equal(t, status, refusal.Status)
	require.ErrorContains(t, err, mention)
}
