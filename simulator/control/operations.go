package control

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"
)

// SeedWallets creates the wallets that do not exist yet, and leaves the others as they are.
func (c *Client) SeedWallets(ctx context.Context, wallets ...Wallet) error {
	return c.command(ctx, http.MethodPost, "/seed", Seed{Wallets: wallets})
}

// Wallet reads one wallet.
func (c *Client) Wallet(ctx context.Context, id string) (Wallet, error) {
	return call[Wallet](ctx, c, http.MethodGet, "/wallets/"+url.PathEscape(id), nil, nil)
}

// ChangeWallet sets a wallet's status or block, whatever they were, and sends the webhooks.
func (c *Client) ChangeWallet(ctx context.Context, id string, change WalletChange) error {
	return c.command(ctx, http.MethodPatch, "/wallets/"+url.PathEscape(id), change)
}

// Credit brings money into a wallet by wire or card, and sends the webhook.
func (c *Client) Credit(ctx context.Context, in MoneyIn) (Transaction, error) {
	return call[Transaction](ctx, c, http.MethodPost, "/moneyins", nil, in)
}

// Chargeback takes money out of a wallet, even below zero, and sends the webhook.
func (c *Client) Chargeback(ctx context.Context, in Chargeback) (Transaction, error) {
	return call[Transaction](ctx, c, http.MethodPost, "/chargebacks", nil, in)
}

// Finalise ends a pending P2P or card payment with StatusSucceeded, which moves the money, or StatusFailed.
func (c *Client) Finalise(ctx context.Context, id TransactionID, status Status) (Transaction, error) {
	path := fmt.Sprintf("/transactions/%d/finalise", id)
	return call[Transaction](ctx, c, http.MethodPost, path, nil, Outcome{Status: status})
}

// ApproveIBAN activates an IBAN that Settings.IBANsNeedApproval left waiting.
func (c *Client) ApproveIBAN(ctx context.Context, id int64) error {
	return c.command(ctx, http.MethodPost, fmt.Sprintf("/ibans/%d/approve", id), nil)
}

// Books reads every balance, and the totals that explain them.
func (c *Client) Books(ctx context.Context) (Books, error) {
	return call[Books](ctx, c, http.MethodGet, "/books", nil, nil)
}

// Transactions lists all that match, oldest first. No lag or fault applies.
func (c *Client) Transactions(ctx context.Context, filter TransactionFilter) ([]Transaction, error) {
	query := url.Values{"wallet": {filter.Wallet}, "reference": {filter.Reference}}
	var all []Transaction
	for {
		page, err := call[TransactionPage](ctx, c, http.MethodGet, "/transactions", query, nil)
		if err != nil {
			return nil, err
		}
		all = append(all, page.Transactions...)
		if page.Next == 0 {
			return all, nil
		}
		query.Set("after", fmt.Sprint(page.Next))
	}
}

// Journal lists the latest requests, in the order in which they ended.
func (c *Client) Journal(ctx context.Context) ([]Request, error) {
	return call[[]Request](ctx, c, http.MethodGet, "/journal", nil, nil)
}

// AddFaults appends faults to the script.
func (c *Client) AddFaults(ctx context.Context, faults ...Fault) error {
	return c.command(ctx, http.MethodPost, "/faults", append([]Fault{}, faults...))
}

// Faults reads the script, with each fault's hits. A hit counts as soon as its request arrives.
func (c *Client) Faults(ctx context.Context) ([]Fault, error) {
	return call[[]Fault](ctx, c, http.MethodGet, "/faults", nil, nil)
}

// ClearFaults empties the script, and lets the requests that it is delaying go on at once.
func (c *Client) ClearFaults(ctx context.Context) error {
	return c.command(ctx, http.MethodDelete, "/faults", nil)
}

// Settings reads the world's settings.
func (c *Client) Settings(ctx context.Context) (Settings, error) {
	return call[Settings](ctx, c, http.MethodGet, "/settings", nil, nil)
}

// SetSettings replaces all the world's settings.
func (c *Client) SetSettings(ctx context.Context, settings Settings) error {
	return c.command(ctx, http.MethodPut, "/settings", settings)
}

// Now reads the world's clock.
func (c *Client) Now(ctx context.Context) (time.Time, error) {
	clock, err := call[Clock](ctx, c, http.MethodGet, "/clock", nil, nil)
	return clock.Now, err
}

// AdvanceClock moves the world's clock forward. Tokens age by the default world's.
func (c *Client) AdvanceClock(ctx context.Context, by time.Duration) error {
	return c.command(ctx, http.MethodPost, "/clock", ClockMove{Advance: Duration(by)})
}

// Reset forgets the world. Its next use starts again from the seed given at start.
func (c *Client) Reset(ctx context.Context) error {
	return c.command(ctx, http.MethodPost, "/reset", nil)
}

// SendSMS puts a message in the inbox, which all worlds share.
func (c *Client) SendSMS(ctx context.Context, to, text string) error {
	return c.command(ctx, http.MethodPost, "/sms", SMS{To: to, Text: text})
}

// SMS lists the messages sent to a number, or to anyone if it is empty, oldest first.
func (c *Client) SMS(ctx context.Context, to string) ([]SMS, error) {
	return call[[]SMS](ctx, c, http.MethodGet, "/sms", url.Values{"to": {to}}, nil)
}
