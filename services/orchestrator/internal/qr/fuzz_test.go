package qr_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/keyring"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/qr"
	api "github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

func FuzzToken(f *testing.F) {
	ring, err := keyring.New([]string{strings.Repeat("a", 32)})
	require.NoError(f, err)
	now := time.Unix(1_800_000_000, 0)
	consent := qr.Consent{User: api.UserID{1}, Currency: money.XAF, Amount: 1000, Nonce: "N", ExpiresAt: now.Add(time.Minute)}
	genuine := consent.Token(ring[0])
	for _, token := range []string{genuine, genuine + "\n", genuine + "=", strings.Replace(genuine, ".18", ".+18", 1), qr.Receiving(consent.User), "LW1......"} {
		f.Add(token)
	}
	f.Fuzz(func(t *testing.T, token string) {
		_, fresh := qr.ConsentIn(ring, token, money.XAF, 1000, now)
		require.Equal(t, strings.TrimSpace(token) == genuine, fresh)
		if holder, err := qr.Holder(token); err == nil {
			again, err := qr.Holder(qr.Receiving(holder))
			require.NoError(t, err)
			require.Equal(t, holder, again)
		}
	})
}
