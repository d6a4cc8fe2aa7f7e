package auth

import (
	"net/http"
	"net/netip"
	"slices"

	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
)

// The groups of roles that routes admit.
var (
	Clients      = []orchestratorapi.Role{orchestratorapi.RoleClient}
	Agents       = []orchestratorapi.Role{orchestratorapi.RoleAgent, orchestratorapi.RoleMasterAgent}
	MasterAgents = []orchestratorapi.Role{orchestratorapi.RoleMasterAgent}
	Compliance   = []orchestratorapi.Role{orchestratorapi.RoleCompliance}
	Finance      = []orchestratorapi.Role{orchestratorapi.RoleFinance}
	Users        = slices.Concat(Clients, Agents)
	Operators    = slices.Concat(Compliance, Finance)
)

// Call is who is asking, from where, and under which idempotency key.
type Call struct {
	orchestratorapi.Identity
	IP        netip.Addr
	UserAgent string
	// Path and Key identify a write. Key may be empty.
	Path string
	Key  idempotency.Key
}

// Has reports whether the caller has any of the roles.
func (c Call) Has(roles ...orchestratorapi.Role) bool {
	return slices.ContainsFunc(c.Roles, func(role orchestratorapi.Role) bool { return slices.Contains(roles, role) })
}

// Actor is the caller's name in the ledger.
func (c Call) Actor() httpapi.Actor { return httpapi.Actor(c.Subject) }

// Request identifies this write. body is the client's request with its secrets cleared, or nil.
func (c Call) Request(body any) idempotency.Request {
	return idempotency.Request{Caller: string(c.Subject), Key: c.Key, Fingerprint: idempotency.FingerprintOf(http.MethodPost, c.Path, body)}
}

// Origin hands the client's key to the one ledger call that is this write's effect.
func (c Call) Origin(request idempotency.Request) httpapi.Origin {
	origin := c.Unkeyed()
	origin.Key, origin.Fingerprint = request.Key, request.Fingerprint
	return origin
}

// Unkeyed is the origin of an internal call that is safe to repeat without a key.
func (c Call) Unkeyed() httpapi.Origin {
	return httpapi.Origin{Actor: c.Actor(), IP: c.IP, UserAgent: c.UserAgent}
}
