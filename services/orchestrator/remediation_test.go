package orchestrator_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	api "github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
	"github.com/ledgerway/ledgerway/simulator/control"
)

func TestAReversalUndoesFeeAndCommissionsOnce(t *testing.T) {
	w, ctx := newWorld(t, brisk), t.Context()
	n, customer := w.network(0), w.client(50_000)
	books := func() []ledgerapi.TrialBalanceLine {
		return must(api.Get[api.TrialBalance](ctx, w.Client, "/v1/trial-balance", nil))(t).Lines
	}
	before := books()
	paid := must(n.agent.Pay(ctx, w.consented(customer, 10_000), rightPIN))(t)
	require.NotEqual(t, before, books())

	first, second := w.proposed(api.Reverse{Transaction: strings.ToLower(paid.Reference)}), w.proposed(api.Reverse{Transaction: paid.TransactionID.String()})
	var shown []money.Amount
	for _, move := range first.Effect.Movements {
		shown = append(shown, move.Amount)
	}
	assert.Equal(t, []money.Amount{10_000, 200, 56, 14}, shown)
	reversal := w.approved(first).Result.References[0]
	assert.Equal(t, before, books())
	assert.EqualValues(t, 50_000, w.balance(customer.AccountID))

	assert.Equal(t, ledgerapi.CodeAlreadyReversed, w.approved(second).Refusal.Code)
	assert.Equal(t, ledgerapi.CodeAlreadyReversed, codeOf(w.Propose(ctx, "", api.Reverse{Transaction: paid.Reference}, "Again")))
	assert.Equal(t, ledgerapi.CodeIllegalTransition, codeOf(w.Propose(ctx, "", api.Reverse{Transaction: reversal}, "Back")))
	ledgertest.RequireSound(t, w.db)
}

func TestSpentMoneyIsNotReversed(t *testing.T) {
	w, ctx := newWorld(t, brisk), t.Context()
	payer, payee := w.client(5000), w.client(0)
	reversal := api.Reverse{Transaction: must(payer.Pay(ctx, payment(rules.P2P, payee, 1000), rightPIN))(t).Reference}
	early := w.proposed(reversal)
	must(payee.Pay(ctx, payment(rules.P2P, w.client(0), 500), rightPIN))(t)

	late := refusal(w.Propose(ctx, "", reversal, "Fraud"))
	assert.Equal(t, api.CodeMoneySpent, late.Code)
	assert.Contains(t, late.Detail, "has 450 XAF available, and this needs 1000 XAF")
	assert.Equal(t, api.CodeMoneySpent, w.approved(early).Refusal.Code)

	w.executed(api.Issue{AccountID: payee.AccountID, Amount: 550})
	w.executed(reversal)
	assert.EqualValues(t, 5000, w.balance(payer.AccountID))
}

func TestFreezingIsImmediateAndThawingIsApproved(t *testing.T) {
	w, ctx := newWorld(t, brisk), t.Context()
	suspect, other := w.client(5000), w.client(0)
	pay := func() problem.Code { return codeOf(suspect.Pay(ctx, payment(rules.P2P, other, 1000), rightPIN)) }

	freeze := w.executed(api.FreezeFunds{AccountID: suspect.AccountID, Amount: 4500})
	assert.True(t, freeze.Urgent)
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, pay())
	account := must(api.Get[api.AccountDetail](ctx, w.Client, "/v1/accounts/"+suspect.AccountID.String(), nil))(t)
	require.Len(t, account.Holds.Items, 1)
	assert.Equal(t, freeze.Result.ID, account.Holds.Items[0].ID.String())
	assert.Len(t, account.Limits, 3)
	assert.False(t, w.executed(api.ReleaseFunds{HoldID: account.Holds.Items[0].ID}).Urgent)
	assert.Empty(t, pay())

	assert.True(t, w.executed(api.BlockAccount{AccountID: suspect.AccountID}).Urgent)
	assert.Equal(t, ledgerapi.CodeAccountBlocked, pay())
	w.executed(api.Adjust{FromAccountID: suspect.AccountID, ToAccountID: other.AccountID, Amount: 1000, Description: "Restitution"})
	assert.EqualValues(t, 2000, w.balance(other.AccountID))
	assert.False(t, w.executed(api.UnblockAccount{AccountID: suspect.AccountID}).Urgent)
	assert.Empty(t, pay())

	payments := must(w.ledger.PlaceHold(ctx, httpapi.Origin{}, ledgerapi.HoldRequest{
		ID: id.New[ledgerapi.HoldID](), Currency: money.XAF, Amount: 1, From: []ledgerapi.AccountID{suspect.AccountID},
		To: []ledgerapi.Share{{AccountID: other.AccountID, Amount: 1}},
	}))(t)
	assert.Equal(t, problem.InvalidRequest, codeOf(w.Propose(ctx, "", api.ReleaseFunds{HoldID: payments.ID}, "Not a freeze")))
}

func TestRemediesAndFilesInEURGoThroughLemonway(t *testing.T) {
	euro := newEuroWorld(t, brisk, loopbackAllowed)
	w, sim, ctx := euro.world, euro.sim, t.Context()
	people := w.Users(t, api.SandboxUsersRequest{Count: 3, Currency: money.EUR, Balance: 100_00})
	a, b, c := people[0], people[1], people[2]
	agree := func(want ...money.Balance) {
		t.Helper()
		for i, person := range people {
			assert.Equal(t, want[i], w.balance(person.AccountID))
			assert.EqualValues(t, want[i], must(sim.Wallet(ctx, person.LemonwayWalletID))(t).Balance)
		}
	}
	receiver := newReceiver(t, nil)
	w.subscribed(api.EndpointRequest{URL: receiver.URL, EventTypes: []string{"wallet_transaction.confirmed"}})

	adjustment := w.executed(api.Adjust{FromAccountID: a.AccountID, ToAccountID: b.AccountID, Amount: 12_50})
	agree(87_50, 112_50, 100_00)
	reversal := api.Reverse{Transaction: adjustment.Result.References[0]}
	first, second := w.proposed(reversal), w.proposed(reversal)
	assert.Equal(t, api.ApprovalExecuted, w.approved(first).Status)
	assert.Equal(t, ledgerapi.CodeAlreadyReversed, w.approved(second).Refusal.Code)
	agree(100_00, 100_00, 100_00)

	funding := must(w.ledger.Entries(ctx, a.AccountID, ledgerapi.EntriesQuery{OldestFirst: true}))(t).Items[0]
	assert.Equal(t, ledgerapi.CodeIllegalTransition, codeOf(w.Propose(ctx, "", api.Reverse{Transaction: funding.Reference}, "Wire")))

	require.NoError(t, sim.ChangeWallet(ctx, c.LemonwayWalletID, control.WalletChange{Blocked: new(true)}))
	assert.Equal(t, p2papi.CodeProviderRefused, w.approved(w.proposed(api.Adjust{FromAccountID: a.AccountID, ToAccountID: c.AccountID, Amount: 1})).Refusal.Code)
	bulk := w.paid(w.uploaded(a.AccountID, "Téléphone;Montant\n"+b.Phone+";19,99 €\n"+c.Phone+";5\n"))
	rows := must(w.BulkRows(ctx, bulk.ID))(t)
	assert.Equal(t, []any{api.RowPaid, p2papi.CodeProviderRefused}, []any{rows[0].Status, rows[1].FailureCode})
	agree(80_01, 119_99, 100_00)

	w.eventually(func(c *assert.CollectT) { assert.Len(c, receiver.accepted(), 3) })
	ledgertest.RequireSound(t, w.db)
}
