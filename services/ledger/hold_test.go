package ledger_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

func TestHoldsAndDebitsRaceOnMoneyForFive(t *testing.T) {
	f := start(t)
	payer, payee := f.xaf(5000), f.xaf(0)
	assert.Equal(t, map[problem.Code]int{"": 5, ledgerapi.CodeInsufficientFunds: 35}, f.race(40, func(i int, replica *ledgertest.Ledger) error {
		if i%4 < 2 {
			return errOf(replica.PlaceHold(f.ctx, alice, hold(money.XAF, payer, payee, 1000)))
		}
		return errOf(replica.Transfer(f.ctx, fresh(), transfer(payer, payee, 1000)))
	}))
	assert.Zero(t, f.account(payer).Available)
}

func TestEveryActionOnAHoldInEveryState(t *testing.T) {
	f := start(t)
	payer, payee := f.xaf(1000), f.xaf(0)
	actions := map[string]func(ledgerapi.HoldRequest) problem.Code{
		"place":   func(h ledgerapi.HoldRequest) problem.Code { return code(f.PlaceHold(f.ctx, alice, h)) },
		"capture": func(h ledgerapi.HoldRequest) problem.Code { return code(f.CaptureHold(f.ctx, alice, h.ID)) },
		"release": func(h ledgerapi.HoldRequest) problem.Code {
			return code(f.ReleaseHold(f.ctx, alice, h.ID, ledgerapi.ReleaseRequest{}))
		},
		"alter": func(h ledgerapi.HoldRequest) problem.Code {
			h.Type = "OTHER"
			return code(f.PlaceHold(f.ctx, alice, h))
		},
	}
	const illegal, reused = ledgerapi.CodeIllegalTransition, ledgerapi.CodeHoldIDReused
	for _, test := range []struct {
		history string
		amount  money.Amount
		// What the actions that change nothing are answered.
		idle map[string]problem.Code
	}{
		{"", 1, map[string]problem.Code{"capture": problem.NotFound}},
		{"place", 1, map[string]problem.Code{"place": "", "alter": reused}},
		{"place capture", 1, map[string]problem.Code{"place": "", "capture": "", "release": illegal, "alter": reused}},
		{"place release", 1, map[string]problem.Code{"place": "", "capture": illegal, "release": "", "alter": reused}},
		{"place", 5000, map[string]problem.Code{"place": ledgerapi.CodeInsufficientFunds, "capture": illegal, "release": "", "alter": reused}},
		{"release", 1, map[string]problem.Code{"place": ledgerapi.CodeHoldReleased, "capture": illegal, "release": "", "alter": ledgerapi.CodeHoldReleased}},
	} {
		for name, action := range actions {
			request := hold(money.XAF, payer, payee, test.amount)
			for step := range strings.FieldsSeq(test.history) {
				actions[step](request)
			}
			before := f.written()
			want, idle := test.idle[name]
			assert.Equal(t, want, action(request), "%q then %s", test.history, name)
			assert.Equal(t, idle, f.written() == before, "%q then %s", test.history, name)
		}
	}
}

func TestRefusedHoldStaysRefusedWhenMoneyArrives(t *testing.T) {
	f := start(t)
	payer := f.xaf(0)
	request := hold(money.XAF, payer, f.xaf(0), 10)
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, code(f.PlaceHold(f.ctx, alice, request)))
	f.pay(treasury, payer, 10)
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, code(f.PlaceHold(f.ctx, alice, request)))
	assert.Zero(t, f.account(payer).Frozen)
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, must(f.Hold(f.ctx, request.ID)).Refusal.Code)
}

func TestHoldSpansAccountsAndIsCapturedThoughTheyAreBlocked(t *testing.T) {
	f := start(t)
	gift, main, seller := f.eur(30), f.eur(100), f.eur(0)
	request := hold(money.EUR, gift, seller, 50)
	request.From = append(request.From, main)
	placed := must(f.PlaceHold(f.ctx, alice, request))
	assert.Equal(t, []ledgerapi.Leg{{From: gift, To: seller, Amount: 30}, {From: main, To: seller, Amount: 20}}, placed.Legs)
	assert.Equal(t, []ledgerapi.Hold{placed}, must(f.OpenHolds(f.ctx, seller, httpapi.PageQuery{})).Items)

	require.NoError(t, f.setStatus(seller, ledgerapi.AccountBlocked))
	require.NoError(t, f.setStatus(main, ledgerapi.AccountBlocked))
	captured := must(f.CaptureHold(f.ctx, alice, placed.ID))
	assert.Equal(t, []money.Balance{0, 80, 50}, f.balances(gift, main, seller))
	assert.Empty(t, must(f.OpenHolds(f.ctx, seller, httpapi.PageQuery{})).Items)

	// In EUR a reversal is a hold too. One that is released leaves room for another.
	assert.Equal(t, ledgerapi.CodeIllegalTransition, code(f.Reverse(f.ctx, alice, captured.TransactionID, ledgerapi.ReversalRequest{})))
	reverse := func() (ledgerapi.Hold, error) {
		back := hold(money.EUR, seller, gift, 50)
		back.To, back.ReversesID = []ledgerapi.Share{{AccountID: gift, Amount: 30}, {AccountID: main, Amount: 20}}, captured.TransactionID
		return f.PlaceHold(f.ctx, alice, back)
	}
	attempt := must(reverse())
	assert.Equal(t, ledgerapi.CodeAlreadyReversed, code(reverse()))
	must(f.ReleaseHold(f.ctx, alice, attempt.ID, ledgerapi.ReleaseRequest{}))
	must(f.CaptureHold(f.ctx, alice, must(reverse()).ID))
	assert.Equal(t, ledgerapi.CodeAlreadyReversed, code(reverse()))
	assert.Equal(t, []money.Balance{30, 100, 0}, f.balances(gift, main, seller))
}

func TestFreezeHasNoPayeeAndCanOnlyBeReleased(t *testing.T) {
	f := start(t)
	suspect := f.xaf(100)
	require.NoError(t, f.setStatus(suspect, ledgerapi.AccountBlocked))
	freeze := must(f.PlaceHold(f.ctx, alice, ledgerapi.HoldRequest{ID: id.New[ledgerapi.HoldID](), Currency: money.XAF, Amount: 70, From: []ledgerapi.AccountID{suspect}}))
	assert.Equal(t, money.Balance(30), f.account(suspect).Available)
	assert.Equal(t, ledgerapi.CodeIllegalTransition, code(f.CaptureHold(f.ctx, alice, freeze.ID)))
	assert.Empty(t, f.check("").Discrepancies)
	must(f.ReleaseHold(f.ctx, alice, freeze.ID, ledgerapi.ReleaseRequest{}))
	assert.Equal(t, money.Balance(100), f.account(suspect).Available)
}

func TestOpenHoldsCountAgainstLimits(t *testing.T) {
	f := start(t)
	payer, payee := f.xaf(1000), f.xaf(0)
	for _, limit := range []ledgerapi.Limit{
		{Kind: ledgerapi.LimitBalance, AccountID: payee, Name: "tier", Max: 100},
		{Kind: ledgerapi.LimitMonthly, AccountID: payer, Name: "sent", Max: 100},
	} {
		held, debit := hold(money.XAF, payer, payee, 60), transfer(payer, payee, 41)
		held.Limits, debit.Limits = []ledgerapi.Limit{limit}, []ledgerapi.Limit{limit}
		must(f.PlaceHold(f.ctx, alice, held))
		assert.Equal(t, ledgerapi.CodeLimitExceeded, code(f.Transfer(f.ctx, fresh(), debit)), limit.Kind)
		must(f.ReleaseHold(f.ctx, alice, held.ID, ledgerapi.ReleaseRequest{}))
		debit.Amount = 100
		assert.NoError(t, errOf(f.Transfer(f.ctx, fresh(), debit)), limit.Kind)
	}
}

func TestHoldBatchTreatsEachItemOnItsOwn(t *testing.T) {
	f := start(t)
	payer, payee := f.eur(100), f.eur(0)
	captured, released, refused := hold(money.EUR, payer, payee, 60), hold(money.EUR, payer, payee, 40), hold(money.EUR, payer, payee, 1)
	reply := must(f.HoldBatch(f.ctx, alice, ledgerapi.HoldBatchRequest{
		Place:   []ledgerapi.HoldPlacement{{HoldRequest: captured, Actor: "bob"}, {HoldRequest: released}, {HoldRequest: refused}},
		Capture: []ledgerapi.HoldID{captured.ID, refused.ID},
		Release: []ledgerapi.HoldRelease{{ID: released.ID}},
	}))
	assert.Equal(t, ledgerapi.HoldOpen, reply.Place[0].Hold.Status)
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, reply.Place[2].Refusal.Code)
	assert.Equal(t, ledgerapi.CodeIllegalTransition, reply.Capture[1].Refusal.Code)
	assert.Equal(t, *reply.Release[0].Hold, must(f.Hold(f.ctx, released.ID)))
	assert.Equal(t, httpapi.Actor("bob"), must(f.Transaction(f.ctx, reply.Capture[0].Hold.TransactionID)).CreatedBy)
	assert.Equal(t, money.Balance(40), f.account(payer).Available)
}
