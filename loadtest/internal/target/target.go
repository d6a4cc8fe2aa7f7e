// Package target is the deployment under test.
package target

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// Config says where a deployment is. Only its URL and an operator's token are always needed.
type Config struct {
	URLs            []string `name:"url" placeholder:"URL" help:"The orchestrator: one address, or one for each replica."`
	Token           string   `help:"An operator's token."`
	JWTSecrets      []string `name:"jwt-secret" placeholder:"SECRET" help:"The sandbox's shared secret, with which to sign a token if none is given."`
	LedgerURLs      []string `name:"ledger-url" placeholder:"URL" help:"The ledger: one address, or one for each replica."`
	P2PWorkerURL    string   `name:"p2p-worker-url" env:"LEDGERWAY_P2P_WORKER_URL" placeholder:"URL" help:"The P2P worker."`
	ServiceTokens   []string `name:"service-token" placeholder:"TOKEN" help:"A token for the ledger and the P2P worker."`
	SimulatorURL    string   `name:"simulator-url" env:"LEMONWAY_SIM_URL" placeholder:"URL" help:"The Lemonway simulator."`
	SimulatorAPIKey string   `name:"simulator-api-key" env:"LEMONWAY_SIM_API_KEY" placeholder:"KEY" help:"The simulator's API key."`
}

// PIN is every test user's.
const PIN orchestratorapi.PIN = "482913"

// Sandbox is a deployment that is known to hold only test money.
type Sandbox struct {
	Reach
	Operator *orchestratorapi.Client
}

// Connect refuses a deployment that is not a sandbox, as test money stays in the books for ever.
func Connect(ctx context.Context, config Config) (*Sandbox, error) {
	if config.Token == "" && len(config.JWTSecrets) > 0 {
		operator := orchestratorapi.Identity{Subject: "ledgerway-load", Roles: []orchestratorapi.Role{orchestratorapi.RoleCompliance, orchestratorapi.RoleFinance}}
		var err error
		if config.Token, err = orchestratorapi.SignToken(config.JWTSecrets[0], operator, time.Now().AddDate(0, 0, 7)); err != nil {
			return nil, err
		}
	}
	if len(config.URLs) == 0 || config.Token == "" {
		return nil, errors.New("give the deployment's --url and an operator's --token, or source the env file of `ledgerway dev`")
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	reach, err := preflight(ctx, config)
	if err != nil {
		return nil, err
	}
	return &Sandbox{Reach: reach, Operator: reach.Orchestrators[0]}, nil
}

// ServiceToken returns the token for the internal APIs, or "".
func (c Config) ServiceToken() string {
	if len(c.ServiceTokens) == 0 {
		return ""
	}
	return c.ServiceTokens[0]
}

// Users makes new users, each with the same test money.
func (s *Sandbox) Users(ctx context.Context, count int, currency money.Currency, balance money.Amount) ([]orchestratorapi.SandboxUser, error) {
	const perRequest = 1000
	users := make([]orchestratorapi.SandboxUser, 0, count)
	for len(users) < count {
		made, err := s.Operator.SandboxUsers(ctx, "", orchestratorapi.SandboxUsersRequest{
			Count: min(perRequest, count-len(users)), Currency: currency, Balance: balance, PIN: PIN,
		})
		if err != nil {
			return nil, fmt.Errorf("make test users: %w", err)
		}
		users = append(users, made.Users...)
	}
	return users, nil
}
