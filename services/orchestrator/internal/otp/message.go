package otp

import (
	"fmt"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// The wording keeps to the GSM alphabet, in which one SMS holds 160 characters and not 70.
var templates = map[orchestratorapi.Language]string{
	orchestratorapi.French:  "Code %s : retrait de %s (frais %s) chez %s %s. Ne le donnez qu'à cet agent, contre vos espèces.",
	orchestratorapi.English: "Code %s: withdrawal of %s (fee %s) at %s %s. Give it only to that agent, in exchange for your cash.",
}

func message(language orchestratorapi.Language, code string, payment ledgerapi.Payment, agent orchestratorapi.User) string {
	return fmt.Sprintf(templates[language], code,
		payment.Currency.Format(money.Balance(payment.Amount)), payment.Currency.Format(money.Balance(payment.Fee)), agent.FirstName, agent.LastName)
}
