// Package keyring holds the keys, kept outside the database, behind PINs, OTPs and cash-out codes.
package keyring

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"

	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
)

// Key is one secret.
type Key struct {
	// ID names the key in what is stored, without giving it away.
	ID     string
	secret []byte
}

// Digest is a keyed hash of message. Digests made for different purposes are unrelated.
func (k Key) Digest(purpose, message string) []byte {
	mac := hmac.New(sha256.New, k.secret)
	mac.Write([]byte(purpose + "\n" + message))
	return mac.Sum(nil)
}

// Ring is the current key, then those being retired.
type Ring []Key

// New refuses secrets that are missing or short.
func New(secrets []string) (Ring, error) {
	if len(secrets) == 0 {
		return nil, errors.New("no PIN key: set LEDGERWAY_PIN_KEY or --pin-key")
	}
	ring := make(Ring, len(secrets))
	for i, secret := range secrets {
		if len(secret) < orchestratorapi.MinSecretLength {
			return nil, fmt.Errorf("a PIN key must have at least %d characters", orchestratorapi.MinSecretLength)
		}
		ring[i].secret = []byte(secret)
		ring[i].ID = hex.EncodeToString(ring[i].Digest("key id", "")[:4])
	}
	return ring, nil
}

// Current is the key for whatever is made now.
func (r Ring) Current() Key { return r[0] }

// Find returns the key with an ID.
func (r Ring) Find(id string) (Key, error) {
	for _, key := range r {
		if key.ID == id {
			return key, nil
		}
	}
	return Key{}, fmt.Errorf("the PIN key with id %s is not among those configured; put it back after the current one", id)
}
