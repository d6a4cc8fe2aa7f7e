package investing

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/topups"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// ReceiveCardPayment credits a provider's verified card payment, once, and answers with the EuroPayment.
func (s *Service) ReceiveCardPayment(ctx context.Context, call auth.Call, provider string, paid orchestratorapi.CardPayment) (idempotency.Reply, error) {
	call.Subject = topups.Actor(provider)
	request, user := call.Request(paid), users.WorkerID(paid.UserID)
	return relay(ctx, s, request, http.StatusOK, func() (orchestratorapi.EuroPayment, error) {
		crediting, err := s.Worker.Credit(ctx, call.Origin(request), p2papi.CreditRequest{
			Kind: p2papi.KindTopUpCheckout, UserID: user, Occasion: provider + " " + paid.PaymentID,
			Balances: p2papi.Balances{WithdrawableBalance: money.Balance(paid.Amount)},
		})
		return seenBy(user, crediting), err
	}, nil)
}

// ReceiveHint acts on one of Lemonway's webhooks, sent as a form or as JSON. They are
// not signed, so nothing in one is believed: the wallet that it names is read back.
func (s *Service) ReceiveHint(ctx context.Context, contentType string, body []byte) error {
	var hint struct {
		ExtID p2papi.LemonwayID `json:"ExtId"`
	}
	if strings.Contains(contentType, "json") {
		_ = json.Unmarshal(body, &hint) // a body that cannot be read has no ExtId
	} else {
		form, _ := url.ParseQuery(string(body))
		hint.ExtID = p2papi.LemonwayID(form.Get("ExtId"))
	}
	if hint.ExtID == "" {
		return problem.Invalid("ExtId", "is required, in a form or a JSON object")
	}
	_, err := s.Worker.SyncWallet(ctx, httpapi.Origin{Actor: "lemonway webhook"}, p2papi.SyncRequest{LemonwayID: hint.ExtID})
	// A refusal means a wallet that is not linked here, so Lemonway need not send the webhook again.
	if problem.Refusal(err) == nil {
		return err
	}
	return nil
}
