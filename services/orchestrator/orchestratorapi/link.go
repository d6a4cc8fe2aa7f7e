package orchestratorapi

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// LinkLifetime is how long a sign-in link waits to be used.
const LinkLifetime = 15 * time.Minute

// LinkClaims is what the token of a sign-in link says.
type LinkClaims struct {
	jwt.RegisteredClaims
	Roles []Role `json:"roles"`
}

// LinkKey signs links. It is not the secret itself, so that a link and an API token cannot stand in for each other.
func LinkKey(secret string) []byte {
	key := sha256.Sum256([]byte("console sign-in link\n" + secret))
	return key[:]
}

// SignInLink makes an address that signs an operator in to the console of the deployment at baseURL, once.
func SignInLink(baseURL, secret string, identity Identity, expires time.Time) (string, error) {
	// A link needs all that a token does.
	if _, err := SignToken(secret, identity, expires); err != nil {
		return "", err
	}
	if !slices.Contains(identity.Roles, RoleCompliance) && !slices.Contains(identity.Roles, RoleFinance) {
		return "", errors.New("the console is for the roles compliance and finance")
	}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, LinkClaims{
		RegisteredClaims: jwt.RegisteredClaims{ID: rand.Text(), Subject: string(identity.Subject), ExpiresAt: jwt.NewNumericDate(expires)},
		Roles:            identity.Roles,
	}).SignedString(LinkKey(secret))
	return strings.TrimSuffix(baseURL, "/") + "/console/link?token=" + token, err
}
