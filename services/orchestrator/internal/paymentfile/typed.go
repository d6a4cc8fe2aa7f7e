package paymentfile

import (
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// TypedAmount reads francs or euros that a person has typed, by the same rules as a file's amounts.
func TypedAmount(typed string, currency money.Currency) (money.Amount, error) {
	return readAmount(typed, currency)
}
