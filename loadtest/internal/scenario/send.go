package scenario

import (
	"context"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/ledgerway/ledgerway/loadtest/internal/history"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/loop"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// attemptTimeout is long, so that a deployment that is only slow fails no request.
const attemptTimeout = time.Minute

// request is a write if it has a key, and otherwise a read.
type request struct {
	replicas    []*orchestratorapi.Client
	token, path string
	key         string
	body        any
	// operations is how many of the scenario's operations it carries.
	operations int
}

// answer has the members that matter of any reply about a payment.
type answer struct {
	history.Call `json:"-"`

	ID                  string       `json:"id"`
	WalletTransactionID string       `json:"walletTransactionId"`
	Fee                 money.Amount `json:"fee"`
}

func (t *trial) newKey() string { return t.name + "-" + strconv.FormatInt(t.keys.Add(1), 36) }

func (t *trial) get(token, path string) request {
	return request{replicas: t.Reach.Orchestrators, token: token, path: path}
}

func (t *trial) post(token, path string, body any) request {
	return request{replicas: t.Reach.Orchestrators, token: token, path: path, key: t.newKey(), body: body}
}

func (t *trial) postLedger(path string, body any) request {
	return request{replicas: t.Reach.Ledgers, token: t.Reach.ServiceToken(), path: ledgerapi.Prefix + path, key: t.newKey(), body: body}
}

func (t *trial) now() history.Micros {
	return history.Micros(time.Since(t.record.Started).Microseconds())
}

// send repeats a request under its key, on one replica after another, until the answer is definite.
// Nothing else settles an unknown outcome. heard is told of every attempt.
func (t *trial) send(r request, heard func(history.Call, []byte)) (orchestratorapi.Response, error) {
	method, body := http.MethodGet, []byte(nil)
	if r.key != "" {
		method = http.MethodPost
	}
	if r.body != nil {
		var err error
		if body, err = json.Marshal(r.body); err != nil {
			return orchestratorapi.Response{}, err
		}
	}
	began, turn := time.Now(), int(t.turn.Add(1))
	for attempt := 0; ; attempt++ {
		call := history.Call{Key: r.key, Replica: (turn + attempt) % len(r.replicas), Sent: t.now()}
		ctx, cancel := context.WithTimeout(t.ctx, attemptTimeout)
		response, err := r.replicas[call.Replica].As(r.token).Send(ctx, method, r.path, idempotency.Key(r.key), body)
		cancel()
		if call.Answered = t.now(); err == nil {
			call.Status, call.Digest = response.Status, crc32.ChecksumIEEE(response.Body)
		}
		heard(call, response.Body)
		t.count(r, call)
		if call.Definite() {
			if r.operations > 0 {
				t.Meter.Add(r.operations, time.Since(began), nil)
			}
			return response, nil
		}
		if err == nil {
			err = fmt.Errorf("%s %s: %w", method, r.path, response.Err())
		}
		t.Meter.Add(0, 0, err)
		wait := min(20*time.Millisecond<<min(attempt, 10), 500*time.Millisecond)
		if problem.Is(err, problem.Overloaded) || call.Status == http.StatusTooManyRequests {
			seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
			wait = max(wait, time.Duration(seconds)*time.Second)
		}
		if time.Since(began)+wait > t.Patience || t.ctx.Err() != nil {
			return response, fmt.Errorf("no answer within %s: %w", t.Patience, err)
		}
		loop.Sleep(t.ctx, wait+rand.N(wait))
	}
}

func (t *trial) count(r request, call history.Call) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.record.Requests++
	if call.Definite() {
		t.record.Operations += int64(r.operations)
	} else if call.Status != http.StatusTooManyRequests {
		t.record.FailedRequests++
	}
}

// fetch makes a request that sets a trial up or reads it back, and must succeed.
func fetch[Out any](t *trial, r request) (out Out, _ error) {
	response, err := t.send(r, func(history.Call, []byte) {})
	if err != nil {
		return out, err
	}
	if err := response.Err(); err != nil {
		return out, fmt.Errorf("%s: %w", r.path, err)
	}
	return out, json.Unmarshal(response.Body, &out)
}

// step makes a request about a payment, and records every attempt. The checker notices one that stays unanswered.
func (t *trial) step(payment *history.Payment, step history.Step, r request) (last answer) {
	if step != history.Read {
		r.operations = 1
	}
	_, _ = t.send(r, func(call history.Call, body []byte) {
		last = readAnswer(call, body)
		last.Step = step
		t.note(payment, last.Call)
	})
	return last
}

func readAnswer(call history.Call, body []byte) answer {
	if !call.Succeeded() {
		var refusal problem.Problem
		_ = json.Unmarshal(body, &refusal) // a proxy's error page has no code
		call.Code = refusal.Code
		return answer{Call: call}
	}
	var reply struct {
		answer
		State       string       `json:"status"`
		Reference   string       `json:"reference"`
		FailureCode problem.Code `json:"failureCode"`
	}
	_ = json.Unmarshal(body, &reply) // a reply that cannot be read claims nothing
	call.State, call.Reference, call.Code = reply.State, reply.Reference, reply.FailureCode
	reply.Call = call
	return reply.answer
}

func (t *trial) note(payment *history.Payment, call history.Call) {
	t.mu.Lock()
	defer t.mu.Unlock()
	payment.Calls = append(payment.Calls, call)
}

// follow reads a payment until it is no longer under way.
func (t *trial) follow(payment *history.Payment, token, path string) {
	for began := time.Now(); time.Since(began) < t.Patience && t.ctx.Err() == nil; {
		if t.step(payment, history.Read, t.get(token, path)).Claim() != history.Accepted {
			return
		}
		loop.Sleep(t.ctx, min(50*time.Millisecond+time.Since(began)/2, time.Second))
	}
}
