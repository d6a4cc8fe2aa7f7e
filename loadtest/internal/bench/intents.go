package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/ledgerway/ledgerway/loadtest/internal/meter"
	"github.com/ledgerway/ledgerway/loadtest/internal/target"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// intents prepares payments through the public API.
func intents(ctx context.Context, sandbox *target.Sandbox, config Config) (func(int) step, error) {
	users, err := sandbox.Users(ctx, config.Accounts, money.XAF, openingBalance)
	if err != nil {
		return nil, err
	}
	// eachUserOnce has every user pay the next one.
	eachUserOnce := func(urls []string) func(int) step {
		var turn atomic.Int64
		return func(n int) step {
			conn := connect(urls, n)
			return func() (int, error) {
				payer := int(turn.Add(1)) - 1
				if payer >= len(users) {
					return 0, errExhausted
				}
				return 1, pay(conn, users[payer], users[(payer+1)%len(users)])
			}
		}
	}
	if config.FirstPINs {
		return eachUserOnce(sandbox.URLs), nil
	}

	// A returning payer is one whose PIN the replica has seen lately.
	for _, url := range sandbox.URLs {
		if warmUp := drive(ctx, Config{Clients: 8, Duration: time.Hour}, eachUserOnce([]string{url}), meter.New()); warmUp.Errors > 0 {
			return nil, fmt.Errorf("have each user pay once: %s", warmUp.FirstError)
		}
	}
	return func(n int) step {
		conn := connect(sandbox.URLs, n)
		return func() (int, error) {
			payer, payee := twoOf(len(users))
			return 1, pay(conn, users[payer], users[payee])
		}
	}, nil
}

func pay(conn *connection, payer, payee orchestratorapi.SandboxUser) error {
	var intent struct {
		ID     string                 `json:"id"`
		Status ledgerapi.IntentStatus `json:"status"`
	}
	send := func(path string, body []byte) error {
		reply, err := conn.post(path, payer.Token, body)
		if err != nil {
			return err
		}
		return json.Unmarshal(reply, &intent)
	}
	err := send("/v1/intents", fmt.Appendf(nil, `{"type":"P2P","counterpartyId":"%s","currency":"XAF","amount":%d}`, payee.ID, 500+rand.IntN(1000)))
	if err == nil {
		err = send("/v1/intents/"+intent.ID+"/verify-pin", []byte(`{"pin":"`+target.PIN+`"}`))
	}
	if err == nil {
		err = send("/v1/intents/"+intent.ID+"/confirm", nil)
	}
	if err == nil && intent.Status != ledgerapi.IntentSucceeded {
		return fmt.Errorf("intent %s is %s after its confirmation", intent.ID, intent.Status)
	}
	return err
}
