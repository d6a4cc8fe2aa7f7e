package pin

import (
	"context"
	"net/http"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/keys"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/lockout"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

const factorsTable = "orchestrator.factors"

// Manager sets, changes and resets PINs. Each of these answers with the event that it records.
type Manager struct {
	Verifier *Verifier
	Users    *users.Directory
	Keys     *keys.Keys
}

// Set gives the caller their first PIN, or their first since a reset.
func (m *Manager) Set(ctx context.Context, call auth.Call, pin orchestratorapi.PIN) (idempotency.Reply, error) {
	taken := problem.New(http.StatusConflict, orchestratorapi.CodePINAlreadySet, "You already have a PIN. Change it with POST /v1/me/pin/change.")
	check := func() error {
		var count int64
		err := ownPIN(m.Verifier.guard.DB.Gorm(ctx), call.Subject).Count(&count).Error
		if count > 0 {
			return taken
		}
		return err
	}
	return m.write(ctx, call, pin, orchestratorapi.UserPINSet, check, func(tx *gorm.DB, hash string) error {
		stored := Store(tx, hash, call.Subject)
		if stored.Error == nil && stored.RowsAffected == 0 {
			return taken
		}
		return stored.Error
	})
}

// Change replaces the caller's PIN.
func (m *Manager) Change(ctx context.Context, call auth.Call, request orchestratorapi.PINChangeRequest) (idempotency.Reply, error) {
	check := func() error { return m.Verifier.Verify(ctx, call.Request(nil), request.PIN) }
	return m.write(ctx, call, request.NewPIN, orchestratorapi.UserPINChanged, check, func(tx *gorm.DB, hash string) error {
		changed := ownPIN(tx, call.Subject).Update("hash", hash)
		if changed.Error == nil && changed.RowsAffected == 0 {
			return notSet()
		}
		return changed.Error
	})
}

// write stores a PIN. Its request is all secrets, so a replay must present the PIN that it stored.
func (m *Manager) write(ctx context.Context, call auth.Call, pin orchestratorapi.PIN, event orchestratorapi.UserEventName,
	check func() error, store func(tx *gorm.DB, hash string) error,
) (idempotency.Reply, error) {
	user, err := m.Users.Caller(ctx, call)
	if err != nil {
		return idempotency.Reply{}, err
	}
	var hash string
	request, replayed := call.Request(nil), true
	reply, err := m.Keys.DoAfter(ctx, request, func() (err error) {
		if err = check(); err == nil {
			hash, err = m.Verifier.Hash(ctx, pin)
		}
		return err
	}, func(tx *gorm.DB) (idempotency.Reply, error) {
		replayed = false
		if err := store(tx, hash); err != nil {
			return idempotency.Reply{}, err
		}
		recorded, err := users.Record(tx, call, user.ID, event, "")
		return idempotency.ReplyOf(http.StatusOK, recorded), err
	})
	if err == nil && replayed {
		err = m.Verifier.Verify(ctx, request, pin)
	}
	return reply, err
}

// Reset erases a user's PIN and its lock.
func (m *Manager) Reset(ctx context.Context, call auth.Call, userID orchestratorapi.UserID, request orchestratorapi.PINResetRequest) (idempotency.Reply, error) {
	user, err := m.Users.Other(ctx, call, userID)
	if err != nil {
		return idempotency.Reply{}, err
	}
	if strings.TrimSpace(request.Reason) == "" {
		return idempotency.Reply{}, problem.Invalid("reason", "must not be blank")
	}
	return m.Keys.Do(ctx, call.Request(request), func(tx *gorm.DB) (idempotency.Reply, error) {
		if err := ownPIN(tx, user.Subject).Delete(&factor{}).Error; err != nil {
			return idempotency.Reply{}, err
		}
		recorded, err := users.Record(tx, call, user.ID, orchestratorapi.UserPINReset, request.Reason)
		return idempotency.ReplyOf(http.StatusOK, recorded), err
	})
}

type factor struct {
	Subject      orchestratorapi.Subject
	Factor, Hash string
}

// Store gives a hash to those of the users who have no PIN.
func Store(tx *gorm.DB, hash string, subjects ...orchestratorapi.Subject) *gorm.DB {
	rows := make([]factor, len(subjects))
	for i, subject := range subjects {
		rows[i] = factor{Subject: subject, Factor: lockout.PIN.Name, Hash: hash}
	}
	return tx.Table(factorsTable).Clauses(clause.OnConflict{DoNothing: true}).Create(rows)
}

func ownPIN(db *gorm.DB, subject orchestratorapi.Subject) *gorm.DB {
	return db.Table(factorsTable).Where("subject = ? AND factor = ?", subject, lockout.PIN.Name)
}

func notSet() error {
	return problem.New(http.StatusConflict, orchestratorapi.CodePINNotSet, "You have no PIN. Set one with POST /v1/me/pin.")
}
