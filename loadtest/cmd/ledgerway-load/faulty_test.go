package main

import (
	"bytes"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/loadtest/internal/check"
	"github.com/ledgerway/ledgerway/loadtest/internal/doublespend"
	"github.com/ledgerway/ledgerway/loadtest/internal/report"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

const (
	keyHeader = "X-Idempotency-Key"
	noFunds   = `{"status":422,"code":"insufficient_funds"}`
)

// once spoils the first request to a path.
func once(suffix string, fault func(*exchange)) func(*exchange) {
	var done atomic.Bool
	return func(e *exchange) {
		if e.is(suffix) && done.CompareAndSwap(false, true) {
			fault(e)
		}
	}
}

func add(content object, member string, amount float64) {
	content[member] = content[member].(float64) + amount
}

// lendsWithoutLimit keeps books that add up, but lets every balance go far below zero.
func lendsWithoutLimit(e *exchange) {
	const credit = 500_000
	switch {
	case e.is("/sandbox/users"):
		e.editRequest(func(request object) { add(request, "balance", credit) })
	case e.is("/entries"):
		e.editReply(func(page object) {
			add(page["items"].([]any)[0].(object), "amount", -credit)
			for _, line := range page["items"].([]any) {
				add(line.(object), "balanceAfter", -credit)
			}
		})
	case e.request.Method == http.MethodGet && !e.is("/holds"):
		e.editReply(func(account object) {
			if account["balance"] != nil {
				add(account, "balance", -credit)
			}
		})
	}
}

func atLemonway(change func(transactions []any) []any) func(*exchange) {
	return func(e *exchange) {
		if e.is("/transactions") {
			e.editReply(func(page object) { page["transactions"] = change(page["transactions"].([]any)) })
		}
	}
}

func inTransactions(change func(legs []any) []any) func(*exchange) {
	return func(e *exchange) {
		if filepath.Base(filepath.Dir(e.request.URL.Path)) == "transactions" {
			e.editReply(func(transaction object) { transaction["entries"] = change(transaction["entries"].([]any)) })
		}
	}
}

// inventsMoney adds a credit, on somebody else's account, to each transaction without a fee.
var inventsMoney = inTransactions(func(legs []any) []any {
	if len(legs) > 2 {
		return legs
	}
	credit := maps.Clone(legs[1].(object))
	credit["accountId"] = ledgerapi.SystemAccount(ledgerapi.AccountSuspense, money.XAF).String()
	return append(legs, credit)
})

func inFeeAccount(change func(lines []any) []any) func(*exchange) {
	return func(e *exchange) {
		if e.is(ledgerapi.SystemAccount(ledgerapi.AccountFeeCollection, money.XAF).String() + "/entries") {
			e.editReply(func(page object) { page["items"] = change(page["items"].([]any)) })
		}
	}
}

func refuses(suffix string, code problem.Code) func(*exchange) {
	return func(e *exchange) {
		if e.is(suffix) {
			e.answer(http.StatusConflict, `{"status":409,"code":"`+string(code)+`"}`)
		}
	}
}

func TestEachFaultyTargetIsCaught(t *testing.T) {
	t.Parallel()
	sound := deploy(t)
	for _, target := range []struct {
		name, scenario string
		want           check.Kind
		fault          func(*exchange)
	}{
		{"it lets balances go below zero", "holds", check.Overdraft, lendsWithoutLimit},
		{"it pays twice, and the total is conserved", "ledger-batches", check.AppliedTwice, once("/transfer-batches", func(e *exchange) {
			e.forward()
			e.request.Header.Set(keyHeader, "again-"+e.request.Header.Get(keyHeader))
			e.forward()
		})},
		{"it acknowledges and forgets", "confirm-race", check.Lost, once("/confirm", func(e *exchange) {
			e.answer(http.StatusOK, `{"status":"SUCCEEDED","reference":"NXPTX2701020000000"}`)
		})},
		{"it pays and says no", "confirm-race", check.RefusedApplied, once("/confirm", func(e *exchange) {
			e.forward()
			e.answer(http.StatusUnprocessableEntity, noFunds)
		})},
		{"it refuses a funded payer", "hot-fee", check.FalseRefusal, once("/confirm", func(e *exchange) {
			e.answer(http.StatusUnprocessableEntity, noFunds)
		})},
		{"it ignores keys", "replay", check.ReplayDiffers, func(e *exchange) {
			if e.is("/confirm") {
				e.request.Header.Del(keyHeader)
			}
		}},
		{"it takes a fee that reaches nobody", "confirm-race", check.Unbalanced, inTransactions(func(legs []any) []any { return legs[:3] })},
		{"it credits the fee to the payee", "hot-fee", check.Unbalanced, inTransactions(func(legs []any) []any {
			legs[3].(object)["accountId"] = legs[1].(object)["accountId"]
			return legs
		})},
		{"it loses an update of the fee account", "hot-fee", check.Unbalanced, inFeeAccount(func(lines []any) []any {
			for _, line := range lines[1:] {
				add(line.(object), "balanceAfter", -lines[0].(object)["amount"].(float64))
			}
			return lines
		})},
		{"the fee account never gets its fees", "hot-fee", check.Unbalanced, inFeeAccount(func([]any) []any { return nil })},
		{"it invents money beside a hold", "holds", check.Unbalanced, inventsMoney},
		{"it invents money beside a EUR payment", "gift-card", check.Unbalanced, inventsMoney},
		{"it invents money beside transfers in volume", "ledger-batches", check.Unbalanced, inventsMoney},
		{"it calls a free code locked", "qr-code", check.FalseRefusal, refuses("/intents", ledgerapi.CodeQRCodeLocked)},
		{"it creates no intent with a deadline", "confirm-expiry", check.FalseRefusal, refuses("/sandbox/intents", ledgerapi.CodeIllegalTransition)},
		{"it releases nothing", "holds", check.LeakedHold, func(e *exchange) {
			if e.is("/release") {
				e.answer(http.StatusOK, `{"status":"released"}`)
			} else if e.is("/capture") {
				e.answer(http.StatusConflict, `{"status":409,"code":"hold_released"}`)
			}
		}},
		{"Lemonway got the debits backwards", "lost-replies", check.OutOfOrder, atLemonway(func(all []any) []any {
			slices.Reverse(all)
			return all
		})},
		{"Lemonway paid twice", "gift-card", check.AppliedTwice, atLemonway(func(all []any) []any { return append(all, all...) })},
		{"Lemonway never paid", "gift-card", check.Lost, atLemonway(func([]any) []any { return nil })},
		{"it says locked, and still takes the right PIN", "pin-guessing", check.PINGuessed, func(e *exchange) {
			if e.is("/verify-pin") && bytes.Contains(e.body, []byte(`"pin":"9`)) {
				e.answer(http.StatusLocked, `{"status":423,"code":"pin_locked"}`)
			}
		}},
		{"it sells bricks that do not exist", "last-bricks", check.QuotaExceeded, once("/properties", func(e *exchange) {
			e.editRequest(func(property object) { add(property, "bricks", 100) })
		})},
	} {
		t.Run(target.name, func(t *testing.T) {
			t.Parallel()
			history := filepath.Join(t.TempDir(), "history.gz")
			result, code := doubleSpend(t, spoiled(t, sound, target.fault), func(c *doubleSpendCommand) {
				// With one client, the seed alone decides which request meets the fault.
				c.Play.Scenarios, c.Play.Clients, c.Play.History = []string{target.scenario}, 1, history
			})
			assert.Equal(t, check.Fail, result.Verdict)
			assert.Equal(t, 1, code)
			at := slices.IndexFunc(result.Anomalies, func(anomaly check.Anomaly) bool { return anomaly.Kind == target.want })
			require.GreaterOrEqual(t, at, 0, "it found %v: %s", result.AnomalyCounts, result.Reason)
			assert.NotEmpty(t, result.Anomalies[at].Witnesses)

			again := checkCommand{History: history, Files: report.Files{JSON: filepath.Join(t.TempDir(), "again.json")}}
			assert.Equal(t, 1, exitCode(again.Run()))
			assert.Equal(t, result.AnomalyCounts, readJSON[doublespend.Result](t, again.Files.JSON).AnomalyCounts)
		})
	}
}

func TestTooManyGuessesAreCaught(t *testing.T) {
	t.Parallel()
	result, _ := doubleSpend(t, deploy(t, func(c *orchestrator.Config) { c.MaxAttempts = 6 }), only("pin-guessing"))
	assert.Equal(t, []check.Kind{check.PINGuessed}, slices.Collect(maps.Keys(result.AnomalyCounts)))
}
