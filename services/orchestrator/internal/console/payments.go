package console

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/console/inquiry"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/holders"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
)

// maxSearchLength is that of an idempotency key.
const maxSearchLength = 255

// search goes straight to a lone match.
func (c *Console) search(v *visit) (err error) {
	var found inquiry.Matches
	if text := v.value("q"); text != "" && len(text) <= maxSearchLength {
		if found, err = c.Search(v.ctx, text); err != nil {
			return err
		}
	}
	switch {
	case found.Count() != 1:
		return c.render(v, page{Name: "search", Section: "search", Data: found})
	case len(found.Payments) == 1:
		return v.goTo("/payments/" + found.Payments[0].ID)
	case len(found.Accounts) == 1:
		return v.goTo("/accounts/" + found.Accounts[0].ID.String())
	case len(found.Approvals) == 1:
		return v.goTo("/approvals/" + found.Approvals[0].ID.String())
	}
	return v.goTo("/bulk-payments/" + found.Files[0].ID.String())
}

type story struct {
	inquiry.Payment
	Steps    []inquiry.Step
	Blocker  inquiry.Blocker
	Accounts map[ledgerapi.AccountID]holders.Account
	// Approval is the id of the action that made the payment, and Proposed lists those that wait to change it.
	Approval, TraceURL string
	Proposed           []orchestratorapi.Approval
}

func (c *Console) payment(v *visit) error {
	id, err := v.id()
	if err != nil {
		return err
	}
	var s story
	if s.Payment, err = c.Payment(v.ctx, id); err != nil {
		return err
	}
	accounts, names := []ledgerapi.AccountID{s.Payer, s.Payee}, []string{s.ID}
	if t := s.Transaction; t != nil {
		s.Approval, names = t.Metadata.Get("approvalId"), append(names, t.Reference, t.ID.String())
		for _, entry := range t.Entries {
			accounts = append(accounts, entry.AccountID)
		}
	}
	var reads errgroup.Group
	read(&reads, &s.Steps, func() ([]inquiry.Step, error) { return c.Timeline(v.ctx, s.Payment) })
	read(&reads, &s.Blocker, func() (inquiry.Blocker, error) { return c.Blocker(v.ctx, s.Payment) })
	read(&reads, &s.Proposed, func() ([]orchestratorapi.Approval, error) { return c.proposedFor(v.ctx, names...) })
	read(&reads, &s.TraceURL, func() (string, error) { return c.traceURL(v.ctx, s.Payment) })
	read(&reads, &s.Accounts, func() (map[ledgerapi.AccountID]holders.Account, error) {
		return c.Accounts(v.ctx, slices.DeleteFunc(accounts, ledgerapi.AccountID.IsZero)...)
	})
	if err := reads.Wait(); err != nil {
		return err
	}
	return c.render(v, page{Name: "payment", Section: "search", Data: s})
}

func (c *Console) traceURL(ctx context.Context, p inquiry.Payment) (string, error) {
	if c.TraceURL == "" {
		return "", nil
	}
	id, err := c.TraceID(ctx, p)
	if id == "" {
		return "", err
	}
	return strings.ReplaceAll(c.TraceURL, "{traceId}", id), nil
}

// read fills in one part of a page, beside the others.
func read[Part any](reads *errgroup.Group, part *Part, get func() (Part, error)) {
	reads.Go(func() (err error) {
		*part, err = get()
		return err
	})
}
