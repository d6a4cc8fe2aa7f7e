package console

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/holders"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/paymentfile"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

func (c *Console) formFor(v *visit) (Form, error) {
	i := slices.IndexFunc(c.Forms, func(f Form) bool { return string(f.Kind) == v.Param("kind") })
	if i < 0 {
		return Form{}, problem.Missing("page")
	}
	return c.Forms[i], v.need(c.Forms[i].roles)
}

func (v *visit) need(roles []orchestratorapi.Role) error {
	if !v.call.Has(roles...) {
		return problem.New(http.StatusForbidden, problem.Forbidden, "")
	}
	return nil
}

// action asks for an action's parameters and, once it has them, shows its effect and asks for a reason.
func (c *Console) action(v *visit) (err error) {
	var data struct {
		Form
		Shown *effect
	}
	if data.Form, err = c.formFor(v); err != nil {
		return err
	}
	complete := !slices.ContainsFunc(data.Fields, func(f field) bool { return !f.Optional && v.value(f.Name) == "" })
	if complete && v.Query("edit") == "" {
		if data.Shown, err = c.preview(v, data.Form); err != nil && v.refusal == nil {
			v.refusal = v.explain(err)
		}
	}
	return c.render(v, page{Name: "action", Section: "approvals", Data: data})
}

func (c *Console) preview(v *visit, form Form) (*effect, error) {
	members, err := c.parameters(v, form)
	if err != nil {
		return nil, err
	}
	planned, err := form.plan(v.ctx, members)
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(members)
	if err != nil {
		return nil, err
	}
	shown, err := c.describe(v, form.Kind, encoded, planned)
	if err != nil {
		return nil, err
	}
	return &shown, nil
}

func (c *Console) propose(v *visit) error {
	form, err := c.formFor(v)
	if err != nil {
		return err
	}
	members, err := c.parameters(v, form)
	why, whyErr := v.decision()
	if err := cmp.Or(err, whyErr); err != nil {
		return err
	}
	reply, err := form.propose(v.ctx, v.call, members, why.Reason)
	if err != nil {
		return err
	}
	return v.goToMade("/approvals", reply)
}

// parameters turns what was typed into the members that the API would be sent.
func (c *Console) parameters(v *visit, form Form) (map[string]any, error) {
	members := map[string]any{}
	var account holders.Account
	for _, f := range form.Fields {
		typed := v.value(f.Name)
		if typed == "" && f.Optional {
			continue
		} else if typed == "" {
			return nil, problem.Invalid(f.Name, "is required")
		}
		var err error
		switch f.Input {
		case inputText, inputChoice:
			members[f.Name] = typed
		case inputFlag:
			members[f.Name] = typed == "true"
		case inputNumber:
			if members[f.Name], err = strconv.ParseInt(typed, 10, 64); err != nil {
				return nil, problem.Invalid(f.Name, "must be a whole number")
			}
		case inputAccount:
			if account, err = c.typedAccount(v.ctx, f.Name, typed); err != nil {
				return nil, err
			}
			members[f.Name] = account.ID.String()
		case inputAmount:
			amount, err := paymentfile.TypedAmount(typed, account.Currency)
			if err != nil {
				return nil, problem.Invalid(f.Name, "%v", err)
			}
			members[f.Name] = int64(amount)
		}
	}
	return members, nil
}

// typedAccount reads an account's id, or the phone number of someone who has a single main account.
func (c *Console) typedAccount(ctx context.Context, name, typed string) (holders.Account, error) {
	var id ledgerapi.AccountID
	if id.UnmarshalText([]byte(typed)) == nil {
		return c.Account(ctx, name, id)
	}
	accounts, err := c.AccountsOf(ctx, typed)
	accounts = slices.DeleteFunc(accounts, func(a holders.Account) bool { return a.Type != ledgerapi.AccountMain })
	switch {
	case err != nil:
		return holders.Account{}, err
	case len(accounts) == 0:
		return holders.Account{}, problem.Invalid(name, "there is no such account")
	case len(accounts) > 1:
		return holders.Account{}, problem.Invalid(name, "this number has several accounts; give the id of one")
	}
	return accounts[0], nil
}
