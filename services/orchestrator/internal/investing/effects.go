package investing

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/actions"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/approvals"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/holders"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

type (
	effect = orchestratorapi.Effect
	result = orchestratorapi.ActionResult
)

// action is a kind of action that the worker carries out. It counts as executed once the pipeline
// has taken it; money that is owed and cannot be paid comes back to operators there.
func action[P orchestratorapi.Action](s *Service, summary string, roles []orchestratorapi.Role,
	plan func(context.Context, P) (effect, error), run func(context.Context, approvals.Job, P) (result, error),
) approvals.Kind[P] {
	return approvals.Kind[P]{
		Summary: summary, Roles: roles,
		Plan: func(ctx context.Context, p P) (effect, error) {
			if err := s.Available(ctx); err != nil {
				return effect{}, err
			}
			return plan(ctx, p)
		},
		Run: func(ctx context.Context, job approvals.Job, p P) (result, error) {
			if s.Worker == nil {
				return result{}, actions.ErrNoWorker
			}
			return run(ctx, job, p)
		},
	}
}

// taken is the result of an action that is one wallet transaction.
func taken(t p2papi.WalletTransaction, err error) (result, error) {
	if err == nil && t.Status == p2papi.StatusDeclined && t.Attention == "" {
		err = actions.Declined(t.ID, t.Refusal)
	}
	return result{ID: t.ID.String()}, err
}

// takenMany is the result of an action whose lines are paid each on its own.
func takenMany(reply p2papi.BatchReply, err error) (result, error) {
	var outcome result
	for line, item := range reply.Results {
		if item.ID.IsZero() {
			outcome.Refused = append(outcome.Refused, orchestratorapi.RefusedLine{Index: line, Refusal: item.Refusal})
		}
	}
	if len(outcome.Refused) > 0 && len(outcome.Refused) == len(reply.Results) {
		return result{}, outcome.Refused[0].Refusal
	}
	return outcome, err
}

// planner gathers the movements of an effect, and keeps the first error.
type planner struct {
	*Service
	ctx       context.Context
	movements []orchestratorapi.Movement
	err       error
}

func (s *Service) planner(ctx context.Context) *planner { return &planner{Service: s, ctx: ctx} }

func (p *planner) move(from, to orchestratorapi.Party, amount money.Amount) {
	if amount > 0 {
		p.movements = append(p.movements, orchestratorapi.Movement{From: from, To: to, Currency: money.EUR, Amount: amount, Purpose: ledgerapi.PurposePrincipal})
	}
}

func (p *planner) refuseUnless(allowed bool, format string, args ...any) {
	if p.err == nil && !allowed {
		p.err = problem.New(http.StatusConflict, p2papi.CodeIllegalTransition, format, args...)
	}
}

// checkPeriod allows one spelling, since a second would be paid as another period.
func (p *planner) checkPeriod(period string) {
	if _, err := time.Parse("2006-01", period); err != nil {
		p.err = problem.Invalid("parameters.period", "must be the month in which the period ends, such as 2027-01")
	}
}

func (p *planner) effect(format string, args ...any) (effect, error) {
	return effect{Summary: fmt.Sprintf(format, args...), Movements: p.movements}, p.err
}

// found keeps a look-up's error, as a fault of the field if nothing was found.
func found[Record any](p *planner, field string, read func() (Record, error)) (record Record) {
	if p.err != nil {
		return record
	}
	record, p.err = read()
	if refusal := problem.Refusal(p.err); refusal != nil {
		p.err = problem.Invalid("parameters."+field, "%s", refusal.Detail)
	}
	return record
}

// investor names a user's withdrawable and gift accounts.
func (p *planner) investor(field string, user p2papi.UserID) (main, gift holders.Account) {
	wallet := found(p, field, func() (p2papi.Wallet, error) { return p.Worker.WalletOf(p.ctx, user) })
	accounts := found(p, field, func() (map[ledgerapi.AccountID]holders.Account, error) {
		return p.Accounts(p.ctx, wallet.MainAccountID, wallet.GiftAccountID)
	})
	return accounts[wallet.MainAccountID], accounts[wallet.GiftAccountID]
}

func (p *planner) technical(role rules.WalletRole) orchestratorapi.Party {
	wallets := found(p, "kind", func() ([]p2papi.Wallet, error) { return p.Worker.TechnicalWallets(p.ctx) })
	i := slices.IndexFunc(wallets, func(w p2papi.Wallet) bool { return w.Role == role })
	if p.refuseUnless(i >= 0, "The %s wallet is not linked. Declare it under businessRules in the rules file.", role); i < 0 {
		return orchestratorapi.Party{}
	}
	return orchestratorapi.Party{AccountID: wallets[i].MainAccountID, Name: "Technical wallet " + string(wallets[i].LemonwayID)}
}

func (p *planner) spv(field string, id p2papi.PropertyID) (p2papi.Property, orchestratorapi.Party) {
	property := found(p, field, func() (p2papi.Property, error) { return p.Worker.Property(p.ctx, id) })
	return property, orchestratorapi.Party{AccountID: property.SPVAccountID, Name: "SPV of " + property.Name}
}

func wallet(id p2papi.LemonwayID) orchestratorapi.Party {
	return orchestratorapi.Party{Name: "Lemonway wallet " + string(id)}
}

func many(investors int) orchestratorapi.Party {
	return orchestratorapi.Party{Name: fmt.Sprintf("%d investors", investors)}
}

func euros(amount money.Amount) string { return money.EUR.Format(money.Balance(amount)) }
