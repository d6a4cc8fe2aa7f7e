package ledgerapi

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// Prefix begins the path of every route.
const Prefix = "/v1/internal"

// MaxAccountsPerRead is how many accounts one request may name.
const MaxAccountsPerRead = 500

// Client calls the ledger. Every error is a *problem.Problem; after a 503 a write may have happened.
type Client struct{ http *httpapi.Client }

// NewClient returns a client of the ledger at baseURL.
func NewClient(baseURL, serviceToken string) *Client {
	return &Client{httpapi.NewClient(strings.TrimSuffix(baseURL, "/")+Prefix, serviceToken)}
}

// OpenWallet makes sure that an owner has a wallet with the given accounts.
func (c *Client) OpenWallet(ctx context.Context, origin httpapi.Origin, request WalletRequest) (Wallet, error) {
	return httpapi.Post[Wallet](ctx, c.http, "/wallets", origin, request)
}

// SetAccountStatus blocks, unblocks or closes an account.
func (c *Client) SetAccountStatus(ctx context.Context, origin httpapi.Origin, account AccountID, request StatusRequest) (Account, error) {
	return httpapi.Post[Account](ctx, c.http, "/accounts/"+account.String()+"/status", origin, request)
}

// Transfer moves money at once. It needs a key or an external id.
func (c *Client) Transfer(ctx context.Context, origin httpapi.Origin, request TransferRequest) (Receipt, error) {
	return httpapi.Post[Receipt](ctx, c.http, "/transfers", origin, request)
}

// TransferBatch makes many transfers. It needs a key, or an external id on each.
func (c *Client) TransferBatch(ctx context.Context, origin httpapi.Origin, request BatchRequest) (BatchReply, error) {
	return httpapi.Post[BatchReply](ctx, c.http, "/transfer-batches", origin, request)
}

// Reverse undoes an XAF or XOF transaction.
func (c *Client) Reverse(ctx context.Context, origin httpapi.Origin, transaction TransactionID, request ReversalRequest) (Receipt, error) {
	return httpapi.Post[Receipt](ctx, c.http, "/transactions/"+transaction.String()+"/reversal", origin, request)
}

// Book records EUR that entered or left the provider.
func (c *Client) Book(ctx context.Context, origin httpapi.Origin, request BookingRequest) (Receipt, error) {
	return httpapi.Post[Receipt](ctx, c.http, "/bookings", origin, request)
}

// CreateIntent creates an intent. Its key is in the request.
func (c *Client) CreateIntent(ctx context.Context, origin httpapi.Origin, request IntentRequest) (Intent, error) {
	return httpapi.Post[Intent](ctx, c.http, "/intents", origin, request)
}

// Transition moves an intent on.
func (c *Client) Transition(ctx context.Context, origin httpapi.Origin, intent IntentID, request TransitionRequest) (Intent, error) {
	return httpapi.Post[Intent](ctx, c.http, "/intents/"+intent.String()+"/transition", origin, request)
}

// PlaceHold freezes money.
func (c *Client) PlaceHold(ctx context.Context, origin httpapi.Origin, request HoldRequest) (Hold, error) {
	return httpapi.Post[Hold](ctx, c.http, "/holds", origin, request)
}

// CaptureHold pays what a hold froze. Capturing again changes nothing.
func (c *Client) CaptureHold(ctx context.Context, origin httpapi.Origin, hold HoldID) (Hold, error) {
	return httpapi.Post[Hold](ctx, c.http, "/holds/"+hold.String()+"/capture", origin, nil)
}

// ReleaseHold gives back what a hold froze.
func (c *Client) ReleaseHold(ctx context.Context, origin httpapi.Origin, hold HoldID, request ReleaseRequest) (Hold, error) {
	return httpapi.Post[Hold](ctx, c.http, "/holds/"+hold.String()+"/release", origin, request)
}

// HoldBatch places, captures and releases many holds.
func (c *Client) HoldBatch(ctx context.Context, origin httpapi.Origin, request HoldBatchRequest) (HoldBatchReply, error) {
	return httpapi.Post[HoldBatchReply](ctx, c.http, "/hold-batches", origin, request)
}

// Wallet reads a wallet and its balances.
func (c *Client) Wallet(ctx context.Context, wallet WalletID) (Wallet, error) {
	return httpapi.Get[Wallet](ctx, c.http, "/wallets/"+wallet.String(), nil)
}

// WalletOf reads an owner's wallet and its balances.
func (c *Client) WalletOf(ctx context.Context, ownerType OwnerType, ownerID string) (Wallet, error) {
	return httpapi.Get[Wallet](ctx, c.http, "/wallets", url.Values{"ownerType": {string(ownerType)}, "ownerId": {ownerID}})
}

// Account reads an account and its balances.
func (c *Client) Account(ctx context.Context, account AccountID) (Account, error) {
	return httpapi.Get[Account](ctx, c.http, "/accounts/"+account.String(), nil)
}

// AccountsByID reads the accounts that exist among those named, MaxAccountsPerRead at one instant.
func (c *Client) AccountsByID(ctx context.Context, ids []AccountID) (map[AccountID]Account, error) {
	accounts := make(map[AccountID]Account, len(ids))
	for chunk := range slices.Chunk(ids, MaxAccountsPerRead) {
		names := make([]string, len(chunk))
		for i, account := range chunk {
			names[i] = account.String()
		}
		query := httpapi.PageQuery{Limit: MaxAccountsPerRead}.Values()
		query.Set("ids", strings.Join(names, ","))
		page, err := httpapi.Get[httpapi.Page[Account]](ctx, c.http, "/accounts", query)
		if err != nil {
			return nil, err
		}
		for _, account := range page.Items {
			accounts[account.ID] = account
		}
	}
	return accounts, nil
}

// Accounts lists the accounts in a currency, or in all if it is empty.
func (c *Client) Accounts(ctx context.Context, currency money.Currency, page httpapi.PageQuery) (httpapi.Page[Account], error) {
	query := page.Values()
	query.Set("currency", string(currency))
	return httpapi.Get[httpapi.Page[Account]](ctx, c.http, "/accounts", query)
}

// BalanceAt reads an account's balance at a past moment.
func (c *Client) BalanceAt(ctx context.Context, account AccountID, at time.Time) (PastBalance, error) {
	return httpapi.Get[PastBalance](ctx, c.http, "/accounts/"+account.String()+"/balance", url.Values{"at": {at.Format(time.RFC3339Nano)}})
}

// Entries lists an account's entries.
func (c *Client) Entries(ctx context.Context, account AccountID, selection EntriesQuery) (httpapi.Page[StatementLine], error) {
	query := selection.Values()
	query.Set("oldestFirst", strconv.FormatBool(selection.OldestFirst))
	for name, bound := range map[string]time.Time{"from": selection.From, "to": selection.To} {
		if !bound.IsZero() {
			query.Set(name, bound.Format(time.RFC3339Nano))
		}
	}
	return httpapi.Get[httpapi.Page[StatementLine]](ctx, c.http, "/accounts/"+account.String()+"/entries", query)
}

// LimitUsage reads how much of its current daily and monthly limits an account has used.
func (c *Client) LimitUsage(ctx context.Context, account AccountID) ([]LimitUsage, error) {
	return list[LimitUsage](ctx, c, "/accounts/"+account.String()+"/limits", nil)
}

// OpenHolds lists the open holds on an account or in its favour.
func (c *Client) OpenHolds(ctx context.Context, account AccountID, page httpapi.PageQuery) (httpapi.Page[Hold], error) {
	return httpapi.Get[httpapi.Page[Hold]](ctx, c.http, "/accounts/"+account.String()+"/holds", page.Values())
}

// Hold reads a hold.
func (c *Client) Hold(ctx context.Context, hold HoldID) (Hold, error) {
	return httpapi.Get[Hold](ctx, c.http, "/holds/"+hold.String(), nil)
}

// Transaction reads a transaction and its entries.
func (c *Client) Transaction(ctx context.Context, transaction TransactionID) (Transaction, error) {
	return httpapi.Get[Transaction](ctx, c.http, "/transactions/"+transaction.String(), nil)
}

// TransactionByReference finds a transaction by its NXPTX reference.
func (c *Client) TransactionByReference(ctx context.Context, reference string) (Transaction, error) {
	return httpapi.Get[Transaction](ctx, c.http, "/transactions", url.Values{"reference": {reference}})
}

// TransactionByExternalID finds a transaction by the external id that it was given.
func (c *Client) TransactionByExternalID(ctx context.Context, externalID string) (Transaction, error) {
	return httpapi.Get[Transaction](ctx, c.http, "/transactions", url.Values{"externalId": {externalID}})
}

// Intent reads an intent.
func (c *Client) Intent(ctx context.Context, intent IntentID) (Intent, error) {
	return httpapi.Get[Intent](ctx, c.http, "/intents/"+intent.String(), nil)
}

// IntentsByKey finds the intents created with a key, however long ago: one actor's, or anyone's if actor is empty.
func (c *Client) IntentsByKey(ctx context.Context, actor httpapi.Actor, key idempotency.Key) ([]Intent, error) {
	return list[Intent](ctx, c, "/intents", url.Values{"actor": {string(actor)}, "key": {string(key)}})
}

// IntentEvents lists an intent's transitions in order.
func (c *Client) IntentEvents(ctx context.Context, intent IntentID) ([]IntentEvent, error) {
	return list[IntentEvent](ctx, c, "/intents/"+intent.String()+"/events", nil)
}

// StoredReplies finds what a key was answered: one actor's, or anyone's if actor is empty.
func (c *Client) StoredReplies(ctx context.Context, actor httpapi.Actor, key idempotency.Key) ([]StoredReply, error) {
	return list[StoredReply](ctx, c, "/idempotency-keys", url.Values{"actor": {string(actor)}, "key": {string(key)}})
}

// Events reads up to limit events that follow the one numbered after.
func (c *Client) Events(ctx context.Context, after int64, limit int) ([]Event, error) {
	return list[Event](ctx, c, "/events", url.Values{"after": {strconv.FormatInt(after, 10)}, "limit": {strconv.Itoa(limit)}})
}

// TrialBalance totals every account, by currency and type, at one instant.
func (c *Client) TrialBalance(ctx context.Context) ([]TrialBalanceLine, error) {
	return list[TrialBalanceLine](ctx, c, "/trial-balance", nil)
}

// IntegrityChecks lists the integrity checks, newest first.
func (c *Client) IntegrityChecks(ctx context.Context, page httpapi.PageQuery) (httpapi.Page[IntegrityCheck], error) {
	return httpapi.Get[httpapi.Page[IntegrityCheck]](ctx, c.http, "/integrity-checks", page.Values())
}

// Deployment tells whether the books are a sandbox, and how far the event feed has come.
func (c *Client) Deployment(ctx context.Context) (Deployment, error) {
	return httpapi.Get[Deployment](ctx, c.http, "/deployment", nil)
}

func list[Item any](ctx context.Context, c *Client, path string, query url.Values) ([]Item, error) {
	reply, err := httpapi.Get[List[Item]](ctx, c.http, path, query)
	return reply.Items, err
}
