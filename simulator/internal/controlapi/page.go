package controlapi

import (
	"crypto/subtle"
	_ "embed"
	"html/template"
	"net/http"
	"slices"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/gin-gonic/gin/render"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/directkit"
)

const pageRows = 200

//go:embed page.html
var pageSource string

var page = template.Must(template.New("page").Parse(pageSource))

type pageData struct {
	Env     string
	Envs    []string
	Now     time.Time
	Books   control.Books
	Wallets []control.Wallet
	Journal []control.Request
	SMS     []control.SMS
}

// servePage takes the key as a Basic password too, so that a browser can ask for it. No other route
// does: a browser would then send it with any site's forms.
func (a *API) servePage(c *gin.Context) {
	_, password, _ := c.Request.BasicAuth()
	if subtle.ConstantTimeCompare([]byte(password), []byte(a.Key)) != 1 && !directkit.Presents(c.Request, "Bearer", a.Key) {
		c.Header("WWW-Authenticate", `Basic realm="Lemonway simulator", charset="UTF-8"`)
		c.String(http.StatusUnauthorized, "Sign in with any name, and the API key as the password.")
		return
	}
	env := c.DefaultQuery("env", control.DefaultEnv)
	world, err := a.Worlds.Get(env)
	if err != nil {
		c.String(http.StatusNotFound, "%s", err)
		return
	}
	summary := world.Books.Summary()
	c.Header("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
	c.Header("Cache-Control", "no-store")
	c.Render(http.StatusOK, render.HTML{Template: page, Data: pageData{
		Env: env, Envs: a.Worlds.Names(), Now: world.Books.Now(), Books: summary,
		Wallets: latest(summary.Wallets), Journal: latest(world.Journal.Items()), SMS: latest(a.inbox.Items()),
	}})
}

func latest[T any](items []T) []T {
	slices.Reverse(items)
	return items[:min(len(items), pageRows)]
}
