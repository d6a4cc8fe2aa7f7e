// Package directkit serves Lemonway's DirectKit REST v2 API.
package directkit

import (
	"log/slog"
	"net/http"
	"regexp"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/webhook"
	"github.com/ledgerway/ledgerway/simulator/internal/worlds"
)

// API holds what the routes share.
type API struct {
	Key      string
	Worlds   *worlds.Registry
	Webhooks *webhook.Sender
	Logger   *slog.Logger
	// Observe is told of every request that has ended.
	Observe func(route control.Route, httpStatus int)

	tokens tokens
}

// A route reads its request, notes in the call's entry what a fault may match on, and returns the work to do.
type route func(*call) (work, error)

type work func() (reply any, err error)

var routes = map[control.Route]route{
	control.RouteP2P:              sendP2P,
	control.RouteP2PSearch:        searchP2Ps,
	control.RouteP2PByID:          searchP2Ps,
	control.RouteCreateIndividual: createIndividual,
	control.RouteCreateLegal:      createLegal,
	control.RouteAccount:          readAccount,
	control.RouteRetrieveAccounts: retrieveAccounts,
	control.RouteBalances:         listBalances,
	control.RouteBalanceHistory:   readPastBalance,
	control.RouteHistory:          listHistory,
	control.RouteBlock:            blockAccount,
	control.RouteKYCStatus:        changeStatus,
	control.RouteCardInit:         startCardPayment,
	control.RouteMoneyInSearch:    searchMoneyIns,
	control.RouteWireSearch:       searchWires,
	control.RouteRegisterIBAN:     registerIBAN,
	control.RouteIBANs:            listIBANs,
	control.RouteMoneyOut:         withdraw,
	control.RouteMoneyOutSearch:   searchMoneyOuts,
}

var (
	basePaths     = []string{"", "/mb/:env/dev/directkitrest", "/mb/:env/prod/directkitrest", "/mb/:env/directkitrest"}
	underBasePath = regexp.MustCompile(`^(/mb/[^/]+(/dev|/prod)?/directkitrest)?/v2/`)
)

// Mount adds Lemonway's routes to an engine, and answers 501 for those that are missing.
func (a *API) Mount(engine *gin.Engine) {
	engine.POST(control.TokenPath, a.handler(control.RouteToken, (*call).checkAPIKey, issueToken))
	toGin := strings.NewReplacer("{", ":", "}", "")
	for _, base := range basePaths {
		for name, route := range routes {
			method, path, _ := strings.Cut(string(name), " ")
			engine.Handle(method, base+toGin.Replace(path), a.handler(name, (*call).checkToken, route))
		}
		// Without this, the route would be read as the account named "kycstatus".
		engine.GET(base+"/v2/accounts/kycstatus", notImplemented)
	}
	engine.NoRoute(func(c *gin.Context) {
		if underBasePath.MatchString(c.Request.URL.Path) {
			notImplemented(c)
		}
	})
}

func notImplemented(c *gin.Context) {
	c.JSON(http.StatusNotImplemented, gin.H{"message": "The simulator does not implement this route", "implemented": control.Routes()})
}
