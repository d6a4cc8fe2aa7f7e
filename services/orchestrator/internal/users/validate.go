package users

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/phone"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

// CleanName puts a name on one line with single spaces, since it goes into messages and lists.
func CleanName(typed string) string {
	words := strings.FieldsFunc(typed, func(r rune) bool { return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Bidi_Control) })
	return norm.NFC.String(strings.Join(words, " "))
}

func newUser(request orchestratorapi.EnrolRequest) (orchestratorapi.User, error) {
	user := orchestratorapi.User{
		ID: IDOf(request.Subject), Subject: request.Subject, Country: request.Country, OrganizationID: request.OrganizationID,
		FirstName: CleanName(request.FirstName), LastName: CleanName(request.LastName),
		Role:     cmp.Or(request.Role, orchestratorapi.RoleClient),
		Tier:     cmp.Or(request.Tier, rules.TierBasic),
		Language: cmp.Or(request.Language, orchestratorapi.French),
	}
	hasEUR := slices.Contains(request.Currencies, money.EUR)
	createsWallet := hasEUR && request.LemonwayWalletID == ""
	shortestName := 1
	if createsWallet {
		shortestName = 2 // Lemonway's rule
	}
	var phoneFault error
	user.Phone, phoneFault = phone.Canonical(request.Phone, request.Country)
	switch {
	case request.Subject.Check() != nil:
		return user, problem.Invalid("subject", "must be visible ASCII characters")
	case !phone.Known(request.Country):
		return user, problem.Invalid("country", "is not a known country")
	case request.Nationality != "" && !phone.Known(request.Nationality):
		return user, problem.Invalid("nationality", "is not a known country")
	case phoneFault != nil:
		return user, problem.Invalid("phone", "%v", phoneFault)
	case utf8.RuneCountInString(user.FirstName) < shortestName:
		return user, problem.Invalid("firstName", "is too short")
	case utf8.RuneCountInString(user.LastName) < shortestName:
		return user, problem.Invalid("lastName", "is too short")
	case createsWallet && request.Email == "":
		return user, problem.Invalid("email", "is needed to open a EUR wallet at Lemonway")
	case !hasEUR && request.LemonwayWalletID != "":
		return user, problem.Invalid("lemonwayWalletId", "needs EUR among the currencies")
	}
	return user, nil
}

// CheckStanding refuses a role, an organization and currencies that do not go together.
func (r *Registrar) CheckStanding(ctx context.Context, user orchestratorapi.User, currencies ...money.Currency) error {
	isClient, hasEUR := user.Role == orchestratorapi.RoleClient, slices.Contains(currencies, money.EUR)
	switch {
	case hasEUR && r.Worker == nil:
		return NoEUR()
	case hasEUR && !isClient:
		return problem.Invalid("currencies", "agents work only in XAF and XOF")
	case user.OrganizationID.IsZero() && user.Role == orchestratorapi.RoleMasterAgent:
		return problem.Invalid("organizationId", "is required for a master agent")
	case user.OrganizationID.IsZero():
		return nil
	case isClient:
		return problem.Invalid("organizationId", "is only for agents")
	}
	var held []money.Currency
	err := r.DB.Gorm(ctx).Raw(`
		SELECT a.currency FROM orchestrator.organizations o JOIN orchestrator.accounts a USING (wallet_id)
		WHERE o.id = ?`, user.OrganizationID).Scan(&held).Error
	if err != nil {
		return err
	}
	if len(held) == 0 {
		return problem.Invalid("organizationId", "there is no such organization")
	}
	for _, currency := range currencies {
		if !slices.Contains(held, currency) {
			return problem.Invalid("currencies", "the organization has no %s account", currency)
		}
	}
	return nil
}
