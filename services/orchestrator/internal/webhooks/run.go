package webhooks

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/ledgerway/ledgerway/services/platform/loop"
	"github.com/ledgerway/ledgerway/services/platform/postgres"
)

// A turn lasts at most turnLength, which is less than the lease.
const turnLength = 30 * time.Second

var claim = `
	UPDATE orchestrator.webhook_endpoints SET next_run_at = now() + interval '45 seconds'
	WHERE id IN (
		SELECT id FROM orchestrator.webhook_endpoints WHERE NOT paused AND NOT deleted AND next_run_at <= now()
		FOR NO KEY UPDATE SKIP LOCKED)
	RETURNING ` + postgres.Columns[endpoint]()

// Run sends webhooks until ctx ends. With no endpoint it reads one empty table, and nothing else.
func (s *Service) Run(ctx context.Context) {
	transports := map[string]*http.Transport{"https": s.Allowed.transport(true), "http": s.Allowed.transport(false)}
	var turns sync.WaitGroup
	loop.Every(ctx, "send webhooks", s.Interval, func(ctx context.Context) (bool, error) {
		var due []endpoint
		err := s.DB.Gorm(ctx).Raw(claim).Scan(&due).Error
		for _, e := range due {
			turns.Go(func() {
				if err := s.serve(ctx, e, transports); err != nil && ctx.Err() == nil {
					slog.ErrorContext(ctx, "webhooks were not sent", "endpoint", e.ID, "error", err)
				}
			})
		}
		return false, err
	})
	turns.Wait()
	for _, transport := range transports {
		transport.CloseIdleConnections()
	}
}

// serve takes one endpoint's turn, then gives up its lease.
func (s *Service) serve(ctx context.Context, e endpoint, transports map[string]*http.Transport) error {
	turn, cancel := context.WithTimeout(ctx, turnLength)
	defer cancel()
	var rest time.Duration
	var err error
	for began, more := time.Now(), true; more && err == nil && rest == 0 && time.Since(began) < sendingWindow; {
		// A feed that is down holds up neither the other nor what is already collected.
		moreInLedger, ledgerErr := s.collectLedger(turn, e)
		moreInPipeline, pipelineErr := s.collectPipeline(turn, e)
		sent, delivered, sendErr := s.sendDue(turn, e, transports)
		if sent > 0 && delivered == 0 {
			rest = s.RetryDelay
		}
		more, err = moreInLedger || moreInPipeline || sent == deliveriesPerRound, errors.Join(ledgerErr, pipelineErr, sendErr)
		if more && err == nil {
			err = s.DB.Gorm(turn).Table(endpointTable).Take(&e).Error
			more = !e.Paused && !e.Deleted
		}
	}
	if err != nil {
		rest = s.RetryDelay
	}
	ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	_, released := s.DB.Pool.Exec(ending, `UPDATE orchestrator.webhook_endpoints SET next_run_at = now() + $2 WHERE id = $1`, e.ID, rest)
	return errors.Join(err, released)
}
