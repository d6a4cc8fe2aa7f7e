//go:build chaos && linux

package chaos

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

const pin = "482913"

// probe is a customer who pays through one orchestrator in one currency.
type probe struct {
	payer    *orchestratorapi.Client
	payee    orchestratorapi.UserID
	currency money.Currency
}

func (c *cluster) probes() (probes []probe) {
	for _, orchestrator := range c.orchestrators {
		operator := orchestratorapi.NewClient(orchestrator.direct.url(), c.env["LEDGERWAY_TOKEN"])
		for _, currency := range []money.Currency{money.XAF, money.EUR} {
			var made orchestratorapi.SandboxUsers
			key := idempotency.Key(rand.Text())
			require.NoError(c.t, persist(c.t.Context(), func(ctx context.Context) (err error) {
				made, err = operator.SandboxUsers(ctx, key, orchestratorapi.SandboxUsersRequest{Count: 2, Currency: currency, Balance: 10_000_000, PIN: pin})
				return err
			}))
			probes = append(probes, probe{operator.As(made.Users[0].Token), made.Users[1].ID, currency})
		}
	}
	return probes
}

// persist repeats a call until it succeeds or is refused.
func persist(ctx context.Context, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		if err := call(ctx); err == nil || problem.Refusal(err) != nil || ctx.Err() != nil {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func (p probe) pay(ctx context.Context) error {
	request := orchestratorapi.IntentRequest{IdempotencyKey: idempotency.Key(rand.Text()), Type: rules.P2P, CounterpartyID: p.payee, Currency: p.currency, Amount: 500}
	var intent orchestratorapi.Intent
	return persist(ctx, func(ctx context.Context) (err error) {
		var now orchestratorapi.Intent
		if intent.ID.IsZero() {
			now, err = p.payer.Pay(ctx, request, pin)
		} else {
			now, err = p.payer.Intent(ctx, intent.ID)
		}
		if err != nil {
			return err
		}
		if intent = now; intent.Status != ledgerapi.IntentSucceeded {
			return fmt.Errorf("%s intent %s is %s", p.currency, intent.ID, intent.Status)
		}
		return nil
	})
}

// timeToResume is how long it takes until every probe has made a whole new payment.
func (c *cluster) timeToResume(probes []probe) time.Duration {
	began := time.Now()
	var paying sync.WaitGroup
	for _, p := range probes {
		paying.Go(func() { assert.NoError(c.t, p.pay(c.t.Context())) })
	}
	paying.Wait()
	return time.Since(began)
}
