package stack

import (
	"context"
	"net"
	"net/netip"
	"path/filepath"

	"github.com/ledgerway/ledgerway/migrations"
	"github.com/ledgerway/ledgerway/services/ledger"
	"github.com/ledgerway/ledgerway/services/orchestrator"
	p2pworker "github.com/ledgerway/ledgerway/services/p2p-worker"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/rules"
	"github.com/ledgerway/ledgerway/services/platform/settings"
	"github.com/ledgerway/ledgerway/simulator"
	"github.com/ledgerway/ledgerway/simulator/control"
)

// services lists each service after those that it calls. A Config is filled in
// only when its service starts, once every address is known.
func (s *Stack) services(dir string, db *database, business rules.BusinessRules) []service {
	tokens := httpapi.ServiceTokens{s.ServiceToken}
	return []service{
		{"Lemonway simulator", 3010, &s.SimulatorURL, func(ctx context.Context, listener net.Listener) error {
			config := simulator.Config{APIKey: s.SimulatorAPIKey, DataDir: filepath.Join(dir, "lemonway")}
			config.WebhookURL = s.URL + "/v1/lemonway-webhooks?token=" + s.WebhookToken
			for _, wallet := range business.TechnicalWallets {
				config.Seed.Wallets = append(config.Seed.Wallets, control.Wallet{ID: wallet.LemonwayID, Status: control.WalletTechnical})
			}
			return simulator.Run(ctx, config, listener)
		}},
		{"ledger", 3002, &s.LedgerURL, func(ctx context.Context, listener net.Listener) error {
			config := settings.Defaults[ledger.Config]()
			config.DatabaseURL, config.ServiceTokens = db.urls[migrations.Ledger], tokens
			return ledger.Run(ctx, config, listener)
		}},
		{"P2P worker", 3006, &s.P2PWorkerURL, func(ctx context.Context, listener net.Listener) error {
			config := settings.Defaults[p2pworker.Config]()
			config.DatabaseURL, config.ServiceTokens = db.urls[migrations.P2P], tokens
			config.LedgerURL, config.RulesFile = s.LedgerURL, s.RulesFile
			provider := control.NewClient(s.SimulatorURL, s.SimulatorAPIKey)
			config.UseSimulator(provider.BaseURL(), provider.TokenURL(), s.SimulatorAPIKey)
			return p2pworker.Run(ctx, config, listener)
		}},
		{"orchestrator", 3004, &s.URL, func(ctx context.Context, listener net.Listener) error {
			config := settings.Defaults[orchestrator.Config]()
			config.DatabaseURL, config.ServiceTokens = db.urls[migrations.Orchestrator], tokens
			config.LedgerURL, config.P2PWorkerURL, config.RulesFile = s.LedgerURL, s.P2PWorkerURL, s.RulesFile
			config.JWTSecrets, config.PINKeys = []string{s.JWTSecret}, []string{s.PINKey}
			config.SimulatorURL, config.SimulatorAPIKey = s.SimulatorURL, s.SimulatorAPIKey
			config.SMSURL, config.SMSToken = s.SimulatorURL+"/_sim/sms", s.SimulatorAPIKey
			config.TopUpSecrets, config.CardSecrets, config.LemonwayWebhookToken = []string{s.provider()}, []string{s.provider()}, s.WebhookToken
			config.WebhookNetworks = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
			return orchestrator.Run(ctx, config, listener)
		}},
	}
}
