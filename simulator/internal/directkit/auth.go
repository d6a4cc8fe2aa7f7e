package directkit

import (
	"cmp"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/books"
)

const defaultTokenLifetime = time.Hour

// tokens holds the one token that is valid in all worlds. It ages by the default world's clock.
type tokens struct {
	mu      sync.RWMutex
	current string
	expiry  time.Time
}

func (t *tokens) issue(settings *control.Settings, now time.Time) (string, time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	// With under a second left, expires_in would be 0, which clients take for "never" or loop on.
	if settings.RotateTokens || t.expiry.Sub(now) < time.Second {
		t.current = uuid.NewString()
		t.expiry = now.Add(cmp.Or(time.Duration(settings.TokenLifetime), defaultTokenLifetime))
	}
	return t.current, t.expiry.Sub(now)
}

func (t *tokens) valid(request *http.Request, now time.Time) bool {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return now.Before(t.expiry) && Presents(request, "Bearer", t.current)
}

// Presents says whether a request's Authorization header holds this scheme, in any case, and this secret.
func Presents(request *http.Request, scheme, secret string) bool {
	givenScheme, given, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	return strings.EqualFold(givenScheme, scheme) && subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

func (c *call) checkAPIKey() error {
	if !Presents(c.http.Request, "Basic", c.api.Key) {
		return errUnauthorized
	}
	return nil
}

func (c *call) checkToken() error {
	home, err := c.api.Worlds.Get(control.DefaultEnv)
	if err != nil {
		return err
	}
	if !c.api.tokens.valid(c.http.Request, home.Books.Now()) {
		return errUnauthorized
	}
	address := c.http.GetHeader("Psu-Ip-Address")
	if address == "" {
		return badInput("The header PSU-IP-Address is required")
	}
	if _, err := netip.ParseAddr(address); err != nil {
		return &rejection{http.StatusBadRequest, errorBody{books.CodeIPFormat, "The header PSU-IP-Address is not an IP address"}}
	}
	return nil
}

type tokenReply struct {
	AccessToken string `json:"access_token"`
	TokenType   string `json:"token_type"`
	ExpiresIn   int64  `json:"expires_in"`
}

func issueToken(c *call) (work, error) {
	if cmp.Or(c.http.PostForm("grant_type"), c.http.PostForm("Grant_type")) != "client_credentials" {
		return nil, badInput("The form field grant_type must be client_credentials")
	}
	return func() (any, error) {
		token, left := c.api.tokens.issue(c.world.Books.Settings(), c.world.Books.Now())
		return tokenReply{AccessToken: token, TokenType: "Bearer", ExpiresIn: int64(left / time.Second)}, nil
	}, nil
}
