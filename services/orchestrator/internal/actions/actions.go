// Package actions is what operators can do to accounts and transactions. Each action is an approvals.Kind.
package actions

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/approvals"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/holders"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

type (
	effect = orchestratorapi.Effect
	result = orchestratorapi.ActionResult
)

// ErrNoWorker postpones an approved action in EUR. It is not a refusal, as another replica may have started it.
var ErrNoWorker = errors.New("an action in EUR needs LEDGERWAY_P2P_WORKER_URL")

// Desk holds what the actions need.
type Desk struct {
	*holders.Finder
	Worker *p2papi.Client // nil without EUR
	Rules  *rules.Rules
}

// Move plans one movement, and refuses it if the accounts as they stand would.
func Move(verb string, from, to holders.Account, amount money.Amount) (orchestratorapi.Effect, error) {
	switch {
	case from.ID == to.ID:
		return effect{}, problem.Invalid("parameters", "the money would go to the account that it comes from")
	case from.Currency != to.Currency:
		return effect{}, problem.Invalid("parameters", "%s is in %s, and %s in %s", from.Name, from.Currency, to.Name, to.Currency)
	case from.Type == ledgerapi.AccountBlack:
		return effect{}, problem.Invalid("parameters", "destroyed money comes back only by the reversal of its destruction")
	}
	return effect{
		Summary:   fmt.Sprintf("%s %s from %s to %s.", verb, from.Format(amount), from.Name, to.Name),
		Movements: []orchestratorapi.Movement{movement(from, to, amount, ledgerapi.PurposePrincipal)},
	}, Covers(from, amount)
}

func movement(from, to holders.Account, amount money.Amount, purpose ledgerapi.Purpose) orchestratorapi.Movement {
	return orchestratorapi.Movement{From: from.Party(), To: to.Party(), Currency: from.Currency, Amount: amount, Purpose: purpose}
}

// Covers refuses an amount that the account cannot pay now.
func Covers(account holders.Account, amount money.Amount) error {
	if account.Type == ledgerapi.AccountTreasury || account.Available >= money.Balance(amount) {
		return nil
	}
	return problem.New(http.StatusUnprocessableEntity, ledgerapi.CodeInsufficientFunds,
		"%s has %s available, and this needs %s.", account.Name, account.Currency.Format(account.Available), account.Format(amount))
}

// transfer is a planned movement as the ledger takes it.
func transfer(m orchestratorapi.Movement, as ledgerapi.TransactionType, note ledgerapi.Note, externalID string) ledgerapi.TransferRequest {
	return ledgerapi.TransferRequest{Type: as, Note: note, ExternalID: externalID, Payment: ledgerapi.Payment{
		PayerAccountID: m.From.AccountID, PayeeAccountID: m.To.AccountID, Currency: m.Currency, Amount: m.Amount,
	}}
}

// post makes the one movement that was approved.
func (d *Desk) post(ctx context.Context, job approvals.Job, as ledgerapi.TransactionType, description string, limits ...ledgerapi.Limit) (result, error) {
	request := transfer(job.Effect.Movements[0], as, job.Note(description), job.Name())
	request.Limits = limits
	receipt, err := d.Ledger.Transfer(ctx, job.Origin(), request)
	return result{References: []string{receipt.Reference}}, err
}

// postEUR has the pipeline make a transfer whose id is the job's, and follows it to its end.
func (d *Desk) postEUR(ctx context.Context, job approvals.Job, request p2papi.TransferRequest) (result, error) {
	if d.Worker == nil {
		return result{}, ErrNoWorker
	}
	request.ID = p2papi.WalletTransactionID(job.ID)
	sent, err := d.Worker.WalletTransaction(ctx, request.ID)
	if problem.Is(err, problem.NotFound) {
		sent, err = d.Worker.Transfer(ctx, httpapi.Origin{Actor: job.Origin().Actor}, request)
	}
	switch {
	case err != nil:
		return result{}, err
	case sent.Status == p2papi.StatusWaiting:
		return result{}, approvals.ErrInProgress
	case sent.Status == p2papi.StatusDeclined:
		return result{}, Declined(sent.ID, sent.Refusal)
	}
	booked, err := d.Ledger.Transaction(ctx, sent.LedgerTransactionID)
	return result{ID: sent.ID.String(), References: []string{booked.Reference}}, err
}

// Declined says why a wallet transaction was: by the ledger's refusal if there is one, and otherwise by Lemonway's.
func Declined(transfer p2papi.WalletTransactionID, refusal *problem.Problem) *problem.Problem {
	if refusal != nil {
		return refusal
	}
	return problem.New(http.StatusUnprocessableEntity, p2papi.CodeProviderRefused, "Lemonway refused wallet transaction %s.", transfer)
}

func nothingToDo(format string, args ...any) error {
	return problem.New(http.StatusConflict, orchestratorapi.CodeNothingToDo, format, args...)
}
