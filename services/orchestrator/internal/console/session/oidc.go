package session

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
)

const providerPatience = 10 * time.Second

// Provider signs operators in by OpenID Connect's code flow, with PKCE.
type Provider struct {
	Issuer string
	// Client lacks its endpoints, which are discovered.
	Client oauth2.Config
	// Verifier is the API's. It reads the access token, so that an operator has the same
	// subject and roles in both, and cannot approve here what they proposed there.
	Verifier *auth.Verifier

	discovered atomic.Pointer[oidc.Provider]
}

// Attempt is the secret that a browser keeps while it is away at the provider.
type Attempt string

func (a Attempt) derive(purpose string) string { return hex.EncodeToString(Token(a).digest(purpose)) }

// discover waits for the first sign-in, so that the API starts while the provider is down.
func (p *Provider) discover(ctx context.Context) (provider *oidc.Provider, client oauth2.Config, err error) {
	if provider = p.discovered.Load(); provider == nil {
		if provider, err = oidc.NewProvider(oidc.ClientContext(ctx, &http.Client{Timeout: providerPatience}), p.Issuer); err != nil {
			return nil, client, fmt.Errorf("discover the provider: %w", err)
		}
		p.discovered.Store(provider)
	}
	client = p.Client
	client.Endpoint = provider.Endpoint()
	return provider, client, nil
}

// Begin says where to send the browser, and what it must keep until it is back.
func (p *Provider) Begin(ctx context.Context) (address string, attempt Attempt, _ error) {
	_, client, err := p.discover(ctx)
	if err != nil {
		return "", "", err
	}
	attempt = Attempt(rand.Text())
	return client.AuthCodeURL(attempt.derive("state"), oidc.Nonce(attempt.derive("nonce")), oauth2.S256ChallengeOption(attempt.derive("verifier"))), attempt, nil
}

// Finish trades the query that the browser came back with for an identity. Its errors hold no code or token.
func (p *Provider) Finish(ctx context.Context, attempt Attempt, query url.Values) (none orchestratorapi.Identity, _ error) {
	if attempt == "" || query.Get("state") != attempt.derive("state") {
		return none, errors.New("this browser did not begin the sign-in, or took too long")
	}
	if query.Has("error") {
		return none, fmt.Errorf("the provider answered %.64q", query.Get("error"))
	}
	ctx, cancel := context.WithTimeout(ctx, providerPatience)
	defer cancel()
	provider, client, err := p.discover(ctx)
	if err != nil {
		return none, err
	}
	tokens, err := client.Exchange(ctx, query.Get("code"), oauth2.VerifierOption(attempt.derive("verifier")))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// Its description may quote the code.
		return none, fmt.Errorf("the provider refused the code with %s, %.64q", refusal.Response.Status, refusal.ErrorCode)
	}
	if err != nil {
		return none, err
	}
	signed, _ := tokens.Extra("id_token").(string)
	idToken, err := provider.Verifier(&oidc.Config{ClientID: client.ClientID}).Verify(ctx, signed)
	if err != nil {
		return none, err
	}
	if idToken.Nonce != attempt.derive("nonce") {
		return none, errors.New("the ID token belongs to another sign-in")
	}
	return p.Verifier.Verify(ctx, tokens.AccessToken)
}
