package orchestratorapi

import (
	"context"
	"net/url"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

// EnrolSelf enrols the caller as a client, under the phone number in their token.
func (c *Client) EnrolSelf(ctx context.Context, key idempotency.Key, request Profile) (User, error) {
	return Post[User](ctx, c, "/v1/me", key, request)
}

// Me reads the caller.
func (c *Client) Me(ctx context.Context) (User, error) {
	return Get[User](ctx, c, "/v1/me", nil)
}

// SetPIN sets the caller's first PIN, or their first since a reset.
func (c *Client) SetPIN(ctx context.Context, key idempotency.Key, pin PIN) (UserEvent, error) {
	return Post[UserEvent](ctx, c, "/v1/me/pin", key, PINRequest{PIN: pin})
}

// ChangePIN replaces the caller's PIN.
func (c *Client) ChangePIN(ctx context.Context, key idempotency.Key, request PINChangeRequest) (UserEvent, error) {
	return Post[UserEvent](ctx, c, "/v1/me/pin/change", key, request)
}

// Balances reads the caller's accounts.
func (c *Client) Balances(ctx context.Context) (Balances, error) {
	return Get[Balances](ctx, c, "/v1/me/balances", nil)
}

// History lists the changes to one of the caller's accounts.
func (c *Client) History(ctx context.Context, query HistoryQuery) (httpapi.Page[HistoryLine], error) {
	return Get[httpapi.Page[HistoryLine]](ctx, c, "/v1/me/history", query.Values())
}

// Limits reads the caller's limits.
func (c *Client) Limits(ctx context.Context, currency money.Currency) (Allowances, error) {
	return Get[Allowances](ctx, c, "/v1/me/limits", url.Values{"currency": {string(currency)}})
}

// Enrol enrols someone else.
func (c *Client) Enrol(ctx context.Context, key idempotency.Key, request EnrolRequest) (User, error) {
	return Post[User](ctx, c, "/v1/users", key, request)
}

// User reads a user.
func (c *Client) User(ctx context.Context, user UserID) (User, error) {
	return Get[User](ctx, c, "/v1/users/"+user.String(), nil)
}

// UserByPhone finds a user by their number in international form.
func (c *Client) UserByPhone(ctx context.Context, phone string) (User, error) {
	return Get[User](ctx, c, "/v1/users", url.Values{"phone": {phone}})
}

// UserBalances reads a user's accounts.
func (c *Client) UserBalances(ctx context.Context, user UserID) (Balances, error) {
	return Get[Balances](ctx, c, "/v1/users/"+user.String()+"/balances", nil)
}

// UserHistory lists the changes to one of a user's accounts.
func (c *Client) UserHistory(ctx context.Context, user UserID, query HistoryQuery) (httpapi.Page[HistoryLine], error) {
	return Get[httpapi.Page[HistoryLine]](ctx, c, "/v1/users/"+user.String()+"/history", query.Values())
}

// UserEvents lists who changed a user and why, newest first.
func (c *Client) UserEvents(ctx context.Context, user UserID, page httpapi.PageQuery) (httpapi.Page[UserEvent], error) {
	return Get[httpapi.Page[UserEvent]](ctx, c, "/v1/users/"+user.String()+"/events", page.Values())
}

// SetTier moves a client to another tier.
func (c *Client) SetTier(ctx context.Context, key idempotency.Key, user UserID, request TierRequest) (User, error) {
	return Post[User](ctx, c, "/v1/users/"+user.String()+"/tier", key, request)
}

// ResetPIN erases a user's PIN.
func (c *Client) ResetPIN(ctx context.Context, key idempotency.Key, user UserID, request PINResetRequest) (UserEvent, error) {
	return Post[UserEvent](ctx, c, "/v1/users/"+user.String()+"/pin/reset", key, request)
}

// CreateOrganization registers an organization.
func (c *Client) CreateOrganization(ctx context.Context, key idempotency.Key, request OrganizationRequest) (Organization, error) {
	return Post[Organization](ctx, c, "/v1/organizations", key, request)
}

// Organizations lists the organizations.
func (c *Client) Organizations(ctx context.Context, page httpapi.PageQuery) (httpapi.Page[Organization], error) {
	return Get[httpapi.Page[Organization]](ctx, c, "/v1/organizations", page.Values())
}

// Organization reads an organization.
func (c *Client) Organization(ctx context.Context, organization OrganizationID) (Organization, error) {
	return Get[Organization](ctx, c, "/v1/organizations/"+organization.String(), nil)
}

// OrganizationBalances reads an organization's accounts.
func (c *Client) OrganizationBalances(ctx context.Context, organization OrganizationID) (Balances, error) {
	return Get[Balances](ctx, c, "/v1/organizations/"+organization.String()+"/balances", nil)
}

// OrganizationHistory lists the changes to one of an organization's accounts.
func (c *Client) OrganizationHistory(ctx context.Context, organization OrganizationID, query HistoryQuery) (httpapi.Page[HistoryLine], error) {
	return Get[httpapi.Page[HistoryLine]](ctx, c, "/v1/organizations/"+organization.String()+"/history", query.Values())
}

// Agents lists an organization's agents.
func (c *Client) Agents(ctx context.Context, organization OrganizationID, page httpapi.PageQuery) (httpapi.Page[Agent], error) {
	return Get[httpapi.Page[Agent]](ctx, c, "/v1/organizations/"+organization.String()+"/agents", page.Values())
}

// FundAgent moves float from an organization to one of its agents.
func (c *Client) FundAgent(ctx context.Context, key idempotency.Key, organization OrganizationID, request FloatRequest) (ledgerapi.Receipt, error) {
	return Post[ledgerapi.Receipt](ctx, c, "/v1/organizations/"+organization.String()+"/fundings", key, request)
}

// RecallFloat moves float back from an agent to their organization.
func (c *Client) RecallFloat(ctx context.Context, key idempotency.Key, organization OrganizationID, request FloatRequest) (ledgerapi.Receipt, error) {
	return Post[ledgerapi.Receipt](ctx, c, "/v1/organizations/"+organization.String()+"/recalls", key, request)
}
