package sandbox

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/keys"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/organizations"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/throttle"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/loop"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/simulator/control"
)

const typeTestMoney ledgerapi.TransactionType = "SANDBOX_FUNDING"

const (
	transfersPerBatch = 1000
	// wireLease is how long one copy of a request has to credit the simulator before another may.
	wireLease = 10 * time.Second
)

// Organization makes an organization with money on its corporate account.
func (s *Service) Organization(ctx context.Context, call auth.Call, request orchestratorapi.SandboxOrganizationRequest) (idempotency.Reply, error) {
	if err := organizations.CheckCurrencies("currency", request.Currency); err != nil {
		return idempotency.Reply{}, err
	}
	return s.Registrar.Keys.Once(ctx, call.Request(request), func(seed string) (keys.Effect, error) {
		made := orchestratorapi.SandboxOrganization{Organization: orchestratorapi.Organization{
			ID: id.Derive[orchestratorapi.OrganizationID](seed), Name: "Sandbox organization", CreatedBy: call.Subject,
		}}
		wallet, err := s.Organizations.OpenWallet(ctx, call, made.ID, request.Currency)
		if err != nil {
			return nil, err
		}
		made.AccountID = accountOf(wallet, ledgerapi.AccountMain, request.Currency)
		made.CommissionAccountID = accountOf(wallet, ledgerapi.AccountCommission, request.Currency)
		return func(tx *gorm.DB) (idempotency.Reply, error) {
			err := organizations.Save(tx, &made.Organization, wallet)
			return idempotency.ReplyOf(http.StatusCreated, made), err
		}, s.issue(ctx, call, seed, request.Currency, request.Balance, wallet)
	})
}

// Funds gives a user more money, whatever their balance cap, and answers with their balances.
func (s *Service) Funds(ctx context.Context, call auth.Call, request orchestratorapi.SandboxFundsRequest) (none idempotency.Reply, _ error) {
	if err := s.checkMoney(request.Currency, "amount", request.Amount); err != nil {
		return none, err
	}
	user, err := s.Registrar.ByID(ctx, request.UserID)
	if err != nil {
		return none, err
	}
	wallet, err := s.Ledger.Wallet(ctx, user.WalletID)
	if err != nil {
		return none, err
	}
	if accountOf(wallet, ledgerapi.AccountMain, request.Currency).IsZero() {
		return none, problem.Invalid("currency", "the user has no %s account", request.Currency)
	}
	return s.Registrar.Keys.Once(ctx, call.Request(request), func(seed string) (keys.Effect, error) {
		if err := s.fund(ctx, call, seed, wallet, request); err != nil {
			return nil, err
		}
		funded, err := s.Ledger.Wallet(ctx, user.WalletID)
		return func(*gorm.DB) (idempotency.Reply, error) {
			return idempotency.ReplyOf(http.StatusOK, orchestratorapi.Balances{Accounts: funded.Accounts}), nil
		}, err
	})
}

func (s *Service) fund(ctx context.Context, call auth.Call, seed string, wallet ledgerapi.Wallet, request orchestratorapi.SandboxFundsRequest) error {
	if !request.Currency.Backed() {
		return s.issue(ctx, call, seed, request.Currency, request.Amount, wallet)
	}
	linked, err := s.Registrar.Worker.WalletOf(ctx, users.WorkerID(request.UserID))
	if err != nil {
		return err
	}
	return s.wire(ctx, call, seed, request.UserID, string(linked.LemonwayID), request.Amount)
}

func (s *Service) checkMoney(currency money.Currency, field string, amount money.Amount) error {
	switch {
	case !currency.Backed():
		return nil
	case s.Registrar.Worker == nil:
		return users.NoEUR()
	case s.Simulator == nil:
		return problem.New(http.StatusUnprocessableEntity, orchestratorapi.CodeNotConfigured, "EUR test money needs LEDGERWAY_SIMULATOR_URL.")
	case amount > p2papi.MaxAmount:
		return problem.Invalid(field, "Lemonway takes at most %d cents at once", p2papi.MaxAmount)
	}
	return nil
}

// issue pays XAF or XOF from the treasury to each wallet, once for a seed.
func (s *Service) issue(ctx context.Context, call auth.Call, seed string, currency money.Currency, amount money.Amount, wallets ...ledgerapi.Wallet) error {
	if amount == 0 {
		return nil
	}
	for chunk := range slices.Chunk(wallets, transfersPerBatch) {
		batch := ledgerapi.BatchRequest{Mode: ledgerapi.BatchAtomic}
		for _, wallet := range chunk {
			account := accountOf(wallet, ledgerapi.AccountMain, currency)
			batch.Transfers = append(batch.Transfers, ledgerapi.TransferRequest{
				Type: typeTestMoney, ExternalID: "sandbox " + seed + " " + account.String(),
				Payment: ledgerapi.Payment{
					PayerAccountID: ledgerapi.SystemAccount(ledgerapi.AccountTreasury, currency), PayeeAccountID: account, Currency: currency, Amount: amount,
				},
			})
		}
		if _, err := s.Ledger.TransferBatch(ctx, call.Unkeyed(), batch); err != nil {
			return err
		}
	}
	return nil
}

// wire brings EUR into a wallet at the simulator, once for a seed, and has the worker read it back.
func (s *Service) wire(ctx context.Context, call auth.Call, seed string, user orchestratorapi.UserID, lemonwayWallet string, amount money.Amount) error {
	if amount == 0 {
		return nil
	}
	// Like a bank, the simulator takes a repeated wire, so only the holder of a lease sends it.
	lease := throttle.Counter{Name: "wire", Subject: seed + lemonwayWallet}
	for {
		wired, err := s.Simulator.Transactions(ctx, control.TransactionFilter{Wallet: lemonwayWallet, Reference: seed})
		if err != nil {
			return simulatorFailed(ctx, err)
		}
		if len(wired) > 0 {
			break
		}
		var batch pgx.Batch
		var standing throttle.Standing
		lease.QueueCount(&batch, id.New[throttle.Event](), wireLease, &standing)
		if err := s.Registrar.DB.Pool.SendBatch(ctx, &batch).Close(); err != nil {
			return err
		}
		if standing.Rank == 1 {
			if _, err := s.Simulator.Credit(ctx, control.MoneyIn{Wallet: lemonwayWallet, Amount: control.Cents(amount), Reference: seed}); err != nil {
				return simulatorFailed(ctx, err)
			}
			break
		}
		loop.Sleep(ctx, 100*time.Millisecond)
	}
	_, err := s.Registrar.Worker.SyncWallet(ctx, call.Unkeyed(), p2papi.SyncRequest{UserID: users.WorkerID(user)})
	return err
}

func simulatorFailed(ctx context.Context, err error) error {
	if ctx.Err() == nil {
		slog.WarnContext(ctx, "the simulator did not take test money", "error", err)
	}
	return problem.Unknown()
}
