package console

import (
	"errors"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/console/session"
)

const (
	sessionCookie = "ledgerway_session"
	attemptCookie = "ledgerway_sign_in"
	returnCookie  = "ledgerway_return"

	signInPatience = 10 * time.Minute
)

func (v *visit) cookie(name string) string {
	value, _ := v.Cookie(name)
	return value
}

// setCookie deletes the cookie if value is empty. Cookies need HTTPS, except on loopback or where PublicURL says http.
func (c *Console) setCookie(v *visit, name, value string, lifetime time.Duration) {
	host := (&url.URL{Host: v.Request.Host}).Hostname()
	address, _ := netip.ParseAddr(host)
	plain := strings.HasPrefix(c.PublicURL, "http://") || c.PublicURL == "" && (host == "localhost" || address.IsLoopback())
	if value == "" {
		lifetime = -time.Second
	}
	http.SetCookie(v.Writer, &http.Cookie{
		Name: name, Value: url.QueryEscape(value), Path: root, MaxAge: int(lifetime.Seconds()), Secure: !plain, HttpOnly: true, SameSite: http.SameSiteLaxMode,
	})
}

func (c *Console) askToSignIn(v *visit) error {
	if v.Request.Method == http.MethodGet {
		c.setCookie(v, returnCookie, v.Request.URL.RequestURI(), signInPatience)
	}
	if v.token != "" {
		return v.goTo("/sign-in?why=ended")
	}
	return v.goTo("/sign-in")
}

func (c *Console) signInPage(v *visit) error {
	data := struct {
		OIDC bool
		Why  string
	}{OIDC: c.Provider != nil}
	if why := "why." + v.Query("why"); v.locale.Has(why) {
		data.Why = why
	}
	return c.render(v, page{Name: "sign-in", Data: data})
}

// followLink, like finishOIDC, always redirects, so that no secret stays in the address bar.
func (c *Console) followLink(v *visit) (err error) {
	v.call.Identity, err = c.Sessions.SpendLink(v.ctx, v.Query("token"))
	return c.admit(v, err)
}

func (c *Console) beginOIDC(v *visit) error {
	if c.Provider == nil {
		return v.goTo("/sign-in")
	}
	address, attempt, err := c.Provider.Begin(v.ctx)
	if err != nil {
		return c.admit(v, err)
	}
	c.setCookie(v, attemptCookie, string(attempt), signInPatience)
	v.Redirect(http.StatusSeeOther, address)
	return nil
}

func (c *Console) finishOIDC(v *visit) (err error) {
	if c.Provider == nil {
		return v.goTo("/sign-in")
	}
	c.setCookie(v, attemptCookie, "", 0)
	v.call.Identity, err = c.Provider.Finish(v.ctx, session.Attempt(v.cookie(attemptCookie)), v.Request.URL.Query())
	return c.admit(v, err)
}

// admit opens a session in place of the browser's last, unless identifying the visitor ended in err.
func (c *Console) admit(v *visit, err error) error {
	if err == nil {
		v.token, err = c.Sessions.Open(v.ctx, v.call)
	}
	if err == nil {
		err = c.Sessions.Close(v.ctx, session.Token(v.cookie(sessionCookie)))
	}
	switch {
	case errors.Is(err, session.ErrBadLink):
		return v.goTo("/sign-in?why=link")
	case errors.Is(err, session.ErrNotOperator):
		return v.goTo("/sign-in?why=role")
	case err != nil:
		slog.WarnContext(v.ctx, "console sign-in failed", "error", err)
		return v.goTo("/sign-in?why=failed")
	}
	c.setCookie(v, sessionCookie, string(v.token), session.Lifetime)
	c.setCookie(v, returnCookie, "", 0)
	if wanted, ours := strings.CutPrefix(v.cookie(returnCookie), root+"/"); ours && !strings.Contains(wanted, "..") {
		return v.goTo("/" + wanted)
	}
	return v.goTo("")
}

func (c *Console) signOut(v *visit) error {
	if err := c.Sessions.Close(v.ctx, v.token); err != nil {
		return err
	}
	c.setCookie(v, sessionCookie, "", 0)
	return v.goTo("/sign-in?why=left")
}
