package bench

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/ledgerway/ledgerway/loadtest/internal/meter"
	"github.com/ledgerway/ledgerway/loadtest/internal/target"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/loop"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/simulator/control"
)

var benchOrigin = httpapi.Origin{Actor: "ledgerway-load"}

// drainBacklog pauses the pipeline, queues a backlog, and times it from the moment that the pipeline resumes.
func drainBacklog(ctx context.Context, sandbox *target.Sandbox, config Config, measure *meter.Meter) (_ Result, err error) {
	if sandbox.P2PWorkerURL == "" || sandbox.ServiceToken() == "" {
		return Result{}, errors.New("the lemonway workload calls the P2P worker directly: give --p2p-worker-url and --service-token")
	}
	users, err := sandbox.Users(ctx, config.Accounts, money.EUR, 1_000_000)
	if err != nil {
		return Result{}, err
	}
	if config.ProviderLatency > 0 {
		provider := control.NewClient(sandbox.SimulatorURL, sandbox.SimulatorAPIKey)
		if err := provider.AddFaults(ctx, control.Fault{Kind: control.FaultLatency, Route: control.RouteP2P, Delay: control.Duration(config.ProviderLatency)}); err != nil {
			return Result{}, fmt.Errorf("slow the simulator down: %w", err)
		}
		defer func() { err = errors.Join(err, provider.ClearFaults(context.WithoutCancel(ctx))) }()
	}

	worker := p2papi.NewClient(sandbox.P2PWorkerURL, sandbox.ServiceToken())
	why := p2papi.ReasonRequest{Reason: "benchmark"}
	if _, err := worker.Pause(ctx, benchOrigin, why); err != nil {
		return Result{}, err
	}
	backlog, queueErr := queueBacklog(ctx, worker, users, config.Backlog)
	measure.Start()
	resumed, err := worker.Resume(context.WithoutCancel(ctx), benchOrigin, why)
	if err = errors.Join(queueErr, err); err != nil {
		return Result{}, err
	}
	drained, err := awaitStats(ctx, worker, config.Duration, func(s p2papi.Stats) bool { return s.Waiting == 0 })
	if err != nil {
		return Result{}, err
	}

	// Times are the worker's own, so polling adds nothing to them.
	var times []time.Duration
	for ids := range slices.Chunk(backlog, p2papi.MaxIDsPerRead) {
		page, err := worker.WalletTransactions(ctx, p2papi.Search{IDs: ids, PageQuery: httpapi.PageQuery{Limit: len(ids)}})
		if err != nil {
			return Result{}, err
		}
		for _, item := range page.Items {
			switch took := item.SettledAt.Sub(resumed.ChangedAt); {
			case item.Status == p2papi.StatusDeclined:
				measure.AddPast(0, fmt.Errorf("wallet transaction %s was declined", item.ID))
			case item.Status == p2papi.StatusConfirmed && took <= config.Duration:
				times = append(times, took)
			}
		}
	}
	slices.Sort(times)
	var elapsed time.Duration
	for _, elapsed = range times {
		measure.AddPast(elapsed, nil)
	}
	if !drained || elapsed == 0 {
		elapsed = config.Duration
	}
	return resultOf(config, measure, elapsed), nil
}

// queueBacklog returns once every transfer has its funds held, and waits only to be played.
func queueBacklog(ctx context.Context, worker *p2papi.Client, users []orchestratorapi.SandboxUser, size int) (ids []string, _ error) {
	for len(ids) < size {
		var batch p2papi.TransferBatchRequest
		for len(batch.Transfers) < transfersPerBatch && len(ids) < size {
			payer := len(ids) % len(users)
			transfer := p2papi.TransferRequest{
				ID: id.New[p2papi.WalletTransactionID](), Amount: money.Amount(1 + rand.IntN(100)),
				PayerAccountID: users[payer].AccountID, PayeeAccountID: users[(payer+1+rand.IntN(len(users)-1))%len(users)].AccountID,
			}
			batch.Transfers, ids = append(batch.Transfers, transfer), append(ids, transfer.ID.String())
		}
		reply, err := worker.TransferBatch(ctx, benchOrigin, batch)
		if err != nil {
			return nil, fmt.Errorf("queue the backlog: %w", err)
		}
		for _, result := range reply.Results {
			if result.Refusal != nil {
				return nil, fmt.Errorf("queue the backlog: %w", result.Refusal)
			}
		}
	}
	held, err := awaitStats(ctx, worker, 10*time.Minute, func(s p2papi.Stats) bool { return s.ToHold == 0 })
	if err == nil && !held {
		err = errors.New("the worker did not hold the backlog's funds within 10 minutes")
	}
	return ids, err
}

func awaitStats(ctx context.Context, worker *p2papi.Client, patience time.Duration, done func(p2papi.Stats) bool) (bool, error) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); loop.Sleep(ctx, 500*time.Millisecond) {
		if stats, err := worker.Stats(ctx); err != nil || done(stats) {
			return true, err
		}
	}
	return false, nil
}
