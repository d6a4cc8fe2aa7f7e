package investing

import (
	"context"
	"fmt"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/approvals"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// WalletLink enrols someone with an existing Lemonway wallet.
func (s *Service) WalletLink(registrar *users.Registrar) approvals.Kind[orchestratorapi.LinkWallet] {
	return action(s, "Enrol someone with the Lemonway wallet that they already have", auth.Compliance,
		func(ctx context.Context, a orchestratorapi.LinkWallet) (effect, error) {
			if a.LemonwayWalletID == "" {
				return effect{}, problem.Invalid("parameters.lemonwayWalletId", "is required")
			}
			summary := fmt.Sprintf("Enrol %s %s %s, who signs in as %s, and give them Lemonway wallet %s with all that it holds.",
				a.FirstName, a.LastName, a.Phone, a.Subject, a.LemonwayWalletID)
			return effect{Summary: summary}, registrar.CheckEnrolment(ctx, orchestratorapi.EnrolRequest(a))
		},
		func(ctx context.Context, job approvals.Job, a orchestratorapi.LinkWallet) (result, error) {
			return result{ID: users.IDOf(a.Subject).String()}, registrar.EnrolApproved(ctx, job.Approval, orchestratorapi.EnrolRequest(a))
		})
}
