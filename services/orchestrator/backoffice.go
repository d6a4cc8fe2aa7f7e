package orchestrator

import (
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/actions"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/api"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/approvals"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/bulk"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/holders"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/reports"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/topups"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/webhooks"
)

// backOffice is what operators work with.
type backOffice struct {
	approvals *approvals.Service
	desk      *actions.Desk
	bulk      *bulk.Service
	reports   *reports.Service
}

func (a *app) addBackOffice() error {
	providers, err := topups.ParseProviders("--top-up-secret", a.config.TopUpSecrets)
	if err != nil {
		return err
	}
	finder := &holders.Finder{DB: a.db, Ledger: a.ledger}
	a.approvals = approvals.New(a.db, a.keys)
	a.desk = &actions.Desk{Finder: finder, Worker: a.worker, Rules: a.rules}
	a.bulk = bulk.New(a.desk, a.keys)
	a.reports = &reports.Service{Finder: finder, Wallets: a.wallets}
	topUps := &topups.Service{Desk: a.desk, Keys: a.keys, Providers: providers}

	api.Action(a.router, a.approvals, a.desk.Issuance())
	api.Action(a.router, a.approvals, a.desk.Recall())
	api.Action(a.router, a.approvals, a.desk.Destruction())
	api.Action(a.router, a.approvals, a.desk.CommissionDistribution())
	api.Action(a.router, a.approvals, a.desk.Reversal(topUps.Reopen))
	api.Action(a.router, a.approvals, a.desk.Adjustment())
	api.Action(a.router, a.approvals, a.desk.FreezeFunds())
	api.Action(a.router, a.approvals, a.desk.ReleaseFunds())
	api.Action(a.router, a.approvals, a.desk.BlockAccount())
	api.Action(a.router, a.approvals, a.desk.UnblockAccount())
	api.Action(a.router, a.approvals, topUps.Assignment())
	api.Action(a.router, a.approvals, topUps.Return())
	api.Action(a.router, a.approvals, a.bulk.Payment())

	api.Approvals(a.router, a.approvals, a.db)
	api.TopUps(a.router, topUps)
	api.Bulk(a.router, a.bulk)
	api.Reports(a.router, a.reports)
	a.every("run approved actions", a.config.JobInterval, a.approvals.RunNext)
	a.every("pay files", a.config.JobInterval, a.bulk.RunNext)
	a.every("finish top-ups", 10*a.config.JobInterval, topUps.Resume)
	return nil
}

func (a *app) addWebhooks() {
	service := &webhooks.Service{
		DB: a.db, Ledger: a.ledger, Worker: a.worker, Keys: a.keys, Ring: a.ring,
		Allowed: a.config.WebhookNetworks, Interval: a.config.JobInterval, RetryDelay: a.config.WebhookRetryDelay,
	}
	api.Webhooks(a.router, service)
	a.jobs = append(a.jobs, service.Run)
	a.every("purge webhook deliveries", purgeInterval, service.Purge)
}
