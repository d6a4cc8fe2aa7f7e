package spreadsheet

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]Cell{
		"": "", "Hélène, mars": "Hélène, mars", "=1+1": "'=1+1", " =1+1": "' =1+1", "\t@x": "'\t'@x", "-2": "'-2", "＝1": "'＝1",
		"+237671234567": "'+237671234567", "007": "'007", "1/2": "'1/2", "a;=1+1": "a;'=1+1", `a,"=1`: `a,"'=1`, "a\n+1": "a\n'+1",
	} {
		assert.Equal(t, want, Text(text))
	}
}

func TestDialects(t *testing.T) {
	for format, want := range map[orchestratorapi.Format]string{
		orchestratorapi.FormatCSV: "\uFEFFA,B\r\n-0.05,1500\r\n", orchestratorapi.FormatFrenchCSV: "\uFEFFA;B\r\n-0,05;1500\r\n",
	} {
		var out strings.Builder
		file, err := NewWriter(&out, format, "A", "B")
		require.NoError(t, err)
		require.NoError(t, file.Row(file.Amount(money.EUR, -5), file.Amount(money.XAF, 1500)))
		require.NoError(t, file.Flush())
		assert.Equal(t, want, out.String())
	}
}
