package seed

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
	"github.com/ledgerway/ledgerway/services/platform/rules"
)

// centralAfrica leaves payments, a failure, a cash-in, a payment file and two actions to approve.
func (s seeder) centralAfrica(ctx context.Context) error {
	people, err := s.users(ctx, orchestratorapi.SandboxUsersRequest{Count: 7, Currency: money.XAF, Balance: 185_000, Tier: rules.TierStandard})
	if err != nil {
		return err
	}
	mistaken, err := s.trade(ctx, people, money.XAF, 1250)
	if err != nil {
		return err
	}
	_, err = s.first.As(people[0].Token).Pay(ctx, payment(rules.P2P, people[1], money.XAF, 250_000, "Motorbike"), pin)
	if !problem.Is(err, ledgerapi.CodeInsufficientFunds) {
		return cmp.Or(err, errors.New("a payment beyond the balance was not refused"))
	}
	if _, err := s.first.Propose(ctx, "", orchestratorapi.Reverse{Transaction: mistaken.Reference}, "The payer typed the wrong number"); err != nil {
		return err
	}
	return s.employer(ctx, people)
}

func (s seeder) employer(ctx context.Context, staff []user) error {
	organization, err := s.first.SandboxOrganization(ctx, "", orchestratorapi.SandboxOrganizationRequest{Currency: money.XAF, Balance: 12_500_000})
	if err != nil {
		return err
	}
	agents, err := s.users(ctx, orchestratorapi.SandboxUsersRequest{
		Count: 1, Currency: money.XAF, Balance: 2_000_000, Role: orchestratorapi.RoleAgent, OrganizationID: organization.ID,
	})
	if err != nil {
		return err
	}
	if _, err := s.first.As(agents[0].Token).Pay(ctx, payment(rules.CashIn, staff[0], money.XAF, 60_000, ""), pin); err != nil {
		return err
	}
	file := []byte("Phone,Name,Amount,Description\n")
	for i, employee := range staff {
		file = fmt.Appendf(file, "%s,Test employee %d,%d,Salary\n", employee.Phone, i+1, 120_000+17_500*i)
	}
	salaries, err := s.second.UploadBulk(ctx, "", orchestratorapi.BulkUpload{PayerAccountID: organization.AccountID, Country: "CM", Name: "salaries.csv"}, file)
	if err != nil {
		return err
	}
	_, err = s.second.Propose(ctx, "", orchestratorapi.PayBulk{BulkID: salaries.ID}, "This month's salaries")
	return err
}

// westAfrica leaves payments and a blocked account.
func (s seeder) westAfrica(ctx context.Context) error {
	people, err := s.users(ctx, orchestratorapi.SandboxUsersRequest{Count: 4, Currency: money.XOF, Balance: 92_500})
	if err != nil {
		return err
	}
	if _, err := s.trade(ctx, people, money.XOF, 1500); err != nil {
		return err
	}
	_, err = s.first.Propose(ctx, "", orchestratorapi.BlockAccount{AccountID: people[3].AccountID}, "The phone was reported stolen")
	return err
}

// euros leaves payments through Lemonway, and rewards that are stuck because the referrals wallet is empty.
func (s seeder) euros(ctx context.Context) error {
	people, err := s.users(ctx, orchestratorapi.SandboxUsersRequest{Count: 4, Currency: money.EUR, Balance: 1240_50})
	if err != nil {
		return err
	}
	if _, err := s.trade(ctx, people, money.EUR, 12_25); err != nil {
		return err
	}
	reward, err := s.first.Propose(ctx, "", orchestratorapi.RewardReferral{
		RefereeID: p2papi.UserID(people[3].ID.String()), ReferrerID: p2papi.UserID(people[2].ID.String()), RefereeAmount: 10_00, ReferrerAmount: 20_00,
	}, "Referral campaign")
	if err != nil {
		return err
	}
	if _, err := s.second.Approve(ctx, "", reward.ID, "Checked against the campaign's list"); err != nil {
		return err
	}
	_, err = s.second.Reconcile(ctx, "", p2papi.ReconciliationRequest{})
	return err
}
