package books

import (
	"errors"
	"slices"
)

// IBANStatus is Lemonway's status for a bank account.
type IBANStatus int

// The statuses of an IBAN.
const (
	IBANWaiting IBANStatus = 4
	IBANActive  IBANStatus = 5
)

// IBAN is a bank account that a wallet can withdraw to.
type IBAN struct {
	ID     int64      `json:"id"`
	Wallet string     `json:"wallet"`
	Status IBANStatus `json:"status"`
	Number string     `json:"number"`
	BIC    string     `json:"bic"`
	Holder string     `json:"holder"`
}

// RegisterIBAN attaches a bank account to its wallet.
func (b *Books) RegisterIBAN(iban IBAN) (IBAN, error) {
	b.lock()
	defer b.mu.Unlock()
	if b.byID[iban.Wallet] == nil {
		return IBAN{}, CodeWalletNotFound
	}
	iban.ID, iban.Status = int64(len(b.ibans)+1), IBANActive
	if b.Settings().IBANsNeedApproval {
		iban.Status = IBANWaiting
	}
	return iban, b.commit(change{IBAN: &iban})
}

// ErrIBANNotFound refuses an IBAN id that was never given out.
var ErrIBANNotFound = errors.New("IBAN not found")

// ApproveIBAN makes an IBAN usable.
func (b *Books) ApproveIBAN(id int64) error {
	b.lock()
	defer b.mu.Unlock()
	if id < 1 || id > int64(len(b.ibans)) {
		return ErrIBANNotFound
	}
	iban := b.ibans[id-1]
	iban.Status = IBANActive
	return b.commit(change{IBAN: &iban})
}

// IBANs lists a wallet's bank accounts.
func (b *Books) IBANs(wallet string) ([]IBAN, error) {
	b.lock()
	defer b.mu.Unlock()
	owner := b.byID[wallet]
	if owner == nil {
		return nil, CodeWalletNotFound
	}
	ibans := make([]IBAN, len(owner.ibanIDs))
	for i, id := range owner.ibanIDs {
		ibans[i] = b.ibans[id-1]
	}
	return ibans, nil
}

func (b *Books) activeIBAN(owner *account, wanted int64) (int64, Code) {
	for _, id := range slices.Backward(owner.ibanIDs) {
		if (wanted == 0 || id == wanted) && b.ibans[id-1].Status == IBANActive {
			return id, 0
		}
	}
	return 0, CodeNoApprovedIBAN
}
