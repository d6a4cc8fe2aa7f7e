package simulator

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/goccy/go-yaml"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/controlapi"
)

// DefaultJournalSize is how many requests each world's journal keeps, unless Config says otherwise.
const DefaultJournalSize = 10_000

// Config sets up a simulator. Only APIKey is required.
type Config struct {
	// APIKey buys tokens, and opens the control API.
	APIKey string
	// DataDir keeps the books across restarts. When empty, they live in memory.
	DataDir string
	// Seed is applied to each world when it is first used after a start or a reset.
	Seed control.Seed
	// WebhookURL receives the notifications of the worlds whose settings name no URL.
	WebhookURL string
	// JournalSize defaults to DefaultJournalSize.
	JournalSize int
	// DrainDelay is how long Run goes on serving once /readyz fails, for load balancers to notice.
	DrainDelay time.Duration
	// Logger defaults to slog.Default().
	Logger *slog.Logger
}

func (c Config) validate() error {
	if c.APIKey == "" || strings.TrimSpace(c.APIKey) != c.APIKey {
		return errors.New("the API key is required, with no space or line break around it")
	}
	if c.JournalSize < 0 {
		return errors.New("the journal size must not be negative")
	}
	if c.WebhookURL != "" {
		target, err := url.Parse(c.WebhookURL)
		if err != nil || target.Host == "" || target.Scheme != "http" && target.Scheme != "https" {
			return errors.New("the webhook URL must be an http or https URL")
		}
	}
	seed, err := json.Marshal(c.Seed)
	if err == nil {
		_, err = controlapi.ParseSeed(seed)
	}
	if err != nil {
		return fmt.Errorf("seed: %w", err)
	}
	return nil
}

// ReadSeed reads a YAML seed file. Its errors name the faulty field.
func ReadSeed(path string) (control.Seed, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return control.Seed{}, err
	}
	if !utf8.Valid(text) {
		return control.Seed{}, fmt.Errorf("%s: save the file as UTF-8", path)
	}
	var seed control.Seed
	document, err := yaml.YAMLToJSON(bytes.TrimPrefix(text, []byte("\uFEFF")))
	if err == nil {
		seed, err = controlapi.ParseSeed(document)
	}
	if err != nil {
		return control.Seed{}, fmt.Errorf("%s: %w", path, err)
	}
	return seed, nil
}
