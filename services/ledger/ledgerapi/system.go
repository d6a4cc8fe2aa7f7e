package ledgerapi

import "github.com/ledgerway/ledgerway/services/platform/money"

// The platform's own accounts have the same ids in every deployment:
// 00000000-0000-8000-8000-00000000CCTT, for a currency CC and a type TT.
var (
	currencyDigits = map[money.Currency]byte{money.XAF: 1, money.XOF: 2, money.EUR: 3}
	typeDigits     = map[AccountType]byte{AccountTreasury: 1, AccountFeeCollection: 2, AccountSuspense: 3, AccountBlack: 4}
)

// PlatformWallet holds the accounts that SystemAccount names.
var PlatformWallet = WalletID{6: 0x80, 8: 0x80}

// SystemAccount returns the platform's treasury, fee collection, suspense or black account.
func SystemAccount(accountType AccountType, currency money.Currency) AccountID {
	account := AccountID(PlatformWallet)
	account[14], account[15] = currencyDigits[currency], typeDigits[accountType]
	return account
}

// SystemOnly reports whether only a system wallet may have an account of this type.
func (t AccountType) SystemOnly() bool { return typeDigits[t] != 0 }
