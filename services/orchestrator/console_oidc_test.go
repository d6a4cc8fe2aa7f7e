package orchestrator_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/orchestrator"
)

// localProvider is an OpenID Connect provider that insists on PKCE, and signs in whoever asks.
// tamper may change the claims of the ID token and of the access token.
func localProvider(t *testing.T, tamper func(id, access jwt.MapClaims)) *httptest.Server {
	key := must(rsa.GenerateKey(rand.Reader, 2048))(t)
	routes := http.NewServeMux()
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	answer := func(out http.ResponseWriter, body map[string]any) {
		out.Header().Set("Content-Type", "application/json")
		assert.NoError(t, json.MarshalWrite(out, body))
	}
	sign := func(claims jwt.MapClaims) string {
		token := jwt.NewWithClaims(jwt.SigningMethodRS256, claims)
		token.Header["kid"] = "one"
		signed, err := token.SignedString(key)
		assert.NoError(t, err)
		return signed
	}
	var granted sync.Map // of code to the query that asked for it
	routes.HandleFunc("/.well-known/openid-configuration", func(out http.ResponseWriter, _ *http.Request) {
		answer(out, map[string]any{"issuer": server.URL, "authorization_endpoint": server.URL + "/authorize", "token_endpoint": server.URL + "/token", "jwks_uri": server.URL + "/keys"})
	})
	routes.HandleFunc("/keys", func(out http.ResponseWriter, _ *http.Request) {
		answer(out, map[string]any{"keys": []map[string]string{{"kty": "RSA", "kid": "one", "e": "AQAB", "n": base64.RawURLEncoding.EncodeToString(key.N.Bytes())}}})
	})
	routes.HandleFunc("/authorize", func(out http.ResponseWriter, request *http.Request) {
		code, query := rand.Text(), request.URL.Query()
		granted.Store(code, query)
		http.Redirect(out, request, query.Get("redirect_uri")+"?code="+code+"&state="+query.Get("state"), http.StatusFound)
	})
	routes.HandleFunc("/token", func(out http.ResponseWriter, request *http.Request) {
		stored, _ := granted.LoadAndDelete(request.FormValue("code"))
		asked, _ := stored.(url.Values)
		proof := sha256.Sum256([]byte(request.FormValue("code_verifier")))
		if asked.Get("code_challenge_method") != "S256" || asked.Get("code_challenge") != base64.RawURLEncoding.EncodeToString(proof[:]) {
			http.Error(out, "invalid_grant", http.StatusBadRequest)
			return
		}
		expires := time.Now().Add(time.Hour).Unix()
		id := jwt.MapClaims{"iss": server.URL, "aud": asked.Get("client_id"), "sub": "pairwise", "exp": expires, "nonce": asked.Get("nonce")}
		access := jwt.MapClaims{"iss": server.URL, "aud": "ledgerway", "sub": "amina", "exp": expires, "roles": []string{"finance"}}
		tamper(id, access)
		answer(out, map[string]any{"token_type": "Bearer", "id_token": sign(id), "access_token": sign(access)})
	})
	return server
}

func TestSignInByOpenIDConnect(t *testing.T) {
	t.Parallel()
	var tamper atomic.Value
	provider := localProvider(t, func(id, access jwt.MapClaims) { tamper.Load().(func(id, access jwt.MapClaims))(id, access) })
	const publicHost = "console.test"
	w := newWorld(t, func(c *orchestrator.Config) {
		c.OIDCIssuer, c.OIDCKeySetURL, c.OIDCAudience = provider.URL, provider.URL+"/keys", "ledgerway"
		c.OIDCClientID, c.PublicURL = "console", "http://"+publicHost
	})
	// back goes to the provider, and returns the callback to which it sends the browser.
	back := func(b *tab) string {
		b.client.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
			if next.URL.Host == publicHost {
				return http.ErrUseLastResponse
			}
			return nil
		}
		callback, ours := strings.CutPrefix(b.get("/oidc/begin").header.Get("Location"), "http://"+publicHost+"/console")
		require.True(t, ours, callback)
		return callback
	}
	for _, c := range []struct {
		name, ends string
		tamper     func(id, access jwt.MapClaims)
	}{
		{"another nonce", "/sign-in?why=failed", func(id, _ jwt.MapClaims) { id["nonce"] = "other" }},
		{"another client", "/sign-in?why=failed", func(id, _ jwt.MapClaims) { id["aud"] = "other" }},
		{"another API", "/sign-in?why=failed", func(_, access jwt.MapClaims) { access["aud"] = "other" }},
		{"a customer", "/sign-in?why=role", func(_, access jwt.MapClaims) { access["roles"] = []string{"client"} }},
		{"an operator", "", func(_, _ jwt.MapClaims) {}},
	} {
		tamper.Store(c.tamper)
		b := newTab(t, w.URL)
		assert.Equal(t, c.ends, b.get(back(b)).address, c.name)
	}
	assert.Equal(t, 1, w.db.Int(t, `SELECT count(*) FROM orchestrator.console_sessions WHERE subject = 'amina' AND roles = '{finance}'`))

	// One browser's callback is of no use in another, even with that one's own state.
	first, second := newTab(t, w.URL), newTab(t, w.URL)
	assert.Equal(t, "/sign-in?why=failed", second.get(back(first)).address)
	code, _, _ := strings.Cut(back(first), "&")
	_, state, _ := strings.Cut(back(second), "&")
	assert.Equal(t, "/sign-in?why=failed", second.get(code+"&"+state).address)
	assert.Equal(t, 1, w.db.Int(t, `SELECT count(*) FROM orchestrator.console_sessions`))
}
