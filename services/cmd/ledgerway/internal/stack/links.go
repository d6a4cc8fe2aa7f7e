package stack

import (
	"time"

	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
)

// SignInLinks makes a link to the console for each of the two operators whose tokens are in the env file.
func (s *Stack) SignInLinks() (links [2]string, err error) {
	roles := []orchestratorapi.Role{orchestratorapi.RoleCompliance, orchestratorapi.RoleFinance}
	for i, subject := range []orchestratorapi.Subject{"operator-1", "operator-2"} {
		identity := orchestratorapi.Identity{Subject: subject, Roles: roles}
		if links[i], err = orchestratorapi.SignInLink(s.URL, s.JWTSecret, identity, time.Now().Add(orchestratorapi.LinkLifetime)); err != nil {
			break
		}
	}
	return links, err
}
