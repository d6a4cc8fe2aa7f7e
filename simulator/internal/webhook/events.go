package webhook

import (
	"fmt"
	"strconv"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/books"
	"github.com/ledgerway/ledgerway/simulator/internal/worlds"
)

// category is Lemonway's NotifCategory.
type category int

const (
	categoryStatus     category = 8
	categoryWire       category = 10
	categoryBlock      category = 13
	categoryChargeback category = 14
	categoryCard       category = 22
	categoryMoneyOut   category = 37
)

// There is none for a P2P.
var categories = map[control.Kind]category{
	control.KindWire:       categoryWire,
	control.KindCard:       categoryCard,
	control.KindChargeback: categoryChargeback,
	control.KindMoneyOut:   categoryMoneyOut,
}

type event struct {
	category    category
	account     books.Account
	transaction control.Transaction
	fields      map[string]string
}

// TransactionEnded announces money entering or leaving Lemonway, or failing to.
func (s *Sender) TransactionEnded(world *worlds.World, tx control.Transaction) {
	category, announced := categories[tx.Kind]
	if !announced {
		return
	}
	account, err := world.Books.Account(tx.From+tx.To, "") // Such a transaction names one wallet.
	if err != nil {
		s.logger.Error("webhook has no wallet", "transaction", tx.ID, "error", err)
		return
	}
	status := "0"
	if tx.Status == control.StatusFailed {
		status = "6"
	}
	s.send(world, event{category, account, tx, map[string]string{
		"Status":        status,
		"IdTransaction": fmt.Sprint(tx.ID),
		"Amount":        tx.Amount.Euros(),
	}})
}

// WalletChanged announces each part of a change.
func (s *Sender) WalletChanged(world *worlds.World, account books.Account, change control.WalletChange) {
	status := strconv.Itoa(int(account.Status))
	if change.Status != nil {
		s.send(world, event{category: categoryStatus, account: account, fields: map[string]string{"Status": status}})
	}
	if change.Blocked != nil {
		blocked := "0"
		if account.Blocked {
			blocked = "1"
		}
		s.send(world, event{category: categoryBlock, account: account, fields: map[string]string{"Status": status, "Blocked": blocked}})
	}
}
