package risk

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"

	"github.com/go-json-experiment/json"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

type question struct {
	IntentID  ledgerapi.IntentID `json:"intentId"`
	Type      rules.PaymentType  `json:"type"`
	Currency  money.Currency     `json:"currency"`
	Amount    money.Amount       `json:"amount"`
	Payer     party              `json:"payer"`
	Payee     party              `json:"payee"`
	IP        netip.Addr         `json:"ipAddress"`
	UserAgent string             `json:"userAgent"`
}

type party struct {
	ID      orchestratorapi.UserID  `json:"id"`
	Role    orchestratorapi.Role    `json:"role"`
	Tier    rules.Tier              `json:"tier"`
	Country orchestratorapi.Country `json:"country"`
}

func describe(p *users.Party) party {
	return party{ID: p.ID, Role: p.Role, Tier: p.Tier, Country: p.Country}
}

// askOutside lets a payment through only on a clear yes. With no clear answer the intent is left as it is.
func (e *Engine) askOutside(ctx context.Context, c *Case) (problem.Code, error) {
	payer, payee := c.Deal.Sides()
	var answer struct {
		Decision string `json:"decision"`
	}
	reply, err := e.Outside.Post(ctx, question{
		IntentID: c.Intent, Type: c.Deal.Type, Currency: c.Deal.Currency, Amount: c.Deal.Amount,
		Payer: describe(payer), Payee: describe(payee), IP: c.Call.IP, UserAgent: c.Call.UserAgent,
	})
	if err == nil {
		err = json.Unmarshal(reply, &answer)
	}
	switch {
	case err == nil && answer.Decision == "allow":
		return "", nil
	case err == nil && answer.Decision == "refuse":
		return orchestratorapi.CodeRiskRefused, nil
	}
	slog.WarnContext(ctx, "the risk hook gave no decision", "error", err)
	return "", problem.New(http.StatusServiceUnavailable, orchestratorapi.CodeRiskUnavailable,
		"The risk check cannot be reached, so the payment was not made. Retry with the same key shortly.")
}
