package simulator_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/simulator/control"
)

func TestTokenRequest(t *testing.T) {
	p := start(t, control.Settings{})
	ask := func(authorization, form string) reply {
		return p.send(http.MethodPost, p.TokenURL(), form, "Authorization", authorization, "Content-Type", "application/x-www-form-urlencoded")
	}
	again := ask("basic "+p.APIKey, "Grant_type=client_credentials")
	assert.Equal(t, p.token, again.text("access_token"))
	assert.Equal(t, "Bearer", again.text("token_type"))
	assert.Equal(t, http.StatusUnauthorized, ask("Basic wrong", "grant_type=client_credentials").status)
	assert.Equal(t, http.StatusUnauthorized, ask("Bearer "+p.APIKey, "grant_type=client_credentials").status)
	ask("Basic "+p.APIKey, "grant_type=password").requireBadInput("grant_type")
}

func TestTokenExpiry(t *testing.T) {
	p := start(t, control.Settings{TokenLifetime: control.Duration(10 * time.Hour)})
	require.NoError(t, p.AdvanceClock(t.Context(), 9*time.Hour))
	again := p.askToken()
	assert.Equal(t, p.token, again.text("access_token"))
	assert.InDelta(t, 3300, again.number("expires_in"), 300)

	require.NoError(t, p.AdvanceClock(t.Context(), time.Hour))
	assert.Equal(t, http.StatusUnauthorized, p.pay(1, "").status)
	p.token = p.askToken().text("access_token")
	p.pay(1, "").ok()

	require.NoError(t, p.SetSettings(t.Context(), control.Settings{RotateTokens: true}))
	assert.Equal(t, 3600, p.askToken().number("expires_in"))
	assert.Equal(t, http.StatusUnauthorized, p.pay(1, "").status)
}

func TestRequiredHeaders(t *testing.T) {
	p := start(t, control.Settings{})
	url, bearer := p.URL+"/v2/accounts/bob", "Bearer "+p.token
	assert.Equal(t, http.StatusUnauthorized, p.send(http.MethodGet, url, "", "PSU-IP-Address", "::1").status)
	p.send(http.MethodGet, url, "", "Authorization", bearer).requireBadInput("PSU-IP-Address")
	assert.Equal(t, 248, p.send(http.MethodGet, url, "", "Authorization", bearer, "PSU-IP-Address", "me").number("code"))
}

func TestMissingRoutesSaySo(t *testing.T) {
	p := start(t, control.Settings{})
	for _, got := range []reply{
		p.get("/disputes"), p.get("/accounts/kycstatus"), p.get("/accounts/bob/documents"), p.get("/moneyins/card/1"),
		p.put("/refund/1", nil), p.put("/accounts/legal/bob", nil), p.send(http.MethodGet, p.URL+"/v2/disputes", ""),
	} {
		assert.Equal(t, http.StatusNotImplemented, got.status)
	}
	assert.Equal(t, http.StatusNotFound, p.send(http.MethodGet, p.URL+"/elsewhere", "").status)
}

func TestWorldsAreSeparate(t *testing.T) {
	home := start(t, control.Settings{})
	red, blue := home.in("red"), home.in("blue")
	home.pay(1, "r").ok()
	red.pay(20, "r").ok()
	blue.script(control.Fault{Kind: control.FaultServerError})
	blue.advance(48 * time.Hour)
	red.pay(20, "s").ok()

	for base, balance := range map[string]int{
		"": 1, "/mb/default/dev/directkitrest": 1, "/mb/red/prod/directkitrest": 40, "/mb/red/directkitrest": 40,
	} {
		got := home.send(http.MethodGet, home.URL+base+"/v2/accounts/bob", "", home.headers()...)
		assert.Equal(t, balance, got.number("account.balance"), base)
	}
	now, err := blue.Now(t.Context())
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now().Add(48*time.Hour), now, time.Hour)

	require.NoError(t, red.Reset(t.Context()))
	require.NoError(t, blue.Reset(t.Context()))
	assert.Equal(t, balances{"alice": 10_000, "bob": 0}, red.balances())
	assert.Empty(t, red.journal())
	red.pay(1, "r").ok()
	blue.pay(1, "r").ok()
	home.requireBobHas(1)
	home.in("no good").pay(1, "").requireBadInput("env")
}

func TestEveryControlRouteNeedsTheKey(t *testing.T) {
	p := start(t, control.Settings{})
	paths := p.send(http.MethodGet, p.URL+"/_sim/openapi.json", "").one("paths").(object)
	require.Contains(t, paths, "/_sim/faults")
	paths["/_sim/"] = object{"get": nil}
	for path, methods := range paths {
		for method := range methods.(object) {
			for _, authorization := range []string{"", "Bearer " + p.token} {
				got := p.send(strings.ToUpper(method), p.URL+strings.ReplaceAll(path, "{id}", "1"), "{}", "Authorization", authorization)
				assert.Equal(t, http.StatusUnauthorized, got.status, "%s %s", method, path)
			}
		}
	}
}
