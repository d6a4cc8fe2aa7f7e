package rules

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// BusinessRules declares the platform's own wallets at Lemonway.
type BusinessRules struct {
	// TechnicalWallets may leave roles out; what needs a missing one is refused.
	TechnicalWallets map[WalletRole]TechnicalWallet `yaml:"technicalWallets"`
}

// WalletRole is what a technical wallet is for. A deployment may add roles of its own.
type WalletRole string

// The roles that the kinds of wallet transaction name.
const (
	WalletMain           WalletRole = "main"
	WalletCheckout       WalletRole = "checkout"
	WalletGiftCards      WalletRole = "giftCards"
	WalletReferrals      WalletRole = "referrals"
	WalletBoostedBalance WalletRole = "boostedBalance"
	WalletTax            WalletRole = "tax"
)

// TechnicalWallet is a Lemonway wallet that belongs to no customer.
type TechnicalWallet struct {
	LemonwayID string `yaml:"lemonwayId"`
	// Unordered lets the wallet's debits be played several at once, in any order.
	Unordered bool `yaml:"unordered"`
}

// SampleBusinessRules gives every role a wallet, for a sandbox whose simulator is seeded with them.
func SampleBusinessRules() BusinessRules {
	return BusinessRules{TechnicalWallets: map[WalletRole]TechnicalWallet{
		WalletMain:           {LemonwayID: "Main"},
		WalletCheckout:       {LemonwayID: "Bricks-Checkout.com", Unordered: true},
		WalletGiftCards:      {LemonwayID: "gift_card_waiting_to_be_claimed"},
		WalletReferrals:      {LemonwayID: "Referrals", Unordered: true},
		WalletBoostedBalance: {LemonwayID: "SoldeBooste", Unordered: true},
		WalletTax:            {LemonwayID: "CollecteDGFIP"},
	}}
}

var (
	walletRolePattern = regexp.MustCompile(`^[a-z][A-Za-z0-9]{0,63}$`)
	lemonwayIDPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._@-]{0,99}$`)
)

// Check returns the first fault, and its YAML path from the root of the file.
func (b BusinessRules) Check() (yamlPath string, err error) {
	const root = "$.businessRules.technicalWallets"
	roles := map[string]WalletRole{}
	for _, role := range slices.Sorted(maps.Keys(b.TechnicalWallets)) {
		if !walletRolePattern.MatchString(string(role)) {
			return root, fmt.Errorf("%q is not a role: write it in camelCase, such as giftCards", role)
		}
		path, lemonwayID := root+"."+string(role), b.TechnicalWallets[role].LemonwayID
		switch {
		case lemonwayID == "":
			return path, errors.New("lemonwayId is required")
		case !lemonwayIDPattern.MatchString(lemonwayID):
			return path + ".lemonwayId", errors.New("a Lemonway id has at most 100 letters, digits and . _ @ -")
		case roles[lemonwayID] != "":
			return path + ".lemonwayId", fmt.Errorf("%s is already the %s wallet", lemonwayID, roles[lemonwayID])
		}
		roles[lemonwayID] = role
	}
	return "", nil
}
