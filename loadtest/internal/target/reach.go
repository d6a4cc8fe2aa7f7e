package target

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/simulator/control"
)

// Reach is what answered the preflight check. Each of its errors says why something did not.
type Reach struct {
	Config
	Orchestrators, Ledgers         []*orchestratorapi.Client
	Simulator                      *control.Client
	NoLedger, NoEuros, NoSimulator error
}

// preflight asks every address, as any one of them could lead to real money.
func preflight(ctx context.Context, config Config) (Reach, error) {
	reach := Reach{Config: config}
	for _, url := range config.URLs {
		client := orchestratorapi.NewClient(url, config.Token)
		sandbox, err := client.Sandbox(ctx)
		if err != nil {
			return reach, fmt.Errorf("%s is not a sandbox that this token can use: %w", url, err)
		}
		if !slices.Contains(sandbox.Currencies, money.EUR) {
			reach.NoEuros = errors.New("the sandbox makes no EUR: its orchestrator needs a P2P worker and a simulator")
		}
		reach.Orchestrators = append(reach.Orchestrators, client)
	}

	if len(config.LedgerURLs) == 0 || config.ServiceToken() == "" {
		reach.NoLedger = errors.New("it calls the ledger directly: give --ledger-url and --service-token")
	}
	for _, url := range config.LedgerURLs {
		if reach.NoLedger != nil {
			break
		}
		client := orchestratorapi.NewClient(url, config.ServiceToken())
		if books, err := orchestratorapi.Get[ledgerapi.Deployment](ctx, client, ledgerapi.Prefix+"/deployment", nil); err != nil {
			reach.NoLedger = fmt.Errorf("the ledger at %s is out of reach: %w", url, err)
		} else if !books.Sandbox {
			return reach, fmt.Errorf("the ledger at %s is not a sandbox: only `ledgerway migrate --sandbox` on empty books makes one", url)
		}
		reach.Ledgers = append(reach.Ledgers, client)
	}

	if config.SimulatorURL == "" {
		reach.NoSimulator = errors.New("it scripts the simulator: give --simulator-url and --simulator-api-key")
		return reach, nil
	}
	reach.Simulator = control.NewClient(config.SimulatorURL, config.SimulatorAPIKey)
	if _, err := reach.Simulator.Now(ctx); err != nil {
		reach.NoSimulator = fmt.Errorf("the simulator is out of reach: %w", err)
	}
	return reach, nil
}
