package directkit

import (
	"math"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/books"
)

type accountBalance struct {
	ID      string               `json:"id"`
	Balance control.Cents        `json:"balance"`
	Status  control.WalletStatus `json:"status"`
}

func listBalances(c *call) (work, error) {
	q := c.query()
	search := books.BalanceQuery{
		ChangedSince: q.date("updateDate"),
		FirstID:      q.number("internalAccountIdStart", 0, math.MaxInt64),
		LastID:       q.number("internalAccountIdEnd", 0, math.MaxInt64),
		Paging:       q.paging(),
	}
	return func() (any, error) {
		page := c.world.Books.Balances(search)
		balances := convert(page.Items, func(w control.Wallet) accountBalance { return accountBalance{w.ID, w.Balance, w.Status} })
		return gin.H{"accounts": balances, "_links": pageLinks(c, q, page)}, nil
	}, q.err
}

func readPastBalance(c *call) (work, error) {
	q := c.query()
	at := q.endDate("atDate")
	return func() (any, error) {
		balance, err := c.world.Books.BalanceAt(c.entry.Wallet, at)
		return gin.H{"balance": balance}, err
	}, q.err
}

func listHistory(c *call) (work, error) {
	q := c.query()
	created, executed, paging := q.period("startDate", "endDate"), q.period("executionDateStart", "executionDateEnd"), q.paging()
	if c.entry.Wallet == books.PartnerWallet && !withinWeek(created) && !withinWeek(executed) {
		return nil, badInput("The fields startDate and endDate are required for the SC wallet, a week apart at most")
	}
	scale := p2pScale
	if c.world.Books.Settings().HistoryP2PAsMoneyIn {
		scale = moneyInScale
	}
	return listing(c, q, func() (books.Results, error) {
		return c.world.Books.History(c.entry.Wallet, created, executed, paging)
	}, scale.historyItem)
}

func withinWeek(period books.Period) bool {
	return !period.From.IsZero() && !period.To.IsZero() && period.To.Sub(period.From) < 7*24*time.Hour+time.Second
}
