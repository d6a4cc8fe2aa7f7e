// Package ledger is the book of record: wallets, accounts, intents, holds and entries.
package ledger

import (
	"time"

	"github.com/ledgerway/ledgerway/services/platform/httpapi"
)

// Config is the ledger's settings.
type Config struct {
	DatabaseURL    string                `env:"DATABASE_URL" help:"PostgreSQL URL, as the ledger's role."`
	ServiceTokens  httpapi.ServiceTokens `name:"service-token" help:"Tokens that admit other services, separated by commas."`
	IntentLifetime time.Duration         `default:"10m" help:"How long an intent may wait for its confirmation."`
	MaxWaiting     int                   `default:"4096" help:"Requests that may wait to be written; further ones get 503."`
	DrainDelay     time.Duration         `default:"0s" help:"How long to go on serving after readiness fails, at shutdown."`
}
