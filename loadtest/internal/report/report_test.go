package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ledgerway/ledgerway/loadtest/internal/check"
)

func TestTheLastLineNamesWhatWasSkipped(t *testing.T) {
	var out strings.Builder
	Report{Verdict: check.Pass, Unit: "operations", Done: 7, Scenarios: []*check.Scenario{
		{Name: "holds", Verdict: check.Skipped}, {Name: "replay", Verdict: check.Pass}, {Name: "ring", Verdict: check.Skipped},
	}}.Print(&out)
	assert.Contains(t, out.String(), "\npass: 7 operations, 0 failed requests. Skipped: holds, ring.")
}
