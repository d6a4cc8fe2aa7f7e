package books

import (
	"cmp"
	"slices"
	"time"

	"github.com/ledgerway/ledgerway/simulator/control"
)

const (
	day   = 24 * time.Hour
	month = 30 * day
)

// activeStatuses may send and receive, unless the settings list others.
var activeStatuses = []control.WalletStatus{
	control.WalletPartner, control.WalletKYC1, control.WalletKYC2, control.WalletKYC3, control.WalletKYC3Pending,
	control.WalletOneTime, control.WalletCrowdlending, control.WalletTechnical,
}

// checkP2P returns the code of the first rule that a P2P breaks, or 0.
func (b *Books) checkP2P(p2p *control.Transaction) Code {
	if code := b.checkTerms(p2p); code != 0 {
		return code
	}
	from, to := b.byID[p2p.From], b.byID[p2p.To]
	return cmp.Or(b.checkSender(from), b.checkReceiver(to), b.checkLimits(from, to, p2p.Amount), b.checkFunds(from, p2p.Amount))
}

// checkTerms applies the rules that time cannot change.
func (b *Books) checkTerms(p2p *control.Transaction) Code {
	switch {
	case p2p.Amount < max(b.Settings().MinAmount, 1):
		return CodeAmountNotAllowed
	case b.byID[p2p.From] == nil || b.byID[p2p.To] == nil:
		return CodeWalletNotFound
	case p2p.From == p2p.To:
		return CodeSameWallet
	}
	return 0
}

func (b *Books) checkSender(a *account) Code {
	return a.checkStanding(b.Settings().SenderStatuses, CodeSenderBlocked, CodeSenderStatus)
}

func (b *Books) checkReceiver(a *account) Code {
	return a.checkStanding(b.Settings().ReceiverStatuses, CodeReceiverBlocked, CodeWalletStatus)
}

func (a *account) checkStanding(allowed []control.WalletStatus, ifBlocked, ifNotAllowed Code) Code {
	if len(allowed) == 0 {
		allowed = activeStatuses
	}
	switch {
	case a.Blocked || a.Status == control.WalletBlocked:
		return ifBlocked
	case a.Status == control.WalletClosed:
		return CodeWalletStatus
	case !slices.Contains(allowed, a.Status):
		return ifNotAllowed
	}
	return 0
}

func (b *Books) checkFunds(a *account, amount control.Cents) Code {
	if a.Balance < amount {
		return cmp.Or(Code(b.Settings().InsufficientFundsCode), CodeInsufficientFunds)
	}
	return 0
}

func (b *Books) checkLimits(from, to *account, amount control.Cents) Code {
	for _, limit := range b.Settings().Limits {
		if limit.Status == 0 || limit.Status == from.Status {
			if limit.MaxAmount > 0 && amount > limit.MaxAmount {
				return CodeAmountOverLimit
			}
			if b.exceedsDaily(limit, from.p2pSent, amount) {
				return CodeSenderLimit
			}
		}
		if limit.Status == 0 || limit.Status == to.Status {
			_, received := to.credits.since(b.now.Add(-month))
			if b.exceedsDaily(limit, to.p2pReceived, amount) || limit.MonthlyReceived > 0 && received+amount > limit.MonthlyReceived {
				return CodeReceiverLimit
			}
		}
	}
	return 0
}

func (b *Books) exceedsDaily(limit control.Limit, past tally, amount control.Cents) bool {
	count, sum := past.since(b.now.Add(-day))
	return limit.DailyCount > 0 && count >= limit.DailyCount || limit.DailyAmount > 0 && sum+amount > limit.DailyAmount
}
