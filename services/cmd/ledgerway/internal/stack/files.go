package stack

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/rules"
	"github.com/ledgerway/ledgerway/simulator/control"
)

// claim creates the directory, and keeps any other stack out of it.
func claim(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	handle, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(handle.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		handle.Close()
		return nil, fmt.Errorf("%s is in use by another `ledgerway dev`; stop that one, or choose another --data: %w", dir, err)
	}
	// A run that was killed has left its addresses behind.
	_ = os.Remove(filepath.Join(dir, "env"))
	return func() { handle.Close() }, nil
}

// Secrets are made up on the first start, and kept so that tokens and PINs stay valid.
type Secrets struct {
	DatabasePassword string `json:"databasePassword"`
	ServiceToken     string `json:"serviceToken"`
	JWTSecret        string `json:"jwtSecret"`
	PINKey           string `json:"pinKey"`
	SimulatorAPIKey  string `json:"simulatorApiKey"`
	WebhookToken     string `json:"webhookToken"`
	// ProviderSecret signs the callbacks of a provider called demo.
	ProviderSecret string `json:"providerSecret"`
}

func loadSecrets(dir string) (secrets Secrets, err error) {
	fresh, err := json.Marshal(Secrets{
		DatabasePassword: newSecret(), ServiceToken: newSecret(), JWTSecret: newSecret(), PINKey: newSecret(),
		SimulatorAPIKey: newSecret(), WebhookToken: newSecret(), ProviderSecret: "whsec_" + newSecret(), // which is valid base64
	}, jsontext.WithIndent("  "))
	if err != nil {
		return secrets, err
	}
	path := filepath.Join(dir, "secrets.json")
	if err := createOnce(path, fresh); err != nil {
		return secrets, err
	}
	kept, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(kept, &secrets)
	}
	if err != nil {
		return secrets, fmt.Errorf("read %s: %w", path, err)
	}
	return secrets, nil
}

func (s Secrets) provider() string { return "demo=" + s.ProviderSecret }

func newSecret() string { return rand.Text() + rand.Text() }

// loadRules starts from the example, which the user may then edit.
func (s *Stack) loadRules(dir string) (rules.BusinessRules, error) {
	s.RulesFile = filepath.Join(dir, "rules.yaml")
	if err := createOnce(s.RulesFile, rules.Example); err != nil {
		return rules.BusinessRules{}, err
	}
	loaded, err := rules.Load(s.RulesFile)
	if err != nil {
		return rules.BusinessRules{}, err
	}
	return loaded.BusinessRules, nil
}

func createOnce(path string, content []byte) error {
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return writeWhole(path, content)
}

// writeWhole lets nobody see the file half written.
func writeWhole(path string, content []byte) error {
	if err := os.WriteFile(path+".new", content, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// OperatorToken signs a token with both operators' roles.
func (s *Stack) OperatorToken(subject orchestratorapi.Subject) (string, error) {
	roles := []orchestratorapi.Role{orchestratorapi.RoleCompliance, orchestratorapi.RoleFinance}
	return orchestratorapi.SignToken(s.JWTSecret, orchestratorapi.Identity{Subject: subject, Roles: roles}, time.Now().AddDate(0, 1, 0))
}

// WriteEnv writes what a shell needs to use the stack, or to run further replicas of its services.
func (s *Stack) WriteEnv(path, metricsURL string) error {
	token, err := s.OperatorToken("operator-1")
	if err != nil {
		return err
	}
	secondToken, err := s.OperatorToken("operator-2")
	if err != nil {
		return err
	}
	provider := control.NewClient(s.SimulatorURL, s.SimulatorAPIKey)
	var lines strings.Builder
	for _, variable := range [][2]string{
		{"DATABASE_URL", s.DatabaseURL},
		{"LEDGERWAY_URL", s.URL},
		{"LEDGERWAY_TOKEN", token},
		{"LEDGERWAY_SECOND_TOKEN", secondToken},
		{"LEDGERWAY_LEDGER_URL", s.LedgerURL},
		{"LEDGERWAY_P2P_WORKER_URL", s.P2PWorkerURL},
		{"LEDGERWAY_METRICS_URL", metricsURL},
		{"LEDGERWAY_SERVICE_TOKEN", s.ServiceToken},
		{"LEDGERWAY_JWT_SECRET", s.JWTSecret},
		{"LEDGERWAY_PIN_KEY", s.PINKey},
		{"LEDGERWAY_TOP_UP_SECRET", s.provider()},
		{"LEDGERWAY_CARD_SECRET", s.provider()},
		{"LEDGERWAY_RULES", s.RulesFile},
		{"LEDGERWAY_LEMONWAY_URL", provider.BaseURL()},
		{"LEDGERWAY_LEMONWAY_TOKEN_URL", provider.TokenURL()},
		{"LEDGERWAY_LEMONWAY_API_KEY", s.SimulatorAPIKey},
		{"LEMONWAY_SIM_URL", s.SimulatorURL},
		{"LEMONWAY_SIM_API_KEY", s.SimulatorAPIKey},
	} {
		fmt.Fprintf(&lines, "export %s=%s\n", variable[0], Quote(variable[1]))
	}
	return writeWhole(path, []byte(lines.String()))
}

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Quote makes text one word for a POSIX shell.
func Quote(text string) string {
	if shellSafe.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
