package qr_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/keyring"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/qr"
	api "github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

func TestAConsentHoldsOnlyOnItsOwnTerms(t *testing.T) {
	ring, err := keyring.New([]string{strings.Repeat("a", 32), strings.Repeat("b", 32)})
	require.NoError(t, err)
	now, other := time.Unix(1_800_000_000, 0), id.New[api.UserID]()
	consent := qr.Consent{User: id.New[api.UserID](), Currency: money.XAF, Amount: 1000, Nonce: "N", ExpiresAt: now.Add(qr.ConsentLifetime)}
	token := consent.Token(ring[1])
	fresh := func(_ string, fresh bool) bool { return fresh }

	nonce, _ := qr.ConsentIn(ring, token+"\r\n", money.XAF, 1000, now.Add(119*time.Second))
	assert.Equal(t, "N", nonce)
	assert.False(t, fresh(qr.ConsentIn(ring, token, money.XAF, 1000, now.Add(120*time.Second))))
	assert.False(t, fresh(qr.ConsentIn(ring, token, money.XAF, 1001, now)))
	assert.False(t, fresh(qr.ConsentIn(ring, token, money.XOF, 1000, now)))
	assert.False(t, fresh(qr.ConsentIn(ring[:1], token, money.XAF, 1000, now)))
	assert.False(t, fresh(qr.ConsentIn(ring, qr.Receiving(consent.User), money.XAF, 1000, now)))
	for old, altered := range map[string]string{consent.User.String(): other.String(), ".N.": ".M.", "1800000120": "1900000120"} {
		assert.False(t, fresh(qr.ConsentIn(ring, strings.Replace(token, old, altered, 1), money.XAF, 1000, now)), altered)
	}

	holder, err := qr.Holder(token)
	require.NoError(t, err)
	assert.Equal(t, consent.User, holder)
	for _, foreign := range []string{"", "LW1", "LW1.x", "LW2." + other.String()} {
		_, err := qr.Holder(foreign)
		assert.Error(t, err, foreign)
	}
}
