package users

import (
	"github.com/jackc/pgx/v5"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// Party is a user as one side of a payment, with only the fields that a payment needs.
// These reads are on every payment's path, so they join the caller's round trip.
type Party struct {
	orchestratorapi.User
	// Account is their main account in the payment's currency, if they have one.
	Account ledgerapi.AccountID
}

const selectParty = `SELECT u.id, u.subject, u.role, u.country, u.tier, u.organization_id, u.wallet_id, a.id FROM orchestrator.users u `

const withMainAccount = selectParty + `LEFT JOIN orchestrator.accounts a ON a.wallet_id = u.wallet_id AND a.currency = $1 AND a.type = 'main' `

// QueueParties reads a caller and the user whom they name. One who does not exist is left zero.
func QueueParties(batch *pgx.Batch, currency money.Currency, subject orchestratorapi.Subject, otherID orchestratorapi.UserID, caller, other *Party) {
	query := batch.Queue(withMainAccount+`WHERE u.subject = $2 UNION ALL `+withMainAccount+`WHERE u.id = $3`, string(currency), string(subject), otherID)
	eachParty(query, func(party Party) {
		if party.Subject == subject {
			*caller = party
		}
		if party.ID == otherID {
			*other = party
		}
	})
}

// QueueOwners reads the users on each side of a payment.
func QueueOwners(batch *pgx.Batch, payment ledgerapi.Payment, payer, payee *Party) {
	const owner = selectParty + `JOIN orchestrator.accounts a USING (wallet_id) `
	query := batch.Queue(owner+`WHERE a.id = $1 UNION ALL `+owner+`WHERE a.id = $2`, payment.PayerAccountID, payment.PayeeAccountID)
	eachParty(query, func(party Party) {
		if party.Account == payment.PayerAccountID {
			*payer = party
		} else {
			*payee = party
		}
	})
}

func eachParty(query *pgx.QueuedQuery, found func(Party)) {
	query.Query(func(rows pgx.Rows) error {
		var p Party
		_, err := pgx.ForEachRow(rows, []any{&p.ID, &p.Subject, &p.Role, &p.Country, &p.Tier, &p.OrganizationID, &p.WalletID, &p.Account},
			func() error {
				found(p)
				return nil
			})
		return err
	})
}
