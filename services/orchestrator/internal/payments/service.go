// Package payments takes P2P payments, cash-ins and cash-outs from a recipient's
// look-up to their confirmation. The ledger holds each intent and its state.
package payments

import (
	"context"
	"net/http"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/keyring"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/keys"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/otp"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/pin"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/risk"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

const maxAwaitingConfirmation = 10_000

// Dependencies is what payments are made with.
type Dependencies struct {
	Ledger *ledgerapi.Client
	// Worker is nil in a deployment without EUR.
	Worker *p2papi.Client
	Rules  *rules.Rules
	Ring   keyring.Ring
	Keys   *keys.Keys
	Users  *users.Directory
	PINs   *pin.Verifier
	OTPs   *otp.Codes
	Risk   *risk.Engine
}

// Service runs payments.
type Service struct {
	Dependencies
	// verified spares confirmation a read of the intent, whose terms never change.
	// Its status may be stale; the ledger judges that.
	verified *lru.Cache[ledgerapi.IntentID, ledgerapi.Intent]
}

// New returns the service.
func New(dependencies Dependencies) *Service {
	verified, _ := lru.New[ledgerapi.IntentID, ledgerapi.Intent](maxAwaitingConfirmation) // fails only on a size below 1
	return &Service{Dependencies: dependencies, verified: verified}
}

// Present is an intent as clients see it. It depends on nothing else, so that
// a reply that the ledger stored gives the same bytes each time.
func Present(intent ledgerapi.Intent) orchestratorapi.Intent {
	quote := orchestratorapi.Quote{Currency: intent.Currency, Amount: intent.Amount, Fee: intent.Fee, Total: money.Balance(intent.Amount + intent.Fee)}
	for _, share := range intent.Commissions {
		quote.Commission += share.Amount
	}
	return orchestratorapi.Intent{
		ID: intent.ID, Type: rules.PaymentType(intent.Type), Status: intent.Status,
		Initiator: orchestratorapi.Subject(intent.Initiator), IdempotencyKey: intent.IdempotencyKey,
		PayerAccountID: intent.PayerAccountID, PayeeAccountID: intent.PayeeAccountID, Quote: quote, Note: intent.Note,
		RequiresOTP: intent.RequiresOTP, TransactionID: intent.TransactionID, Reference: intent.Reference, FailureCode: intent.FailureCode,
		CreatedAt: intent.CreatedAt.UTC(), UpdatedAt: intent.UpdatedAt.UTC(), ExpiresAt: intent.ExpiresAt.UTC(),
	}
}

func answer(intent ledgerapi.Intent, err error) (idempotency.Reply, error) {
	if err != nil {
		return idempotency.Reply{}, err
	}
	return idempotency.ReplyOf(http.StatusOK, Present(intent)), nil
}

// Read returns an intent to its initiator or to an operator. To anyone else it does not exist.
func (s *Service) Read(ctx context.Context, call auth.Call, intentID ledgerapi.IntentID) (orchestratorapi.Intent, error) {
	intent, err := s.Ledger.Intent(ctx, intentID)
	if err == nil && intent.Initiator != call.Actor() && !call.Has(auth.Operators...) {
		err = problem.Missing("intent")
	}
	return Present(intent), err
}

// ByKey finds the caller's intent with a key or, for an operator, everyone's.
func (s *Service) ByKey(ctx context.Context, call auth.Call, key idempotency.Key) (page httpapi.Page[orchestratorapi.Intent], err error) {
	actor := call.Actor()
	if call.Has(auth.Operators...) {
		actor = ""
	}
	intents, err := s.Ledger.IntentsByKey(ctx, actor, key)
	for _, intent := range intents {
		page.Items = append(page.Items, Present(intent))
	}
	return page, err
}

func (s *Service) own(ctx context.Context, call auth.Call, intentID ledgerapi.IntentID) (ledgerapi.Intent, error) {
	intent, err := s.Ledger.Intent(ctx, intentID)
	if err == nil && intent.Initiator != call.Actor() {
		return ledgerapi.Intent{}, problem.Missing("intent")
	}
	return intent, err
}

// expired reports whether the intent's deadline has passed, even if the ledger has not swept it yet.
func expired(intent ledgerapi.Intent) bool {
	return intent.Status == ledgerapi.IntentExpired || intent.Status.Pending() && time.Now().After(intent.ExpiresAt)
}

// illegal refuses a step in the ledger's terms, where the ledger is not asked.
func illegal(intent ledgerapi.Intent, step string) error {
	if expired(intent) {
		return problem.New(http.StatusConflict, ledgerapi.CodeIntentExpired, "The intent has expired. Create a new one.")
	}
	return problem.New(http.StatusConflict, ledgerapi.CodeIllegalTransition, "The intent is %s, and %s is not its next step.", intent.Status, step)
}
