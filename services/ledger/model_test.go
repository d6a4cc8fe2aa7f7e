package ledger_test

import (
	"flag"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// model is the ledger's rules, written as simply as they can be.
type model struct {
	balances map[ledgerapi.AccountID]money.Balance
	blocked  map[ledgerapi.AccountID]bool
	holds    map[ledgerapi.HoldID]ledgerapi.Leg
}

func (m model) frozen(account ledgerapi.AccountID) (frozen money.Balance) {
	for _, held := range m.holds {
		if held.From == account {
			frozen += money.Balance(held.Amount)
		}
	}
	return frozen
}

// refusals lists every reason to refuse a payment; the ledger may give any of them.
func (m model) refusals(p ledgerapi.Payment) (codes []problem.Code) {
	if m.blocked[p.PayerAccountID] || m.blocked[p.PayeeAccountID] {
		codes = append(codes, ledgerapi.CodeAccountBlocked)
	}
	if m.balances[p.PayerAccountID]-m.frozen(p.PayerAccountID) < money.Balance(p.Amount+p.Fee) {
		codes = append(codes, ledgerapi.CodeInsufficientFunds)
	}
	return codes
}

func (m model) pay(p ledgerapi.Payment, sign money.Balance) {
	m.balances[p.PayerAccountID] -= sign * money.Balance(p.Amount+p.Fee)
	m.balances[p.PayeeAccountID] += sign * money.Balance(p.Amount)
	m.balances[fees] += sign * money.Balance(p.Fee)
}

// agree checks an outcome against the model's reasons to refuse, and reports whether it was a success.
func agree(t *rapid.T, refusals []problem.Code, got problem.Code) bool {
	if len(refusals) == 0 {
		require.Empty(t, got)
	} else {
		require.Contains(t, refusals, got)
	}
	return got == ""
}

func take[Item any](t *rapid.T, items *[]Item) Item {
	i := rapid.IntRange(0, len(*items)-1).Draw(t, "which")
	item := (*items)[i]
	*items = slices.Delete(*items, i, i+1)
	return item
}

func init() {
	// Seeded and short, unless the command line says otherwise.
	_ = flag.Set("rapid.seed", "20")
	_ = flag.Set("rapid.checks", "15")
	_ = flag.Set("rapid.steps", "60")
}

func TestRandomCommandsAgreeWithAModel(t *testing.T) {
	f := start(t)
	rapid.Check(t, func(t *rapid.T) {
		accounts := []ledgerapi.AccountID{f.xaf(300), f.xaf(300), f.xaf(300), f.xaf(300)}
		m := model{map[ledgerapi.AccountID]money.Balance{fees: f.account(fees).Balance}, map[ledgerapi.AccountID]bool{}, map[ledgerapi.HoldID]ledgerapi.Leg{}}
		for _, account := range accounts {
			m.balances[account] = 300
		}
		payment := func(t *rapid.T) ledgerapi.TransferRequest {
			from, step := rapid.IntRange(0, 3).Draw(t, "payer"), rapid.IntRange(1, 3).Draw(t, "payee")
			request := transfer(accounts[from], accounts[(from+step)%4], money.Amount(rapid.IntRange(1, 400).Draw(t, "amount")))
			request.Fee = money.Amount(rapid.IntRange(0, 3).Draw(t, "fee"))
			return request
		}
		replica := func(t *rapid.T) *ledgertest.Ledger { return f.replicas[rapid.IntRange(0, 1).Draw(t, "replica")] }
		type paid struct {
			ledgerapi.Receipt
			ledgerapi.Payment
		}
		var reversible []paid
		var replays []func(*rapid.T)
		var intents []ledgerapi.Intent
		var open []ledgerapi.HoldID

		t.Repeat(map[string]func(*rapid.T){
			"transfer": func(t *rapid.T) {
				origin, request := fresh(), payment(t)
				receipt, err := replica(t).Transfer(f.ctx, origin, request)
				if agree(t, m.refusals(request.Payment), codeOf(err)) {
					m.pay(request.Payment, 1)
					reversible = append(reversible, paid{receipt, request.Payment})
				}
				replays = append(replays, func(t *rapid.T) {
					again, againErr := replica(t).Transfer(f.ctx, origin, request)
					require.Equal(t, receipt, again)
					require.Equal(t, err, againErr)
				})
			},
			"replay": func(t *rapid.T) {
				if len(replays) > 0 {
					take(t, &replays)(t)
				}
			},
			"batch": func(t *rapid.T) {
				request := ledgerapi.BatchRequest{
					Mode:      rapid.SampledFrom([]ledgerapi.BatchMode{ledgerapi.BatchAtomic, ledgerapi.BatchIndependent}).Draw(t, "mode"),
					Transfers: rapid.SliceOfN(rapid.Custom(payment), 1, 5).Draw(t, "transfers"),
				}
				reply, err := replica(t).TransferBatch(f.ctx, fresh(), request)
				before := maps.Clone(m.balances)
				for i, item := range request.Transfers {
					refusals := m.refusals(item.Payment)
					switch {
					case len(refusals) == 0:
						m.pay(item.Payment, 1)
					case request.Mode == ledgerapi.BatchAtomic:
						m.balances = before
						agree(t, refusals, codeOf(err))
						return
					default:
						agree(t, refusals, reply.Results[i].Refusal.Code)
					}
				}
				require.NoError(t, err)
			},
			"create intent": func(t *rapid.T) {
				request := intent(money.XAF, treasury, fees, 1)
				if request.Payment = payment(t).Payment; m.blocked[request.PayerAccountID] || m.blocked[request.PayeeAccountID] {
					require.Equal(t, ledgerapi.CodeAccountBlocked, code(f.CreateIntent(f.ctx, alice, request)))
				} else {
					intents = append(intents, f.create(request, pinVerified))
				}
			},
			"end intent": func(t *rapid.T) {
				if len(intents) == 0 {
					return
				}
				subject := take(t, &intents)
				if rapid.Bool().Draw(t, "cancel") {
					must(f.step(subject.ID, canceled))
				} else if agree(t, m.refusals(subject.Payment), code(f.step(subject.ID, succeeded))) {
					m.pay(subject.Payment, 1)
				}
				require.Equal(t, ledgerapi.CodeIllegalTransition, code(f.step(subject.ID, succeeded)))
			},
			"place hold": func(t *rapid.T) {
				p := payment(t).Payment
				p.Fee = 0
				placed, err := replica(t).PlaceHold(f.ctx, alice, hold(money.XAF, p.PayerAccountID, p.PayeeAccountID, p.Amount))
				if agree(t, m.refusals(p), codeOf(err)) {
					m.holds[placed.ID], open = ledgerapi.Leg{From: p.PayerAccountID, To: p.PayeeAccountID, Amount: p.Amount}, append(open, placed.ID)
				}
			},
			"end hold": func(t *rapid.T) {
				if len(open) == 0 {
					return
				}
				ending := take(t, &open)
				if held := m.holds[ending]; rapid.Bool().Draw(t, "capture") {
					must(replica(t).CaptureHold(f.ctx, alice, ending))
					m.pay(transfer(held.From, held.To, held.Amount).Payment, 1)
				} else {
					must(replica(t).ReleaseHold(f.ctx, alice, ending, ledgerapi.ReleaseRequest{}))
				}
				delete(m.holds, ending)
			},
			"reverse": func(t *rapid.T) {
				if len(reversible) == 0 {
					return
				}
				original := take(t, &reversible)
				back := m.refusals(transfer(original.PayeeAccountID, original.PayerAccountID, original.Amount).Payment)
				back = slices.DeleteFunc(back, func(code problem.Code) bool { return code == ledgerapi.CodeAccountBlocked })
				if agree(t, back, code(replica(t).Reverse(f.ctx, alice, original.ID, ledgerapi.ReversalRequest{}))) {
					m.pay(original.Payment, -1)
				}
			},
			"block": func(t *rapid.T) {
				account := accounts[0]
				m.blocked[account] = !m.blocked[account]
				require.NoError(t, f.setStatus(account, map[bool]ledgerapi.AccountStatus{true: ledgerapi.AccountBlocked, false: ledgerapi.AccountActive}[m.blocked[account]]))
			},
			"": func(t *rapid.T) {
				for id, account := range must(f.AccountsByID(f.ctx, append(accounts, fees))) {
					require.Equal(t, m.balances[id], account.Balance)
					require.Equal(t, m.frozen(id), account.Frozen)
				}
			},
		})
	})
}
