package inquiry

import (
	"cmp"
	"context"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/holders"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// maxMatches bounds each list of a search.
const maxMatches = 20

// Matches is what a search found.
type Matches struct {
	Payments  []Summary
	Accounts  []holders.Account
	Approvals []orchestratorapi.Approval
	Files     []orchestratorapi.Bulk
	// Unreachable says that the worker did not answer, so that payments in EUR may be missing.
	Unreachable bool
}

// Count is the number of matches.
func (m Matches) Count() int {
	return len(m.Payments) + len(m.Accounts) + len(m.Approvals) + len(m.Files)
}

type search struct {
	*Desk
	Matches
}

// Search tries a text as everything that it could be: a key may look like an id or a phone number.
func (d *Desk) Search(ctx context.Context, text string) (Matches, error) {
	s := &search{Desk: d}
	for _, try := range []func(context.Context, string) error{s.byID, s.byName, s.byKey, s.byPhone, s.atLemonway} {
		if err := try(ctx, text); err != nil {
			return Matches{}, err
		}
	}
	slices.SortStableFunc(s.Payments, func(a, b Summary) int { return b.At.Compare(a.At) })
	return s.Matches, nil
}

func (s *search) add(found Summary) {
	if !slices.ContainsFunc(s.Payments, func(other Summary) bool {
		return other.ID == found.ID || found.Reference != "" && other.Reference == found.Reference
	}) {
		s.Payments = append(s.Payments, found)
	}
}

func (s *search) addPayment(ctx context.Context, id [16]byte) error {
	p, err := s.Payment(ctx, id)
	if s.Unreachable = s.Unreachable || p.Unreachable; err == nil {
		s.add(p.Summary)
	} else if p.Unreachable || problem.Is(err, problem.NotFound) {
		return nil
	}
	return err
}

func (s *search) byID(ctx context.Context, text string) error {
	var id ledgerapi.AccountID
	if parsed := id.UnmarshalText([]byte(text)) == nil; !parsed {
		return nil
	}
	var owned []ledgerapi.AccountID
	var actions []orchestratorapi.Approval
	var files []orchestratorapi.Bulk
	db := s.DB.Gorm(ctx)
	err := cmp.Or(
		db.Raw(`SELECT id FROM orchestrator.accounts WHERE wallet_id IN (@id,
			(SELECT wallet_id FROM orchestrator.users WHERE id = @id), (SELECT wallet_id FROM orchestrator.organizations WHERE id = @id))`,
			map[string]any{"id": id.String()}).Scan(&owned).Error,
		db.Table("orchestrator.approvals").Where("id = ?", id).Find(&actions).Error,
		db.Table("orchestrator.bulk_payments").Omit("warnings").Where("id = ?", id).Find(&files).Error,
		s.addPayment(ctx, id))
	if err != nil {
		return err
	}
	s.Approvals, s.Files = append(s.Approvals, actions...), append(s.Files, files...)
	return s.addAccounts(ctx, append(owned, id))
}

func (s *search) addAccounts(ctx context.Context, ids []ledgerapi.AccountID) error {
	accounts, err := s.InOrder(ctx, ids)
	s.Accounts = append(s.Accounts, accounts...)
	return err
}

// InOrder reads those of the accounts that exist, in the order given.
func (d *Desk) InOrder(ctx context.Context, ids []ledgerapi.AccountID) (ordered []holders.Account, _ error) {
	accounts, err := d.Accounts(ctx, ids...)
	for _, id := range ids {
		if account, found := accounts[id]; found {
			ordered = append(ordered, account)
		}
	}
	return ordered, err
}

// byName tries a transaction's reference and its external id.
func (s *search) byName(ctx context.Context, text string) error {
	for _, find := range []func(context.Context, string) (ledgerapi.Transaction, error){s.Ledger.TransactionByReference, s.Ledger.TransactionByExternalID} {
		found, err := optional(find(ctx, text))
		if found != nil {
			err = s.addPayment(ctx, found.ID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// byKey finds the intents that were made with a key, and whatever the replies stored under it name.
func (s *search) byKey(ctx context.Context, text string) error {
	intents, err := s.Ledger.IntentsByKey(ctx, "", idempotency.Key(text))
	if problem.Is(err, problem.InvalidRequest) {
		return nil
	}
	replies, repliesErr := s.Ledger.StoredReplies(ctx, "", idempotency.Key(text))
	var bodies [][]byte
	if err := cmp.Or(err, repliesErr, s.DB.Gorm(ctx).Table("orchestrator.idempotency_keys").
		Where("key = ? AND response_status BETWEEN 200 AND 299", text).Limit(maxMatches).Pluck("response_body", &bodies).Error); err != nil {
		return err
	}
	var ids []string
	for _, intent := range intents {
		ids = append(ids, intent.ID.String())
	}
	for _, reply := range replies {
		bodies = append(bodies, reply.Body)
	}
	for _, body := range bodies {
		var named struct {
			ID       string `json:"id"`
			Transfer string `json:"walletTransactionId"`
		}
		if json.Unmarshal(body, &named) == nil && !slices.Contains(ids, named.ID) {
			ids = append(ids, cmp.Or(named.Transfer, named.ID))
		}
	}
	for _, id := range ids[:min(len(ids), maxMatches)] {
		if err := s.byID(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

// atLemonway tries an instalment's reference, the id of a P2P and that of a wallet.
func (s *search) atLemonway(ctx context.Context, text string) error {
	if encoded, instalment := strings.CutPrefix(text, "project-ptba-"); instalment {
		if id, err := base64.RawURLEncoding.DecodeString(encoded); err == nil && len(id) == len(uuid.Nil) {
			return s.addPayment(ctx, [16]byte(id))
		}
	}
	if number, err := strconv.ParseInt(text, 10, 64); err == nil && number > 0 {
		s.addTransfers(ctx, p2papi.Search{LemonwayTransactionID: number})
	}
	s.addTransfers(ctx, p2papi.Search{LemonwayID: p2papi.LemonwayID(text)})
	return nil
}

func (s *search) addTransfers(ctx context.Context, filter p2papi.Search) {
	if s.Worker == nil {
		return
	}
	filter.Limit = maxMatches
	page, err := s.Worker.WalletTransactions(ctx, filter)
	s.Unreachable = s.Unreachable || err != nil && problem.Refusal(err) == nil
	for _, transfer := range page.Items {
		s.add(summaryOf(transfer))
	}
}
