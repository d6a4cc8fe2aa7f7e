package books

import (
	"cmp"
	"errors"

	"github.com/ledgerway/ledgerway/simulator/control"
)

// Credit books money that has already reached Lemonway, so only a closed wallet turns it away.
func (b *Books) Credit(in control.MoneyIn) (control.Transaction, error) {
	b.lock()
	defer b.mu.Unlock()
	switch a := b.byID[in.Wallet]; {
	case a == nil:
		return control.Transaction{}, CodeWalletNotFound
	case a.Status == control.WalletClosed:
		return control.Transaction{}, CodeWalletStatus
	}
	return b.record(control.Transaction{
		Kind: cmp.Or(in.Kind, control.KindWire), Status: control.StatusSucceeded,
		To: in.Wallet, Amount: in.Amount, Reference: in.Reference, Comment: in.Comment,
	})
}

// ErrBadOrigin refuses a chargeback that disputes something else than a money-in of its wallet.
var ErrBadOrigin = errors.New("originId is not a successful money-in of this wallet")

// Chargeback takes money back, whatever the wallet's status and balance.
func (b *Books) Chargeback(in control.Chargeback) (control.Transaction, error) {
	b.lock()
	defer b.mu.Unlock()
	if b.byID[in.Wallet] == nil {
		return control.Transaction{}, CodeWalletNotFound
	}
	if in.OriginID != 0 {
		origin := b.transaction(in.OriginID)
		if origin == nil || origin.Kind == control.KindP2P || origin.To != in.Wallet || origin.Status != control.StatusSucceeded {
			return control.Transaction{}, ErrBadOrigin
		}
	}
	return b.record(control.Transaction{
		Kind: control.KindChargeback, Status: control.StatusSucceeded,
		From: in.Wallet, Amount: in.Amount, OriginID: in.OriginID, Comment: in.Comment,
	})
}

// StartCardPayment records a card payment that waits for Finalise.
func (b *Books) StartCardPayment(payment control.Transaction) (control.Transaction, error) {
	b.lock()
	defer b.mu.Unlock()
	to := b.byID[payment.To]
	if to == nil {
		return control.Transaction{}, CodeWalletNotFound
	}
	if code := cmp.Or(checkCommission(payment), b.checkReceiver(to)); code != 0 {
		return control.Transaction{}, code
	}
	payment.Kind, payment.Status = control.KindCard, control.StatusPending
	return b.record(payment)
}

// Withdraw debits a wallet at once, towards the given IBAN or else its latest active one.
func (b *Books) Withdraw(out control.Transaction) (control.Transaction, error) {
	b.lock()
	defer b.mu.Unlock()
	from := b.byID[out.From]
	if from == nil {
		return control.Transaction{}, CodeWalletNotFound
	}
	var ibanCode Code
	out.IBANID, ibanCode = b.activeIBAN(from, out.IBANID)
	if code := cmp.Or(checkCommission(out), b.checkSender(from), ibanCode, b.checkFunds(from, out.Amount)); code != 0 {
		return control.Transaction{}, code
	}
	out.Kind, out.Status = control.KindMoneyOut, control.StatusSucceeded
	return b.record(out)
}

func checkCommission(tx control.Transaction) Code {
	if tx.Commission < 0 || tx.Amount <= tx.Commission {
		return CodeAmountNotAllowed
	}
	return 0
}
