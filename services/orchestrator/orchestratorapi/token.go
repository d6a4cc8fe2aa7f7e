// Package orchestratorapi is the public HTTP API: its requests, its replies, its tokens and a client.
package orchestratorapi

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// Role is what a token's bearer may do.
type Role string

// The roles.
const (
	RoleClient      Role = "client"
	RoleAgent       Role = "agent"
	RoleMasterAgent Role = "master_agent"
	RoleCompliance  Role = "compliance"
	RoleFinance     Role = "finance"
)

// Roles lists every role.
var Roles = []Role{RoleClient, RoleAgent, RoleMasterAgent, RoleCompliance, RoleFinance}

// Subject is a person's name at the identity provider: the sub claim of their token.
type Subject string

var subjectPattern = regexp.MustCompile(`^[!-~]{1,255}$`)

// Check refuses a subject that could not be written in the audit trail as it is.
func (s Subject) Check() error {
	if !subjectPattern.MatchString(string(s)) {
		return errors.New("a subject must be 1 to 255 visible ASCII characters")
	}
	return nil
}

// MinSecretLength is the fewest characters of a JWT secret or a PIN key.
const MinSecretLength = 32

// Identity is what a token says of its bearer.
type Identity struct {
	Subject Subject
	Roles   []Role
	// Phone is a verified number in international form, which lets a client enrol on their own.
	Phone string
}

// SignToken makes a JWT that a deployment with the same shared secret accepts until it expires.
func SignToken(secret string, identity Identity, expires time.Time) (string, error) {
	if len(secret) < MinSecretLength {
		return "", fmt.Errorf("the JWT secret must have at least %d characters", MinSecretLength)
	}
	if err := identity.Subject.Check(); err != nil {
		return "", err
	}
	for _, role := range identity.Roles {
		if !slices.Contains(Roles, role) {
			return "", fmt.Errorf("there is no role %q; the roles are %v", role, Roles)
		}
	}
	claims := jwt.MapClaims{"sub": identity.Subject, "roles": identity.Roles, "exp": expires.Unix()}
	if identity.Phone != "" {
		claims["phone_number"], claims["phone_number_verified"] = identity.Phone, true
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(secret))
}
