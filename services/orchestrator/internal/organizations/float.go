package organizations

import (
	"context"
	"net/http"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/deal"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// MoveFloat funds one of the master agent's own agents, or recalls their float, as movement says.
func (s *Service) MoveFloat(ctx context.Context, call auth.Call, organizationID orchestratorapi.OrganizationID,
	movement ledgerapi.TransactionType, request orchestratorapi.FloatRequest,
) (none idempotency.Reply, _ error) {
	if call.Key == "" {
		return none, problem.Invalid("X-Idempotency-Key", "is required, so that a retry cannot move the float twice")
	}
	organization, err := s.managed(ctx, call, organizationID)
	if err != nil {
		return none, err
	}
	agent, err := s.agentOf(ctx, organization, request)
	if err != nil {
		return none, err
	}
	corporate, err := s.Users.Account(ctx, organization.WalletID, ledgerapi.AccountMain, request.Currency)
	if err != nil {
		return none, err
	}
	pin := request.PIN
	request.PIN = ""
	key := call.Request(request)
	if err := s.PINs.Verify(ctx, key, pin); err != nil {
		return none, err
	}

	transfer := ledgerapi.TransferRequest{Type: movement, Payment: ledgerapi.Payment{
		PayerAccountID: agent.Account, PayeeAccountID: corporate, Currency: request.Currency, Amount: request.Amount,
	}}
	if movement == orchestratorapi.TypeFloatFunding {
		transfer.PayerAccountID, transfer.PayeeAccountID = corporate, agent.Account
		transfer.Limits = []ledgerapi.Limit{deal.Holding(s.Rules, agent, request.Currency)}
	}
	receipt, err := s.Ledger.Transfer(ctx, call.Origin(key), transfer)
	return idempotency.ReplyOf(http.StatusCreated, receipt), err
}

func (s *Service) agentOf(ctx context.Context, organization orchestratorapi.Organization, request orchestratorapi.FloatRequest) (agent users.Party, err error) {
	agent.User, err = s.Users.ByID(ctx, request.AgentID)
	if problem.Is(err, problem.NotFound) || err == nil && agent.OrganizationID != organization.ID {
		return agent, problem.Missing("agent in this organization")
	}
	if err == nil {
		agent.Account, err = s.Users.Account(ctx, agent.WalletID, ledgerapi.AccountMain, request.Currency)
	}
	if err == nil && agent.Account.IsZero() {
		err = problem.Invalid("currency", "the agent has no %s account", request.Currency)
	}
	return agent, err
}
