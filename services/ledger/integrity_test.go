package ledger_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/metadata"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/pgtest"
)

// someBooks has a fee, an intent, a note and an open hold. Its ledger is stopped, so only the test checks it.
func someBooks(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{t: t, ctx: context.Background(), db: pgtest.New(t)}
	f.Ledger = ledgertest.Start(t, f.db)
	payer, payee := f.xaf(1000), f.xaf(0)
	request := intent(money.XAF, payer, payee, 100)
	request.Fee, request.Metadata = 7, metadata.Object(`{"order":1}`)
	f.create(request, pinVerified, succeeded)
	must(f.PlaceHold(f.ctx, alice, hold(money.XAF, payer, payee, 30)))
	f.pay(payer, payee, 55)
	f.awaitDailyCheck()
	f.Stop()
	require.Equal(t, ledgerapi.CheckPassed, f.check("").Status)
	return f
}

func (f *fixture) awaitDailyCheck() {
	require.Eventually(f.t, func() bool {
		return f.db.Int(f.t, `SELECT count(*) FROM ledger_wallet.balance_integrity_checks WHERE scheduled_for IS NOT NULL AND status = 'passed'`) > 0
	}, time.Minute, 10*time.Millisecond)
}

// tamper runs SQL as a superuser who switches the guards off, and covers that up afterwards.
func (f *fixture) tamper(sql string) {
	off, on := "ALTER EVENT TRIGGER ledger_wallet_guards DISABLE;", ""
	for _, table := range []string{"ledgers", "transactions", "intent_events", "accounts", "holds"} {
		off += "ALTER TABLE " + table + " DISABLE TRIGGER ALL;"
		on += "ALTER TABLE " + table + " ENABLE TRIGGER ALL;"
	}
	for _, table := range []string{"ledgers", "transactions", "intent_events"} {
		on += "ALTER TABLE " + table + " ENABLE ALWAYS TRIGGER append_only, ENABLE ALWAYS TRIGGER never_truncated;"
	}
	f.db.Exec(f.t, "SET LOCAL search_path = ledger_wallet;"+off+sql+";"+on)
}

func kinds(report ledgerapi.IntegrityCheck) (found []ledgerapi.DiscrepancyKind) {
	for _, discrepancy := range report.Discrepancies {
		found = append(found, discrepancy.Kind)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestCheckObjectsToEachKindOfCorruption(t *testing.T) {
	const (
		balance, holds, unbalanced = ledgerapi.BalanceMismatch, ledgerapi.HoldMismatch, ledgerapi.Unbalanced
		chain, gap, stray          = ledgerapi.ChainBroken, ledgerapi.SequenceGap, ledgerapi.StrayEntry
	)
	type found = []ledgerapi.DiscrepancyKind
	const copyOfFeeEntry = `INSERT INTO ledgers SELECT %[1]s, %[1]s, account_id, id, 1, 0, created_at, direction, purpose, created_by FROM ledgers WHERE purpose = 'fee' LIMIT 1`
	for name, test := range map[string]struct {
		sql  string
		want found
	}{
		"nothing":          {`SELECT`, nil},
		"a balance":        {`UPDATE accounts SET balance = balance + 1, available_balance = available_balance + 1 WHERE balance = 7`, found{balance}},
		"an idle balance":  {`UPDATE accounts SET balance = 1, available_balance = 1 WHERE account_type = 'suspense'`, found{balance}},
		"a frozen balance": {`UPDATE accounts SET frozen_balance = 0, available_balance = balance`, found{holds}},
		"an incoming sum":  {`UPDATE accounts SET incoming_balance = 0`, found{holds}},
		"a hold":           {`UPDATE holds SET status = 'released'`, found{holds}},
		"one entry":        {`UPDATE ledgers SET amount = 8 WHERE purpose = 'fee' AND direction = 'CREDIT'`, found{balance, chain, unbalanced}},
		"a balance after":  {`UPDATE ledgers SET balance_after = 8 WHERE balance_after = 7`, found{balance, chain}},
		"a counterparty":   {`UPDATE ledgers SET counterparty_ledger_id = id WHERE purpose = 'fee'`, found{chain, unbalanced}},
		"an entry's time":  {`UPDATE ledgers SET created_at = now() WHERE purpose = 'fee'`, found{chain}},
		"a removed entry":  {`DELETE FROM ledgers WHERE balance_after = 7`, found{balance, chain, unbalanced}},
		"an early stray":   {fmt.Sprintf(copyOfFeeEntry, `'00000001-0000-0000-0000-000000000000'`), found{stray}},
		"a late stray":     {fmt.Sprintf(copyOfFeeEntry, `'f0000000-0000-0000-0000-000000000000'`), found{balance, stray}},
		"metadata":         {`UPDATE transactions SET metadata = '{"order":2}' WHERE fee = 7`, found{chain}},
		"an author":        {`UPDATE transactions SET created_by = 'bob'; UPDATE ledgers SET created_by = 'bob'`, found{chain}},
		"a currency":       {`UPDATE accounts SET currency = 'XOF' WHERE balance = 155`, found{unbalanced}},
		"an account":       {`DELETE FROM accounts WHERE balance = 7`, found{stray}},
		"an intent event":  {`DELETE FROM intent_events WHERE event = 'pin_ok'`, found{gap}},
		"a transaction, with balances to match": {`
			DELETE FROM ledgers WHERE amount = 55; DELETE FROM transactions WHERE amount = 55;
			UPDATE accounts SET balance = balance + d, available_balance = available_balance + d FROM (VALUES (838, 55), (155, -55)) v (b, d) WHERE balance = b`,
			found{chain, gap}},
	} {
		t.Run(name, func(t *testing.T) {
			f := someBooks(t)
			f.tamper(test.sql)
			report := f.check("")
			assert.Equal(t, test.want, kinds(report), report.Discrepancies)
			assert.Equal(t, test.want != nil, report.Status == ledgerapi.CheckFailed)
			assert.Equal(t, len(report.Discrepancies), f.db.Int(t,
				`SELECT jsonb_array_length(discrepancies) FROM ledger_wallet.balance_integrity_checks WHERE id = $1 AND status = $2`, report.ID, report.Status))
		})
	}
}

func TestOnlyASavedHeadExposesAFlawlessRewrite(t *testing.T) {
	f := someBooks(t)
	saved := f.check("").Head
	f.Ledger = ledgertest.Start(t, f.db)
	last := f.pay(treasury, fees, 1)
	f.Stop()
	latest := f.check(saved)
	require.Equal(t, ledgerapi.CheckPassed, latest.Status)
	assert.True(t, strings.HasPrefix(latest.Head, fmt.Sprint(last.Seq, ":")))

	f.tamper(`
		DELETE FROM ledgers WHERE amount = 1; DELETE FROM transactions WHERE amount = 1;
		UPDATE accounts SET balance = balance + d, available_balance = available_balance + d FROM (VALUES (8, -1), (-1001, 1)) v (b, d) WHERE balance = b;
		UPDATE head SET seq = seq - 1, hash = (SELECT hash FROM transactions ORDER BY seq DESC LIMIT 1)`)
	assert.Empty(t, kinds(f.check(saved)))
	assert.Equal(t, []ledgerapi.DiscrepancyKind{ledgerapi.HeadMismatch}, kinds(f.check(latest.Head)))
	assert.ErrorContains(t, errOf(ledger.Check(f.ctx, f.db.OwnerURL, "12:abc")), "SEQ:HASH")
}

func TestCheckReportsGuardsThatAreOrWereOff(t *testing.T) {
	for guard, sql := range map[string]string{
		"trigger append_only on ledgers":          `DROP TRIGGER append_only ON ledger_wallet.ledgers`,
		"trigger balanced on ledgers":             `ALTER TABLE ledger_wallet.ledgers DISABLE TRIGGER balanced`,
		"constraint balance_bounded on accounts":  `ALTER TABLE ledger_wallet.accounts DROP CONSTRAINT balance_bounded`,
		"unique index one_transaction_per_intent": `DROP INDEX ledger_wallet.one_transaction_per_intent`,
		"trigger final on holds":                  `CREATE OR REPLACE FUNCTION ledger_wallet.refuse_rewrite() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END'`,
		"trigger append_only on transactions": `
			ALTER TABLE ledger_wallet.transactions DISABLE TRIGGER append_only;
			ALTER TABLE ledger_wallet.transactions ENABLE ALWAYS TRIGGER append_only`,
	} {
		t.Run(guard, func(t *testing.T) {
			f := someBooks(t)
			f.db.Exec(t, sql)
			assert.Positive(t, f.db.Int(t, `SELECT count(*) FROM ledger_wallet.guard_changes WHERE guard = $1`, guard))
			reported := func() bool {
				return slices.ContainsFunc(f.check("").Discrepancies, func(d ledgerapi.Discrepancy) bool {
					return d.Kind == ledgerapi.GuardMissing && d.Subject == guard
				})
			}
			assert.True(t, reported())
			assert.Equal(t, !strings.Contains(sql, "ENABLE"), reported(), "a guard that is back is reported once")
		})
	}
}

func TestOneReplicaRunsTheDailyCheck(t *testing.T) {
	f := start(t)
	f.awaitDailyCheck()
	assert.Equal(t, 1, f.db.Int(t, `SELECT max(n) FROM (SELECT count(*) n FROM ledger_wallet.balance_integrity_checks GROUP BY date(started_at AT TIME ZONE 'UTC')) days`))
	listed := must(f.IntegrityChecks(f.ctx, httpapi.PageQuery{})).Items
	assert.Equal(t, int64(12), listed[len(listed)-1].Accounts)
}

// load keeps payments and holds going on every replica until the returned function is called, and fails the test if one is refused.
func (f *fixture) load() (paid *atomic.Int64, stop func()) {
	paid = new(atomic.Int64)
	var stopped atomic.Bool
	var payers sync.WaitGroup
	for i := range 4 {
		replica, payer, payee := f.replicas[i%2], f.xaf(1_000_000), f.xaf(0)
		payers.Go(func() {
			for !stopped.Load() && !f.t.Failed() {
				held, err := replica.PlaceHold(f.ctx, alice, hold(money.XAF, payer, payee, 2))
				assert.NoError(f.t, errors.Join(err, errOf(replica.Transfer(f.ctx, fresh(), transfer(payer, fees, 1))), errOf(replica.CaptureHold(f.ctx, alice, held.ID))))
				paid.Add(1)
			}
		})
	}
	return paid, func() {
		stopped.Store(true)
		payers.Wait()
	}
}

func TestCheckUnderLoadRaisesNoFalseAlarm(t *testing.T) {
	f := start(t)
	paid, stop := f.load()
	defer stop()
	head := ""
	for checks := 0; (checks < 10 || paid.Load() < 100) && !t.Failed(); checks++ {
		report := f.check(head)
		assert.Empty(t, report.Discrepancies)
		head = report.Head
	}
}

func TestPaymentsGoOnDuringADump(t *testing.T) {
	f := start(t)
	paid, stop := f.load()
	defer stop()
	// This takes the snapshot and the locks that pg_dump does, and keeps them.
	dump := must(f.db.Owner.BeginTx(f.ctx, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}))
	defer func() { _ = dump.Rollback(f.ctx) }()
	must(dump.Exec(f.ctx, `SELECT FROM ledger_wallet.head; LOCK TABLE ledger_wallet.gate, ledger_wallet.accounts, ledger_wallet.ledgers IN ACCESS SHARE MODE`))
	target := paid.Load() + 20
	require.Eventually(t, func() bool { return paid.Load() > target }, time.Minute, 10*time.Millisecond)
}
