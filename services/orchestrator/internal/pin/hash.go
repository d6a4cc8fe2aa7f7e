package pin

import (
	"crypto/hmac"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"strings"

	"golang.org/x/crypto/argon2"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/keyring"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
)

const (
	scheme    = "argon2id"
	passes    = 2
	memoryKiB = 19 << 10
	hashBytes = 32
)

// digest keys the PIN first, since a few digits would not last against a stolen table.
func digest(key keyring.Key, pin orchestratorapi.PIN) []byte { return key.Digest("pin", string(pin)) }

func hashWith(key keyring.Key, salt string, pin orchestratorapi.PIN) string {
	stretched := argon2.IDKey(digest(key, pin), []byte(salt), passes, memoryKiB, 1, hashBytes)
	return strings.Join([]string{scheme, key.ID, salt, hex.EncodeToString(stretched)}, "$")
}

// matches checks a PIN against its hash, and moves a right one's hash to the current key.
func matches(ring keyring.Ring, hash *string, pin orchestratorapi.PIN) (bool, error) {
	parts := strings.Split(*hash, "$")
	if len(parts) != 4 || parts[0] != scheme {
		return false, errors.New("a stored PIN hash is malformed")
	}
	key, err := ring.Find(parts[1])
	if err != nil {
		return false, err
	}
	right := hmac.Equal([]byte(hashWith(key, parts[2], pin)), []byte(*hash))
	if right && key.ID != ring.Current().ID {
		*hash = hashWith(ring.Current(), rand.Text(), pin)
	}
	return right, nil
}
