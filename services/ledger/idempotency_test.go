package ledger_test

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// write is a request that would succeed, and another for the same route that differs from it.
type write struct{ path, body, otherPath, otherBody string }

// writeSamples has a fresh pair of requests for each write route, by operation id.
func (f *fixture) writeSamples() map[string]func() write {
	payer, payee, euros := f.xaf(1_000_000), f.xaf(0), f.eur(0)
	bodies := func(path string, body, other any) write { return write{path, encode(body), path, encode(other)} }
	holds := func(action string) func() write {
		path := func() string {
			return "/holds/" + must(f.PlaceHold(f.ctx, alice, hold(money.XAF, payer, payee, 1))).ID.String() + action
		}
		return func() write { return write{path: path(), otherPath: path()} }
	}
	wallet := func() ledgerapi.WalletRequest {
		return ledgerapi.WalletRequest{OwnerType: ledgerapi.OwnerUser, OwnerID: uuid.NewString(), Accounts: []ledgerapi.AccountSpec{{Type: ledgerapi.AccountMain, Currency: money.XOF}}}
	}
	batch := func(amount money.Amount) ledgerapi.BatchRequest {
		return ledgerapi.BatchRequest{Mode: ledgerapi.BatchAtomic, Transfers: []ledgerapi.TransferRequest{transfer(payer, payee, amount)}}
	}
	holdBatch := func() ledgerapi.HoldBatchRequest {
		return ledgerapi.HoldBatchRequest{Place: []ledgerapi.HoldPlacement{{HoldRequest: hold(money.XAF, payer, payee, 1)}}}
	}
	keyed := func(amount money.Amount) ledgerapi.IntentRequest {
		request := intent(money.XAF, payer, payee, amount)
		request.IdempotencyKey = "$KEY"
		return request
	}
	reversal := func() string { return "/transactions/" + f.pay(payer, payee, 1).ID.String() + "/reversal" }
	return map[string]func() write{
		"openWallet":    func() write { return bodies("/wallets", wallet(), wallet()) },
		"transfer":      func() write { return bodies("/transfers", transfer(payer, payee, 1), transfer(payer, payee, 2)) },
		"transferBatch": func() write { return bodies("/transfer-batches", batch(1), batch(2)) },
		"reverse":       func() write { return write{path: reversal(), otherPath: reversal()} },
		"createIntent":  func() write { return bodies("/intents", keyed(1), keyed(2)) },
		"placeHold": func() write {
			return bodies("/holds", hold(money.XAF, payer, payee, 1), hold(money.XAF, payer, payee, 1))
		},
		"captureHold": holds("/capture"),
		"releaseHold": holds("/release"),
		"holdBatch":   func() write { return bodies("/hold-batches", holdBatch(), holdBatch()) },
		"book": func() write {
			return bodies("/bookings", booking(ledgerapi.TypeMoneyIn, 1, euros), booking(ledgerapi.TypeMoneyIn, 1, euros))
		},
		"setAccountStatus": func() write {
			return bodies("/accounts/"+f.xaf(0).String()+"/status", ledgerapi.StatusRequest{Status: ledgerapi.AccountBlocked}, ledgerapi.StatusRequest{Status: ledgerapi.AccountClosed})
		},
		"transition": func() write {
			return bodies("/intents/"+f.create(intent(money.XAF, payer, payee, 1)).ID.String()+"/transition",
				ledgerapi.TransitionRequest{To: pinVerified}, ledgerapi.TransitionRequest{To: canceled})
		},
	}
}

func (f *fixture) post(actor, key, path, body string) (int, string) {
	return f.send(http.MethodPost, ledgerapi.Prefix+path, strings.ReplaceAll(body, "$KEY", key), "X-Actor", actor, "X-Idempotency-Key", key)
}

// respell writes the same JSON with other spacing and another order of members.
func respell(body string) string {
	var members map[string]any
	if json.Unmarshal([]byte(body), &members) != nil {
		return body
	}
	return " " + string(must(json.Marshal(members, json.Deterministic(true)))) + "\n"
}

func TestIdempotencyIsAlikeOnEveryWriteRoute(t *testing.T) {
	f := start(t, withoutSweeper)
	samples := f.writeSamples()
	var document struct {
		Paths map[string]map[string]struct {
			OperationID string `json:"operationId"`
		} `json:"paths"`
	}
	_, text := f.send(http.MethodGet, "/openapi.json", "")
	require.NoError(t, json.Unmarshal([]byte(text), &document))
	var routes []string
	for _, methods := range document.Paths {
		for method, operation := range methods {
			if method != "get" {
				routes = append(routes, operation.OperationID)
			}
		}
	}
	require.ElementsMatch(t, routes, slices.Collect(maps.Keys(samples)))

	for route, sample := range samples {
		key, w := uuid.NewString(), sample()
		status, first := f.post("alice", key, w.path, w.body)
		require.Less(t, status, 300, "%s: %s", route, first)
		before := f.written()

		replayStatus, replay := f.post("alice", key, w.path, respell(w.body))
		assert.Equal(t, status, replayStatus, route)
		assert.Equal(t, first, replay, route)
		for _, other := range [][2]string{{w.otherPath, w.otherBody}, {"/holds/" + uuid.NewString() + "/release", ""}} {
			status, reply := f.post("alice", key, other[0], other[1])
			assert.Equal(t, http.StatusUnprocessableEntity, status, route)
			assert.Contains(t, reply, problem.KeyReused, route)
		}
		assert.Equal(t, before, f.written(), route)
		assert.Equal(t, first, string(must(f.StoredReplies(f.ctx, "alice", idempotency.Key(key)))[0].Body), route)

		_, bobs := f.post("bob", key, w.otherPath, w.otherBody)
		assert.NotContains(t, bobs, problem.KeyReused, route)

		key, w = uuid.NewString(), sample()
		outcomes := f.race(8, func(i int, _ *ledgertest.Ledger) error {
			if status, _ := f.post("alice", key, []string{w.path, w.otherPath}[i%2], []string{w.body, w.otherBody}[i%2]); status >= 300 {
				return errors.New(strconv.Itoa(status))
			}
			return nil
		})
		assert.Equal(t, map[problem.Code]int{"": 4, "422": 4}, outcomes, route)
	}
}

func TestTwoBodiesRacingOnOneKeyHaveOneEffect(t *testing.T) {
	f := start(t)
	origin, payee := fresh(), f.xaf(0)
	assert.Equal(t, map[problem.Code]int{"": 1, problem.KeyReused: 19}, f.race(20, func(i int, replica *ledgertest.Ledger) error {
		return errOf(replica.Transfer(f.ctx, origin, transfer(treasury, payee, money.Amount(i+1))))
	}))
	assert.Len(t, must(f.Entries(f.ctx, payee, ledgerapi.EntriesQuery{})).Items, 1)
}

func TestRefusalIsReplayedUntilItsKeyExpires(t *testing.T) {
	f := start(t, withoutSweeper)
	origin, request := fresh(), transfer(f.xaf(0), f.xaf(0), 10)
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, code(f.Transfer(f.ctx, origin, request)))
	f.pay(treasury, request.PayerAccountID, 10)
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, code(f.Transfer(f.ctx, origin, request)))
	assert.WithinDuration(t, time.Now().Add(48*time.Hour), must(f.StoredReplies(f.ctx, "", origin.Key))[0].ExpiresAt, 10*time.Minute)

	f.db.Exec(t, `UPDATE ledger_wallet.idempotency_keys SET expires_at = now()`)
	assert.Equal(t, must(f.Transfer(f.ctx, origin, request)), must(f.Transfer(f.ctx, origin, request)))
}

func TestEndClientsFingerprintDecidesWhatIsAReplay(t *testing.T) {
	f := start(t)
	origin, request := alice, intent(money.XAF, f.xaf(0), f.xaf(0), 10)
	origin.Fingerprint = idempotency.FingerprintOf("POST", "/v1/intents", "pay 10")
	first := must(f.CreateIntent(f.ctx, origin, request))
	request.Fee = 3 // the rules have changed
	assert.Equal(t, first, must(f.CreateIntent(f.ctx, origin, request)))
}
