package inquiry

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/holders"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/phone"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/users"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
)

// Countries are those of the XAF and XOF zones, and France. A number without its country code is tried in each.
var Countries = []orchestratorapi.Country{"CM", "CF", "CG", "GA", "GQ", "TD", "BJ", "BF", "CI", "GW", "ML", "NE", "SN", "TG", "FR"}

// AccountsOf lists the accounts of whoever has a phone number, however it is written.
func (d *Desk) AccountsOf(ctx context.Context, typed string) ([]holders.Account, error) {
	var numbers []string
	if number, err := phone.Canonical("+"+typed, ""); err == nil {
		numbers = append(numbers, number)
	}
	for _, country := range Countries {
		if number, err := phone.Canonical(typed, country); err == nil {
			numbers = append(numbers, number)
		}
	}
	if len(numbers) == 0 {
		return nil, nil
	}
	var ids []ledgerapi.AccountID
	if err := d.DB.Gorm(ctx).Raw(`
		SELECT a.id FROM orchestrator.users u JOIN orchestrator.accounts a USING (wallet_id)
		WHERE u.phone IN ? ORDER BY u.phone, a.currency, a.type DESC`, numbers).Scan(&ids).Error; err != nil {
		return nil, err
	}
	return d.InOrder(ctx, ids)
}

// byPhone finds a person's accounts and their latest payments, those still on their way at Lemonway included.
func (s *search) byPhone(ctx context.Context, text string) error {
	accounts, err := s.AccountsOf(ctx, text)
	if err != nil {
		return err
	}
	s.Accounts = append(s.Accounts, accounts...)
	for _, account := range accounts {
		lines, err := s.Ledger.Entries(ctx, account.ID, ledgerapi.EntriesQuery{PageQuery: httpapi.PageQuery{Limit: maxMatches}})
		if err != nil {
			return err
		}
		for _, line := range lines.Items {
			if line.Purpose != ledgerapi.PurposeFee {
				s.add(Summary{
					ID: cmp.Or(uuid.UUID(line.HoldID), uuid.UUID(line.TransactionID)).String(), Reference: line.Reference, Type: string(line.Type),
					Status: "posted", Currency: line.Currency, Amount: line.Amount, Description: line.Description, At: line.CreatedAt,
				})
			}
		}
		if account.Currency.Backed() && account.Type == ledgerapi.AccountMain {
			s.addTransfers(ctx, p2papi.Search{UserID: users.WorkerID(account.User.ID)})
		}
	}
	return nil
}
