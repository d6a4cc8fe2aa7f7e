// Package lockout limits the guesses at a user's PIN or OTP, across intents and replicas.
package lockout

import (
	"context"
	"errors"
	"math"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/postgres"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

const (
	attemptTimeout = 10 * time.Second
	maxDoublings   = 10
)

// ErrNoFactor means that the user has nothing to guess at.
var ErrNoFactor = errors.New("the factor is not set")

// Factor is something that a user proves themselves with.
type Factor struct {
	Name          string
	wrong, locked problem.Code
}

// The factors.
var (
	PIN = Factor{"PIN", orchestratorapi.CodeWrongPIN, orchestratorapi.CodePINLocked}
	OTP = Factor{"OTP", orchestratorapi.CodeWrongOTP, orchestratorapi.CodeOTPLocked}
)

// Guard locks a factor for Duration after MaxAttempts wrong guesses in a row,
// and for twice as long each further time, until a right one.
type Guard struct {
	DB          *postgres.DB
	MaxAttempts int
	Duration    time.Duration
}

// Attempt evaluates one guess unless the factor is locked. evaluate gets the stored hash, and may
// replace it. A user's attempts take turns, and no verdict is given before it has been counted.
func (g Guard) Attempt(ctx context.Context, subject orchestratorapi.Subject, factor Factor, evaluate func(hash *string) (right bool, err error)) error {
	// A caller who hangs up must not escape the count.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), attemptTimeout)
	defer cancel()
	var verdict error
	err := pgx.BeginFunc(ctx, g.DB.Pool, func(tx pgx.Tx) error {
		var hash string
		var failures int
		var lock time.Duration
		err := tx.QueryRow(ctx, `
			SELECT hash, failures, greatest(locked_until, now()) - now() FROM orchestrator.factors
			WHERE subject = $1 AND factor = $2 FOR UPDATE`, subject, factor.Name).Scan(&hash, &failures, &lock)
		switch {
		case errors.Is(err, pgx.ErrNoRows):
			return ErrNoFactor
		case err != nil:
			return err
		case lock > 0:
			verdict = factor.lockedFor(lock)
			return nil
		}
		right, err := evaluate(&hash)
		if err != nil {
			return err
		}
		if right {
			failures = 0
		} else {
			failures++
			lock, verdict = g.penalty(factor, failures)
		}
		_, err = tx.Exec(ctx, `
			UPDATE orchestrator.factors
			SET hash = $3, failures = $4, locked_until = CASE WHEN $5 > interval '0' THEN now() + $5 ELSE '-infinity' END
			WHERE subject = $1 AND factor = $2`, subject, factor.Name, hash, failures, lock)
		return err
	})
	if err != nil {
		return err
	}
	return verdict
}

func (g Guard) penalty(factor Factor, failures int) (time.Duration, error) {
	if used := failures % g.MaxAttempts; used != 0 {
		return 0, problem.New(http.StatusForbidden, factor.wrong, "The %s is wrong. Attempts left before it is locked: %d.", factor.Name, g.MaxAttempts-used)
	}
	lock := g.Duration << min(failures/g.MaxAttempts-1, maxDoublings)
	return lock, problem.New(http.StatusForbidden, factor.wrong, "The %s is wrong, and is now locked for %s.", factor.Name, lock)
}

func (f Factor) lockedFor(remaining time.Duration) error {
	seconds := int(math.Ceil(remaining.Seconds()))
	refusal := problem.New(http.StatusLocked, f.locked, "The %s is locked after too many wrong attempts. Try again in %d seconds.", f.Name, seconds)
	refusal.RetryAfterSeconds = seconds
	return refusal
}
