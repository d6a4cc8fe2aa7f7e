package demo

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/loop"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/simulator/control"
)

func (d *demo) payInXAF(ctx context.Context) error {
	payer, payee, err := d.pair(ctx, "XAF", money.XAF, 10_000)
	if err != nil {
		return err
	}
	recipient, err := payer.Resolve(ctx, orchestratorapi.ResolveRequest{Phone: payee.Phone})
	if err != nil {
		return err
	}
	d.say("resolve     %s is %s", payee.Phone, recipient.MaskedName)
	intent, err := payer.CreateIntent(ctx, payment(recipient.ID, money.XAF, 1000))
	if err != nil {
		return err
	}
	d.say("create      %s: %d XAF, and a fee of %d XAF", intent.Status, intent.Amount, intent.Fee)
	if intent, err = payer.VerifyPIN(ctx, newKey(), intent.ID, pin); err != nil {
		return err
	}
	d.say("verify PIN  %s", intent.Status)

	key := newKey()
	for _, step := range []string{"confirm   ", "and again "} {
		if intent, err = payer.Confirm(ctx, key, intent.ID); err != nil {
			return err
		}
		d.say("%s  %s, reference %s", step, intent.Status, intent.Reference)
	}
	return d.expectBalance(ctx, payer, 10_000-intent.Total)
}

func (d *demo) payInEUR(ctx context.Context) error {
	const opening, amount = 100_00, 25_00
	payer, payee, err := d.pair(ctx, "EUR", money.EUR, opening)
	if err != nil {
		return err
	}
	provider := control.NewClient(d.stack.SimulatorURL, d.stack.SimulatorAPIKey)
	atLemonway := func(wantPayer, wantPayee control.Cents) error {
		books, err := provider.Books(ctx)
		if err != nil {
			return err
		}
		has, gets := books.Balances()[payer.LemonwayWalletID], books.Balances()[payee.LemonwayWalletID]
		d.say("at Lemonway the payer has %s EUR and the payee %s EUR", has.Euros(), gets.Euros())
		if has != wantPayer || gets != wantPayee {
			return errors.New("the simulator's books are not what they should be")
		}
		return nil
	}
	if err := atLemonway(opening, 0); err != nil {
		return err
	}

	intent, err := payer.Pay(ctx, payment(payee.ID, money.EUR, amount), pin)
	if err != nil {
		return err
	}
	d.say("confirm     %s: %s", intent.Status, money.EUR.Format(amount))
	for intent.Status == ledgerapi.IntentProcessing {
		loop.Sleep(ctx, 20*time.Millisecond)
		if intent, err = payer.Intent(ctx, intent.ID); err != nil {
			return err
		}
	}
	d.say("read        %s, reference %s", intent.Status, intent.Reference)
	return errors.Join(atLemonway(opening-amount, amount), d.expectBalance(ctx, payee, amount))
}

func (d *demo) race(ctx context.Context) error {
	const racers, affordable, amount = 20, 5, 1000
	payer, payee, err := d.pair(ctx, "race", money.XAF, affordable*amount)
	if err != nil {
		return err
	}
	intents := make([]orchestratorapi.Intent, racers)
	for i := range intents {
		if intents[i], err = payer.CreateIntent(ctx, payment(payee.ID, money.XAF, amount)); err != nil {
			return err
		}
		if _, err = payer.VerifyPIN(ctx, newKey(), intents[i].ID, pin); err != nil {
			return err
		}
	}
	if err := d.fund(ctx, payer, money.XAF, affordable*intents[0].Fee); err != nil {
		return err
	}
	d.say("each costs %d XAF with its fee, and the payer has %d XAF", intents[0].Total, affordable*intents[0].Total)

	var paid, refused atomic.Int32
	var confirms errgroup.Group
	for _, intent := range intents {
		confirms.Go(func() error {
			switch _, err := payer.Confirm(ctx, newKey(), intent.ID); {
			case err == nil:
				paid.Add(1)
			case problem.Is(err, ledgerapi.CodeInsufficientFunds):
				refused.Add(1)
			default:
				return err
			}
			return nil
		})
	}
	if err := confirms.Wait(); err != nil {
		return err
	}
	d.say("%d succeeded, and %d were refused with %s", paid.Load(), refused.Load(), ledgerapi.CodeInsufficientFunds)
	return errors.Join(d.expectBalance(ctx, payer, 0), d.expectBalance(ctx, payee, affordable*amount))
}

func (d *demo) expectBalance(ctx context.Context, user person, want money.Balance) error {
	account, err := d.operator.SandboxAccount(ctx, user.AccountID)
	if err == nil && account.Balance != want {
		return fmt.Errorf("the %s has %d, and should have %d", d.names[user.AccountID], account.Balance, want)
	}
	return err
}
