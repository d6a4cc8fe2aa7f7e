package users

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"golang.org/x/text/language"
	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/keys"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Registrar enrols users and sets their tiers.
type Registrar struct {
	*Directory
	Keys   *keys.Keys
	Ledger *ledgerapi.Client
	// Worker is nil in a deployment without EUR.
	Worker *p2papi.Client
}

// NoEUR refuses EUR in a deployment that has no P2P worker.
func NoEUR() error {
	return problem.New(http.StatusUnprocessableEntity, orchestratorapi.CodeCurrencyUnavailable,
		"currency: this deployment is not connected to Lemonway, so it has no EUR. Use XAF or XOF.")
}

// WorkerID is a user's name at the P2P worker, and the ownerId of their wallet in the ledger.
func WorkerID(user orchestratorapi.UserID) p2papi.UserID { return p2papi.UserID(user.String()) }

// IDOf is the id that a subject's user has or will have. Being derived, it lets an
// enrolment that was cut short find the wallets that it had opened.
func IDOf(subject orchestratorapi.Subject) orchestratorapi.UserID {
	return id.Derive[orchestratorapi.UserID]("user " + string(subject))
}

// EnrolSelf enrols the caller as a client of the lowest tier, under the number that their identity provider verified.
func (r *Registrar) EnrolSelf(ctx context.Context, call auth.Call, profile orchestratorapi.Profile) (idempotency.Reply, error) {
	if call.Phone == "" {
		return idempotency.Reply{}, problem.New(http.StatusForbidden, problem.Forbidden,
			"To enrol on your own, your token needs a phone_number claim, with phone_number_verified true.")
	}
	return r.enrol(ctx, call, call.Request(profile), orchestratorapi.EnrolRequest{Subject: call.Subject, Phone: call.Phone, Profile: profile})
}

// Enrol enrols someone whose identity an operator has checked.
func (r *Registrar) Enrol(ctx context.Context, call auth.Call, request orchestratorapi.EnrolRequest) (idempotency.Reply, error) {
	if request.Subject == call.Subject {
		return idempotency.Reply{}, ownRecord()
	}
	if request.LemonwayWalletID != "" {
		return idempotency.Reply{}, problem.Invalid("lemonwayWalletId", "an existing wallet may hold money, so linking it needs a second operator: propose it at /v1/actions/wallet-link")
	}
	return r.enrol(ctx, call, call.Request(request), request)
}

// CheckEnrolment refuses an enrolment that cannot work, and changes nothing.
func (r *Registrar) CheckEnrolment(ctx context.Context, request orchestratorapi.EnrolRequest) error {
	user, err := newUser(request)
	if err == nil {
		err = r.CheckStanding(ctx, user, request.Currencies...)
	}
	if err == nil {
		err = r.checkFree(ctx, user)
	}
	return err
}

// EnrolApproved enrols someone on an approval, which makes it safe to repeat.
func (r *Registrar) EnrolApproved(ctx context.Context, approval orchestratorapi.Approval, request orchestratorapi.EnrolRequest) error {
	if request.Subject == approval.ProposedBy || request.Subject == approval.DecidedBy {
		return ownRecord()
	}
	call := auth.Call{Identity: orchestratorapi.Identity{Subject: approval.DecidedBy}, Key: idempotency.Key("approval:" + approval.ID.String())}
	_, err := r.enrol(ctx, call, call.Request(request), request)
	return err
}

func (r *Registrar) enrol(ctx context.Context, call auth.Call, key idempotency.Request, request orchestratorapi.EnrolRequest) (idempotency.Reply, error) {
	user, err := newUser(request)
	if err != nil {
		return idempotency.Reply{}, err
	}
	var wallet ledgerapi.Wallet
	return r.Keys.DoAfter(ctx, key, func() error {
		if err := r.CheckEnrolment(ctx, request); err != nil {
			return err
		}
		wallet, err = r.OpenWallet(ctx, call, user, request)
		return err
	}, func(tx *gorm.DB) (idempotency.Reply, error) {
		user.WalletID = wallet.ID
		if err := tx.Table(Table).Create(&user).Error; err != nil {
			if clash, ok := errors.AsType[*pgconn.PgError](err); ok && clash.Code == "23505" {
				err = taken(clash.ConstraintName != "users_phone_key")
			}
			return idempotency.Reply{}, err
		}
		if err := SaveAccounts(tx, wallet.Accounts); err != nil {
			return idempotency.Reply{}, err
		}
		_, err := Record(tx, call, user.ID, orchestratorapi.UserEnrolled, string(user.Role)+", "+string(user.Tier))
		return idempotency.ReplyOf(http.StatusCreated, user), err
	})
}

func (r *Registrar) checkFree(ctx context.Context, user orchestratorapi.User) error {
	var clashes []orchestratorapi.Subject
	err := r.DB.Gorm(ctx).Table(Table).Where("subject = ? OR phone = ?", user.Subject, user.Phone).Pluck("subject", &clashes).Error
	if len(clashes) > 0 {
		return taken(slices.Contains(clashes, user.Subject))
	}
	return err
}

func taken(subject bool) error {
	if subject {
		return problem.New(http.StatusConflict, orchestratorapi.CodeAlreadyEnrolled, "This person is already enrolled.")
	}
	return problem.New(http.StatusConflict, orchestratorapi.CodePhoneTaken, "phone: this number belongs to another user.")
}

// OpenWallet opens a user's accounts, and for EUR creates or links their Lemonway wallet. It is safe to repeat.
func (r *Registrar) OpenWallet(ctx context.Context, call auth.Call, user orchestratorapi.User, request orchestratorapi.EnrolRequest) (ledgerapi.Wallet, error) {
	if slices.Contains(request.Currencies, money.EUR) {
		link := p2papi.LinkRequest{UserID: WorkerID(user.ID), LemonwayID: p2papi.LemonwayID(request.LemonwayWalletID)}
		if link.LemonwayID == "" {
			region, _ := language.ParseRegion(string(cmp.Or(request.Nationality, user.Country))) // newUser checked it
			link.Holder = &p2papi.Holder{Email: request.Email, FirstName: user.FirstName, LastName: user.LastName, Nationality: region.ISO3()}
		}
		if _, err := r.Worker.LinkWallet(ctx, call.Unkeyed(), link); err != nil {
			return ledgerapi.Wallet{}, err
		}
	}
	ownerType := ledgerapi.OwnerAgent
	if user.Role == orchestratorapi.RoleClient {
		ownerType = ledgerapi.OwnerUser
	}
	return r.Ledger.OpenWallet(ctx, call.Unkeyed(), WalletRequest(ownerType, user.ID.String(), request.Currencies...))
}

// SetTier moves a client to another tier.
func (r *Registrar) SetTier(ctx context.Context, call auth.Call, userID orchestratorapi.UserID, request orchestratorapi.TierRequest) (idempotency.Reply, error) {
	user, err := r.Other(ctx, call, userID)
	if err != nil {
		return idempotency.Reply{}, err
	}
	if strings.TrimSpace(request.Reason) == "" {
		return idempotency.Reply{}, problem.Invalid("reason", "must not be blank")
	}
	return r.Keys.Do(ctx, call.Request(request), func(tx *gorm.DB) (idempotency.Reply, error) {
		if err := tx.Table(Table).Where("id = ?", user.ID).Update("tier", request.Tier).Error; err != nil {
			return idempotency.Reply{}, err
		}
		user.Tier = request.Tier
		_, err := Record(tx, call, user.ID, orchestratorapi.UserTierChanged, string(request.Tier)+": "+request.Reason)
		return idempotency.ReplyOf(http.StatusOK, user), err
	})
}
