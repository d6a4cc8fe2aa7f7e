package books

import (
	"cmp"
	"errors"
	"time"

	"github.com/ledgerway/ledgerway/simulator/control"
)

// Pay attempts a P2P. If the rules allow it, it is recorded with the status that it carries,
// and only StatusSucceeded moves money. One that carries a RefusalCode is refused with it.
func (b *Books) Pay(p2p control.Transaction) (control.Transaction, error) {
	b.lock()
	defer b.mu.Unlock()
	settings := b.Settings()
	p2p.Kind = control.KindP2P
	if p2p.RefusalCode != 0 {
		return b.refuse(p2p, Code(p2p.RefusalCode))
	}

	var refusal Code
	if p2p.ScheduledFor.IsZero() {
		refusal = b.checkP2P(&p2p)
	} else {
		p2p.Status = control.StatusPending
		refusal = b.checkTerms(&p2p)
	}
	if original := b.original(&p2p); original != nil && (refusal == 0 || !settings.DuplicateCheckedLast) {
		switch duplicateMode(settings, original, &p2p) {
		case control.DuplicateRefuse:
			return control.Transaction{}, Code(cmp.Or(settings.DuplicateCode, control.DefaultDuplicateCode))
		case control.DuplicateOriginal:
			if original.RefusalCode != 0 {
				return control.Transaction{}, Code(original.RefusalCode)
			}
			return *original, nil
		case control.DuplicateExecute:
		}
	}
	if refusal != 0 {
		return b.refuse(p2p, refusal)
	}
	return b.record(p2p)
}

// refuse keeps a trace of the attempt where the settings give it one.
func (b *Books) refuse(p2p control.Transaction, code Code) (control.Transaction, error) {
	settings := b.Settings()
	if settings.RefusalsVisible || settings.FailureConsumesReference {
		p2p.Status, p2p.RefusalCode, p2p.Hidden = control.StatusFailed, int(code), !settings.RefusalsVisible
		if _, err := b.record(p2p); err != nil {
			return control.Transaction{}, err
		}
	}
	return control.Transaction{}, code
}

// original finds the earlier attempt that makes this one a repeat.
func (b *Books) original(p2p *control.Transaction) *control.Transaction {
	settings := b.Settings()
	for _, earlier := range b.p2ps.byReference[p2p.Reference] {
		age := control.Duration(b.now.Sub(earlier.CreatedAt))
		switch {
		case earlier.Status == control.StatusFailed && !settings.FailureConsumesReference:
		case settings.ReferencePerWallet && earlier.From != p2p.From:
		case settings.ReferenceRetention > 0 && age > settings.ReferenceRetention:
		case age < settings.DuplicateBlindWindow:
		default:
			return earlier
		}
	}
	return nil
}

func duplicateMode(settings *control.Settings, original, repeat *control.Transaction) control.DuplicateMode {
	mode := cmp.Or(settings.DuplicateReference, control.DuplicateRefuse)
	if original.From != repeat.From || original.To != repeat.To || original.Amount != repeat.Amount {
		return cmp.Or(settings.DuplicateMismatch, mode)
	}
	return mode
}

// ErrNotPending refuses to end a transaction twice.
var ErrNotPending = errors.New("the transaction is not pending")

// Finalise ends a pending transaction. A P2P can succeed only while its sender has the money.
func (b *Books) Finalise(id control.TransactionID, status control.Status) (control.Transaction, error) {
	b.lock()
	defer b.mu.Unlock()
	pending := b.transaction(id)
	switch {
	case pending == nil:
		return control.Transaction{}, CodeTransactionNotFound
	case pending.Status != control.StatusPending:
		return control.Transaction{}, ErrNotPending
	case status == control.StatusSucceeded && pending.Kind == control.KindP2P && b.byID[pending.From].Balance < pending.Amount:
		return control.Transaction{}, CodeInsufficientFunds
	}
	ended := *pending
	ended.Status = status
	return b.record(ended)
}

// runScheduled ends the P2Ps whose day has come. Running it before every look at the books needs no timer.
func (b *Books) runScheduled(now time.Time) {
	for len(b.scheduled) > 0 && !b.scheduled[0].ScheduledFor.After(now) {
		due := *b.scheduled[0]
		b.reach(due.ScheduledFor)
		due.Status = control.StatusSucceeded
		if b.checkP2P(&due) != 0 {
			due.Status = control.StatusFailed
		}
		if _, err := b.record(due); err != nil {
			return // It stays pending, and is tried again on the next look.
		}
	}
}
