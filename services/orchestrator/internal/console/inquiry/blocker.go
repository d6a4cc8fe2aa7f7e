package inquiry

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
)

// Blocker is what a payment waits for now.
type Blocker struct {
	// Cause names it, under "blocker." in the catalogues. It is empty once the payment has ended.
	Cause  string
	Detail string
	// Expires is an intent's deadline, and NextTry is when Lemonway is asked again.
	Expires, NextTry time.Time
	// Related is the id of the payment that goes first.
	Related string
}

// Blocker tells what keeps a payment from its end.
func (d *Desk) Blocker(ctx context.Context, p Payment) (Blocker, error) {
	switch transfer := p.Transfer; {
	case p.Intent != nil && p.Intent.Status.Pending():
		return Blocker{Cause: awaited(*p.Intent), Expires: p.Intent.ExpiresAt}, nil
	case p.Unreachable:
		return Blocker{Cause: "unreachable"}, nil
	case transfer != nil && transfer.Attention != "":
		return Blocker{Cause: string(transfer.Attention), Detail: transfer.AttentionDetail}, nil
	case transfer != nil && transfer.Status == p2papi.StatusWaiting:
		return d.inPipeline(ctx, *transfer)
	case p.Hold == nil || p.Hold.Status != ledgerapi.HoldOpen:
		return Blocker{}, nil
	case p.Hold.Type == orchestratorapi.TypeFreeze:
		return Blocker{Cause: "frozen"}, nil
	}
	return Blocker{Cause: "held"}, nil
}

func awaited(intent ledgerapi.Intent) string {
	switch {
	case intent.Status == ledgerapi.IntentPINVerified:
		return "confirmation"
	case intent.RequiresOTP && intent.Status != ledgerapi.IntentOTPVerified:
		return "otp"
	}
	return "pin"
}

func (d *Desk) inPipeline(ctx context.Context, transfer p2papi.WalletTransaction) (Blocker, error) {
	p2p := transfer.LemonwayP2P
	switch {
	case p2p == nil:
		return Blocker{Cause: "to_hold"}, nil
	case p2p.Status != p2papi.P2PPending:
		return Blocker{Cause: "to_settle"}, nil
	}
	stats, err := d.Worker.Stats(ctx)
	switch {
	case err != nil:
		return Blocker{}, err
	case stats.Pipeline.Paused:
		return Blocker{Cause: "paused", Detail: stats.Pipeline.Reason}, nil
	case p2p.Doubt != nil:
		return Blocker{Cause: "doubt", NextTry: p2p.AttemptAfter}, nil
	case len(p2p.Attempts) > 0:
		return Blocker{Cause: "retry", NextTry: p2p.AttemptAfter}, nil
	}
	return d.inLine(ctx, transfer)
}

// inLine looks for the oldest debit of the same wallet that is still waiting, among the hundred before this one.
func (d *Desk) inLine(ctx context.Context, transfer p2papi.WalletTransaction) (Blocker, error) {
	blocker := Blocker{Cause: "turn"}
	technical, err := d.Worker.TechnicalWallets(ctx)
	unordered := slices.ContainsFunc(technical, func(w p2papi.Wallet) bool { return w.Unordered && w.LemonwayID == transfer.DebitWalletID })
	if err != nil || unordered || transfer.Seq == 0 {
		return blocker, err
	}
	earlier, err := d.Worker.WalletTransactions(ctx, p2papi.Search{
		LemonwayID: transfer.DebitWalletID, Status: p2papi.StatusWaiting,
		PageQuery: httpapi.PageQuery{Cursor: strconv.FormatInt(transfer.Seq, 10), Limit: 100},
	})
	for _, other := range earlier.Items {
		if other.DebitWalletID == transfer.DebitWalletID {
			blocker = Blocker{Cause: "behind", Related: other.ID.String()}
		}
	}
	return blocker, err
}
