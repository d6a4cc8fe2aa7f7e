package ledger_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/metadata"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

func TestTransferMakesPairedEntriesForAmountFeeAndCommission(t *testing.T) {
	f := start(t)
	payer, payee := f.xaf(5000), f.xaf(0)
	agent := f.open(ledgerapi.OwnerAgent, ledgerapi.AccountCommission, money.XAF)
	request := transfer(payer, payee, 1000)
	request.Fee, request.Commissions = 50, []ledgerapi.Share{{AccountID: agent, Amount: 20}}
	request.Description, request.Metadata = "Loyer d'août", metadata.Object(`{"invoice":"é-1","n":1.5}`)

	receipt := must(f.Transfer(f.ctx, fresh(), request))

	assert.Regexp(t, `^NXPTX`+receipt.CompletedAt.UTC().Format("060102")+`[0-9A-Z]{7}$`, receipt.Reference)
	assert.Equal(t, []money.Balance{3950, 1000, 50, 20, -5020}, f.balances(payer, payee, fees, agent, treasury))
	posted := must(f.TransactionByReference(f.ctx, strings.ToLower(receipt.Reference)))
	assert.Equal(t, receipt, posted.Receipt)
	assert.Equal(t, request.Note, posted.Note)
	assert.Equal(t, httpapi.Actor("alice"), posted.CreatedBy)
	var lines []string
	for i, e := range posted.Entries {
		assert.Equal(t, posted.Entries[i^1].ID, e.CounterpartyEntryID)
		lines = append(lines, fmt.Sprint(e.Purpose, " ", e.AccountID, " ", e.Signed(), " ", e.BalanceAfter))
	}
	assert.Equal(t, []string{
		fmt.Sprint("principal ", payer, " -1000 4000"), fmt.Sprint("principal ", payee, " 1000 1000"),
		fmt.Sprint("fee ", payer, " -50 3950"), fmt.Sprint("fee ", fees, " 50 50"),
		fmt.Sprint("commission ", treasury, " -20 -5020"), fmt.Sprint("commission ", agent, " 20 20"),
	}, lines)
}

func TestFeeThatCannotBePaidRefusesTheWholeTransfer(t *testing.T) {
	f := start(t)
	request := transfer(f.xaf(1000), f.xaf(0), 1000)
	request.Fee = 1
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, code(f.Transfer(f.ctx, fresh(), request)))
	assert.Equal(t, []money.Balance{1000, 0}, f.balances(request.PayerAccountID, request.PayeeAccountID))
}

func TestBatchModes(t *testing.T) {
	f := start(t)
	a, b, c := f.xaf(100), f.xaf(0), f.xaf(0)
	transfers := []ledgerapi.TransferRequest{transfer(a, b, 100), transfer(b, c, 60), transfer(b, c, 60), transfer(b, a, 40)}

	_, err := f.TransferBatch(f.ctx, fresh(), ledgerapi.BatchRequest{Mode: ledgerapi.BatchAtomic, Transfers: transfers})
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, codeOf(err))
	assert.ErrorContains(t, err, "transfers[2]")
	assert.Equal(t, []money.Balance{100, 0, 0}, f.balances(a, b, c))

	reply := must(f.TransferBatch(f.ctx, fresh(), ledgerapi.BatchRequest{Mode: ledgerapi.BatchIndependent, Transfers: transfers}))
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, reply.Results[2].Refusal.Code)
	assert.Equal(t, reply.Results[1].Receipt.Seq+1, reply.Results[3].Receipt.Seq)
	assert.Equal(t, []money.Balance{40, 0, 60}, f.balances(a, b, c))
}

func TestLargestBatchIsPaidAndALargerOneRefused(t *testing.T) {
	f := start(t)
	payee := f.xaf(0)
	request := ledgerapi.BatchRequest{Mode: ledgerapi.BatchAtomic, Transfers: slices.Repeat([]ledgerapi.TransferRequest{transfer(treasury, payee, 1)}, ledgerapi.MaxBatchItems+1)}
	assert.Equal(t, problem.InvalidRequest, code(f.TransferBatch(f.ctx, fresh(), request)))

	request.Transfers = request.Transfers[1:]
	origin := fresh()
	retry(t, func() error { return errOf(f.TransferBatch(f.ctx, origin, request)) })
	assert.Equal(t, money.Balance(ledgerapi.MaxBatchItems), f.account(payee).Balance)
	assert.Equal(t, int64(2*ledgerapi.MaxBatchItems), f.check("").Entries)
}

// retry does what a client is told to do after a 503.
func retry(t *testing.T, call func() error) {
	var err error
	require.Eventually(t, func() bool {
		err = call()
		return err == nil || problem.Refusal(err) != nil
	}, 2*time.Minute, 20*time.Millisecond)
	require.NoError(t, err)
}

func TestExternalIDIsPaidOnceForEver(t *testing.T) {
	f := start(t)
	request := transfer(treasury, f.xaf(0), 700)
	request.ExternalID = "payroll-3/row-1"
	assert.Equal(t, map[problem.Code]int{"": 20}, f.race(20, func(_ int, replica *ledgertest.Ledger) error {
		return errOf(replica.Transfer(f.ctx, alice, request))
	}))
	assert.Equal(t, money.Balance(700), f.account(request.PayeeAccountID).Balance)
	assert.Equal(t, must(f.TransactionByExternalID(f.ctx, request.ExternalID)).Receipt, must(f.Transfer(f.ctx, fresh(), request)))

	request.PayeeAccountID = f.xaf(0)
	assert.Equal(t, ledgerapi.CodeExternalIDReused, code(f.Transfer(f.ctx, alice, request)))
}

func TestBlockedAndClosedAccounts(t *testing.T) {
	f := start(t)
	a, b := f.xaf(100), f.xaf(100)
	require.NoError(t, f.setStatus(a, ledgerapi.AccountBlocked))
	assert.Equal(t, ledgerapi.CodeAccountBlocked, code(f.Transfer(f.ctx, fresh(), transfer(a, b, 1))))
	assert.Equal(t, ledgerapi.CodeAccountBlocked, code(f.Transfer(f.ctx, fresh(), transfer(b, a, 1))))
	assert.Equal(t, ledgerapi.CodeAccountNotEmpty, codeOf(f.setStatus(a, ledgerapi.AccountClosed)))

	adjustment := transfer(a, b, 100)
	adjustment.Type = ledgerapi.TypeAdjustment
	require.NoError(t, errOf(f.Transfer(f.ctx, fresh(), adjustment)))
	require.NoError(t, f.setStatus(a, ledgerapi.AccountActive))
	incoming := must(f.PlaceHold(f.ctx, alice, hold(money.XAF, b, a, 5)))
	assert.Equal(t, ledgerapi.CodeAccountNotEmpty, codeOf(f.setStatus(a, ledgerapi.AccountClosed)))
	must(f.ReleaseHold(f.ctx, alice, incoming.ID, ledgerapi.ReleaseRequest{}))

	require.NoError(t, f.setStatus(a, ledgerapi.AccountClosed))
	assert.Equal(t, ledgerapi.CodeAccountClosed, code(f.Transfer(f.ctx, fresh(), transfer(b, a, 1))))
	assert.Equal(t, ledgerapi.CodeIllegalTransition, codeOf(f.setStatus(a, ledgerapi.AccountActive)))
	assert.Equal(t, ledgerapi.CodeIllegalTransition, codeOf(f.setStatus(fees, ledgerapi.AccountBlocked)))
}

func TestPlatformHasItsAccountsInEveryCurrency(t *testing.T) {
	f := start(t)
	platform := must(f.Wallet(f.ctx, ledgerapi.PlatformWallet))
	require.Len(t, platform.Accounts, 12)
	for _, account := range platform.Accounts {
		assert.Equal(t, ledgerapi.SystemAccount(account.Type, account.Currency), account.ID)
	}

	black := ledgerapi.SystemAccount(ledgerapi.AccountBlack, money.XAF)
	destroyed := f.pay(treasury, black, 10)
	assert.Equal(t, ledgerapi.CodeAccountBlocked, code(f.Transfer(f.ctx, fresh(), transfer(black, treasury, 10))))
	assert.NoError(t, errOf(f.Reverse(f.ctx, alice, destroyed.ID, ledgerapi.ReversalRequest{})))
}

func TestOpeningAWalletAgainOnlyAddsWhatIsMissing(t *testing.T) {
	f := start(t)
	assert.Equal(t, map[problem.Code]int{"": 12}, f.race(12, func(i int, replica *ledgertest.Ledger) error {
		return errOf(replica.OpenWallet(f.ctx, alice, ledgerapi.WalletRequest{OwnerType: ledgerapi.OwnerOrganization, OwnerID: "acme",
			Accounts: []ledgerapi.AccountSpec{{Type: ledgerapi.AccountMain, Currency: money.Currencies[i%3]}}}))
	}))
	assert.Len(t, must(f.WalletOf(f.ctx, ledgerapi.OwnerOrganization, "acme")).Accounts, 3)
}

func TestBalancesStayBelowTheBound(t *testing.T) {
	f := start(t)
	rich := f.xaf(0)
	for range 9 {
		f.pay(treasury, rich, money.MaxAmount)
	}
	assert.Equal(t, ledgerapi.CodeBalanceOverflow, code(f.Transfer(f.ctx, fresh(), transfer(treasury, rich, money.MaxAmount))))
	f.pay(treasury, rich, money.Amount(money.MaxBalance)-9*money.MaxAmount)
	assert.Equal(t, []money.Balance{money.MaxBalance, -money.MaxBalance}, f.balances(rich, treasury))
}

func TestReversalUndoesEveryLegAtMostOnce(t *testing.T) {
	f := start(t)
	payer, payee, agent := f.xaf(1050), f.xaf(0), f.xaf(0)
	request := transfer(payer, payee, 1000)
	request.Fee, request.Commissions = 50, []ledgerapi.Share{{AccountID: agent, Amount: 20}}
	original := must(f.Transfer(f.ctx, fresh(), request))

	f.pay(payee, treasury, 1)
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, code(f.Reverse(f.ctx, alice, original.ID, ledgerapi.ReversalRequest{})))
	f.pay(treasury, payee, 1)
	require.NoError(t, f.setStatus(payee, ledgerapi.AccountBlocked))

	assert.Equal(t, map[problem.Code]int{"": 1, ledgerapi.CodeAlreadyReversed: 9}, f.race(10, func(_ int, replica *ledgertest.Ledger) error {
		return errOf(replica.Reverse(f.ctx, fresh(), original.ID, ledgerapi.ReversalRequest{}))
	}))
	assert.Equal(t, []money.Balance{1050, 0, 0, 0}, f.balances(payer, payee, agent, fees))
	reversal := must(f.Transaction(f.ctx, original.ID)).ReversedBy
	assert.Equal(t, ledgerapi.CodeIllegalTransition, code(f.Reverse(f.ctx, alice, reversal, ledgerapi.ReversalRequest{})))
}

func TestChargebackBeyondTheBalanceIsOwedAndRepaidFirst(t *testing.T) {
	f := start(t)
	main, gift := f.eur(300), f.eur(50)
	receivable := f.open(ledgerapi.OwnerSystem, ledgerapi.AccountTreasury, money.EUR)
	chargeback := booking(ledgerapi.TypeChargeback, 500, main, gift)
	assert.Equal(t, ledgerapi.CodeInsufficientFunds, code(f.Book(f.ctx, alice, chargeback)))

	chargeback.ReceivableAccountID = receivable
	assert.Equal(t, must(f.Book(f.ctx, alice, chargeback)), must(f.Book(f.ctx, alice, chargeback)))
	assert.Equal(t, []money.Balance{0, 0, -150}, f.balances(main, gift, receivable))

	moneyIn := booking(ledgerapi.TypeMoneyIn, 200, main)
	moneyIn.ReceivableAccountID = receivable
	assert.Equal(t, must(f.Book(f.ctx, alice, moneyIn)), must(f.Book(f.ctx, alice, moneyIn)))
	assert.Equal(t, []money.Balance{50, 0, 0}, f.balances(main, gift, receivable))
}

func TestCrossingPaymentsThroughOneFeeAccountAreAllPaid(t *testing.T) {
	f := start(t)
	const payers = 200
	accounts := make([]ledgerapi.AccountID, payers)
	f.race(payers, func(i int, _ *ledgertest.Ledger) error {
		accounts[i] = f.xaf(3 * 101)
		return nil
	})
	// Each pays its partner, and both of its neighbours in a ring.
	outcomes := f.race(3*payers, func(i int, replica *ledgertest.Ledger) error {
		from := i / 3
		request := transfer(accounts[from], accounts[[]int{from ^ 1, (from + 1) % payers, (from + payers - 1) % payers}[i%3]], 100)
		request.Fee = 1
		return errOf(replica.Transfer(f.ctx, fresh(), request))
	})
	assert.Equal(t, map[problem.Code]int{"": 3 * payers}, outcomes)
	assert.Equal(t, money.Balance(3*payers), f.account(fees).Balance)
	assert.Equal(t, payers, f.db.Int(t, `SELECT count(*) FROM ledger_wallet.accounts WHERE balance = 300`))
}
