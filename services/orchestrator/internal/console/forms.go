package console

import (
	"context"
	"errors"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/approvals"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// input is how a field is typed and read.
type input string

const (
	inputText    input = "text"
	inputAccount input = "account" // an id, or a phone number
	inputAmount  input = "amount"  // in the currency of the account before it
	inputNumber  input = "number"
	inputChoice  input = "choice"
	inputFlag    input = "flag"
)

// field is named as the API names the parameter.
type field struct {
	Name     string
	Input    input
	Optional bool
	Choices  []string
}

var (
	accountField = field{Name: "accountId", Input: inputAccount}
	amountField  = field{Name: "amount", Input: inputAmount}
	topUpField   = field{Name: "topUpId", Input: inputText}
	idField      = field{Name: "id", Input: inputText}
)

var fields = map[orchestratorapi.ActionKind][]field{
	"issuance":                {accountField, amountField},
	"recall":                  {accountField, amountField},
	"destruction":             {accountField, amountField},
	"freeze-funds":            {accountField, amountField},
	"block-account":           {accountField},
	"unblock-account":         {accountField},
	"release-funds":           {{Name: "holdId", Input: inputText}},
	"reversal":                {{Name: "transaction", Input: inputText}},
	"commission-distribution": {{Name: "currency", Input: inputChoice, Choices: []string{string(money.XAF), string(money.XOF)}}},
	"top-up-assignment":       {topUpField, accountField},
	"top-up-return":           {topUpField},
	"bulk-payment":            {{Name: "bulkPaymentId", Input: inputText}, {Name: "payAgain", Input: inputFlag, Optional: true}},
	"transfer-retry":          {idField},
	"transfer-resolution": {
		idField, {Name: "outcome", Input: inputChoice, Choices: []string{"succeeded", "failed", "dismissed"}},
		{Name: "lemonwayP2PId", Input: inputNumber, Optional: true},
	},
	"adjustment": {
		{Name: "fromAccountId", Input: inputAccount}, {Name: "toAccountId", Input: inputAccount}, amountField,
		{Name: "description", Input: inputText, Optional: true},
	},
}

// Form proposes one kind of action.
type Form struct {
	Kind    orchestratorapi.ActionKind
	Urgent  bool
	Fields  []field
	roles   []orchestratorapi.Role
	plan    func(context.Context, map[string]any) (orchestratorapi.Effect, error)
	propose func(context.Context, auth.Call, map[string]any, string) (idempotency.Reply, error)
}

// FormOf makes the form of an action that the API offers.
func FormOf[P orchestratorapi.Action](proposer approvals.Proposer[P]) Form {
	kind := (*new(P)).ActionKind()
	if fields[kind] == nil {
		panic("the console has no fields for " + kind)
	}
	return Form{
		Kind: kind, Urgent: proposer.Urgent, Fields: fields[kind], roles: proposer.Roles,
		plan: func(ctx context.Context, members map[string]any) (orchestratorapi.Effect, error) {
			parameters, err := validated[P](members)
			if err != nil {
				return orchestratorapi.Effect{}, err
			}
			return proposer.Plan(ctx, parameters)
		},
		propose: func(ctx context.Context, call auth.Call, members map[string]any, reason string) (idempotency.Reply, error) {
			parameters, err := validated[P](members)
			if err != nil {
				return idempotency.Reply{}, err
			}
			return proposer.Propose(ctx, call, orchestratorapi.Proposal[P]{Parameters: parameters, Reason: reason})
		},
	}
}

// validated holds a form's members to the schema that the API applies to the same request.
func validated[Request any](members map[string]any) (request Request, _ error) {
	for _, fault := range huma.NewModelValidator().Validate(reflect.TypeFor[Request](), members) {
		if detail, ok := errors.AsType[*huma.ErrorDetail](fault); ok {
			return request, problem.Invalid(detail.Location, "%s", detail.Message)
		}
	}
	encoded, err := json.Marshal(members)
	if err == nil && json.Unmarshal(encoded, &request) != nil {
		err = problem.Invalid("parameters", "expected a UUID")
	}
	return request, err
}
