package lemonway

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

const (
	accountClosed = 12
	beneficiary   = 2
)

// Account is a wallet as Lemonway sees it.
type Account struct {
	ID      p2papi.LemonwayID `json:"id"`
	Email   string            `json:"email"`
	Balance money.Balance     `json:"balance"`
	Status  int               `json:"status"`
}

// Closed reports whether the wallet is closed for good.
func (a Account) Closed() bool { return a.Status == accountClosed }

// Account reads a wallet.
func (c *Client) Account(ctx context.Context, wallet p2papi.LemonwayID) (Account, error) {
	var out struct {
		envelope
		Account Account `json:"account"`
	}
	err := c.call(ctx, request{method: http.MethodGet, path: "/v2/accounts/" + url.PathEscape(string(wallet))}, &out)
	if err == nil && out.Account.ID == "" {
		err = fail(Unknown, "the reply has no account")
	}
	return out.Account, err
}

// OpenAccount creates a wallet.
func (c *Client) OpenAccount(ctx context.Context, wallet p2papi.LemonwayID, holder p2papi.Holder, ipAddress string) error {
	path, body := "/v2/accounts/individual", map[string]any{
		"accountId": wallet, "email": holder.Email, "firstName": holder.FirstName, "lastName": holder.LastName,
		"nationality": holder.Nationality, "payerOrBeneficiary": beneficiary,
	}
	if holder.Company != "" {
		path, body["company"] = "/v2/accounts/legal", map[string]string{"name": holder.Company, "description": holder.Company}
	}
	return c.call(ctx, request{http.MethodPost, path, ipAddress, body}, &envelope{})
}

// CloseAccount closes an empty wallet.
func (c *Client) CloseAccount(ctx context.Context, wallet p2papi.LemonwayID) error {
	return c.call(ctx, request{
		method: http.MethodPut, path: "/v2/accounts/kycstatus/" + url.PathEscape(string(wallet)),
		body: map[string]int{"status": accountClosed},
	}, &envelope{})
}

// HistoryItem is one line of a wallet's history. The status of a P2P in it is on an unknown scale.
type HistoryItem struct {
	In  *Transaction `json:"transactionIn"`
	Out *Transaction `json:"transactionOut"`
	P2P *Transaction `json:"transactionP2P"`
}

// History walks a wallet's history from a moment on, a week at a time as the partner's wallet requires.
func (c *Client) History(ctx context.Context, wallet p2papi.LemonwayID, from time.Time, visit func([]HistoryItem) error) error {
	const week = 7 * 24 * 60 * 60
	// Lemonway's clock may be ahead of ours.
	for start, end := from.Unix(), time.Now().Add(time.Hour).Unix(); start <= end; start += week {
		period := url.Values{"startDate": {strconv.FormatInt(start, 10)}, "endDate": {strconv.FormatInt(start+week-1, 10)}}
		if err := eachPage(ctx, c, "/v2/accounts/"+url.PathEscape(string(wallet))+"/transactions", period, visit); err != nil {
			return err
		}
	}
	return nil
}
