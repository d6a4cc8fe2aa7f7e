package orchestrator_test

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/ledgertest"
	api "github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratortest"
)

var codeBlock = regexp.MustCompile("(?ms)^```(bash|text)\n(.*?)^```$")

func TestTheGuidePrintsWhatItSays(t *testing.T) {
	blocks := map[string]string{}
	for _, block := range codeBlock.FindAllStringSubmatch(string(must(os.ReadFile("../../docs/guide.md"))(t)), -1) {
		blocks[block[1]] += block[2]
	}
	require.NotEmpty(t, blocks["text"])

	w := newWorld(t, brisk, loopbackAllowed, withProvider)
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	shell := exec.CommandContext(ctx, "bash", "-euo", "pipefail", "-c", blocks["bash"])
	var complaints strings.Builder
	shell.Dir, shell.Stderr, shell.WaitDelay = t.TempDir(), &complaints, time.Second
	shell.Env = []string{
		"PATH=" + os.Getenv("PATH"), "LEDGERWAY_URL=" + w.URL, "WEBHOOK_URL=" + newReceiver(t, nil).URL,
		"LEDGERWAY_TOKEN=" + orchestratortest.Token(t, "carine", api.RoleCompliance, api.RoleFinance),
		"LEDGERWAY_SECOND_TOKEN=" + orchestratortest.Token(t, "fabrice", api.RoleFinance),
		"LEDGERWAY_TOP_UP_SECRET=momo=" + providerSecret,
	}
	printed, err := shell.Output()
	require.NoError(t, err, "%s\n%s", printed, &complaints)
	require.Empty(t, complaints.String())
	require.Equal(t, blocks["text"], string(printed))
	ledgertest.RequireSound(t, w.db)
}
