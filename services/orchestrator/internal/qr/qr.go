// Package qr writes and reads the tokens in QR codes. A receiving code only names a
// client. A cash-out code adds their signed consent to one withdrawal.
package qr

import (
	"crypto/hmac"
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	qrcode "github.com/skip2/go-qrcode"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/keyring"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// ConsentLifetime is how long a cash-out code waives the OTP.
const ConsentLifetime = 2 * time.Minute

const (
	prefix          = "LW1"
	signatureBytes  = 16
	pixelsPerModule = 8
)

// Consent is a client's agreement to one cash-out. It is no secret: only its signed token can be spent.
type Consent struct {
	User     orchestratorapi.UserID
	Currency money.Currency
	Amount   money.Amount
	// Nonce is what the ledger locks and spends.
	Nonce     string
	ExpiresAt time.Time
}

// Receiving returns the token that names a client. It never changes, so it can be printed.
func Receiving(user orchestratorapi.UserID) string { return prefix + "." + user.String() }

// Token signs the consent.
func (c Consent) Token(key keyring.Key) string {
	text := fmt.Sprintf("%s.%s.%d.%s.%d", Receiving(c.User), c.Currency, c.Amount, c.Nonce, c.ExpiresAt.Unix())
	return text + "." + base64.RawURLEncoding.EncodeToString(key.Digest("cash-out code", text)[:signatureBytes])
}

// Holder returns the client whom any token names.
func Holder(token string) (user orchestratorapi.UserID, err error) {
	parts := strings.Split(strings.TrimSpace(token), ".")
	if len(parts) < 2 || parts[0] != prefix || user.UnmarshalText([]byte(parts[1])) != nil {
		return user, errors.New("is not a Ledgerway QR code")
	}
	return user, nil
}

// ConsentIn returns the nonce of a token that is, at this moment, its holder's genuine consent to exactly this cash-out.
func ConsentIn(ring keyring.Ring, token string, currency money.Currency, amount money.Amount, now time.Time) (nonce string, fresh bool) {
	token = strings.TrimSpace(token)
	user, err := Holder(token)
	parts := strings.Split(token, ".")
	if err != nil || len(parts) != 7 {
		return "", false
	}
	expiry, err := strconv.ParseInt(parts[5], 10, 64)
	wanted := Consent{User: user, Currency: currency, Amount: amount, Nonce: parts[4], ExpiresAt: time.Unix(expiry, 0)}
	if err != nil || !now.Before(wanted.ExpiresAt) {
		return "", false
	}
	for _, key := range ring {
		if hmac.Equal([]byte(wanted.Token(key)), []byte(token)) {
			return wanted.Nonce, true
		}
	}
	return "", false
}

// Draw returns a token with its picture.
func Draw(token string) (orchestratorapi.QRCode, error) {
	png, err := qrcode.Encode(token, qrcode.Medium, -pixelsPerModule)
	return orchestratorapi.QRCode{Token: token, PNG: png}, err
}
