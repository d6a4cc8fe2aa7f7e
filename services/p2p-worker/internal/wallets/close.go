package wallets

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/store"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
)

// CloseEmptied finishes the deletions whose gift balance has been taken back.
func (d *Directory) CloseEmptied(ctx context.Context) (more bool, err error) {
	var closing []p2papi.Wallet
	err = d.DB.Gorm(ctx).Table(store.Wallets).Where("status = 'closing'").Order("random()").Limit(syncBatch).Find(&closing).Error
	for _, wallet := range closing {
		status, failure := d.close(ctx, wallet)
		if failure == nil {
			failure = d.DB.Gorm(ctx).Exec(`UPDATE p2p.wallets SET status = ? WHERE lemonway_id = ? AND status = 'closing'`, status, wallet.LemonwayID).Error
		}
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("wallet %s: %w", wallet.LemonwayID, failure))
		}
	}
	return len(closing) == syncBatch, err
}

// close goes to Lemonway first: until the wallet is closed there, money can come in that the ledger must book.
func (d *Directory) close(ctx context.Context, wallet p2papi.Wallet) (p2papi.WalletStatus, error) {
	account, err := d.Provider.Account(ctx, wallet.LemonwayID)
	if err != nil {
		return "", err
	}
	if account.Balance != 0 {
		slog.WarnContext(ctx, "money reached an account that was being deleted, so it stays open", "wallet", wallet.LemonwayID)
		return p2papi.WalletActive, nil
	}
	if !account.Closed() {
		if err := d.Provider.CloseAccount(ctx, wallet.LemonwayID); err != nil {
			return "", err
		}
	}
	if _, err := d.Sync(ctx, wallet.LemonwayID); err != nil {
		return "", err
	}
	accounts, err := d.Ledger.AccountsByID(ctx, []ledgerapi.AccountID{wallet.MainAccountID, wallet.GiftAccountID})
	for _, account := range accounts {
		if err == nil && account.Status != ledgerapi.AccountClosed {
			_, err = d.Ledger.SetAccountStatus(ctx, httpapi.Origin{Actor: actor}, account.ID,
				ledgerapi.StatusRequest{Status: ledgerapi.AccountClosed, Reason: "account deleted"})
		}
	}
	return p2papi.WalletDeleted, err
}
