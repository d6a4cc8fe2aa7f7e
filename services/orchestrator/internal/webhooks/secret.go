package webhooks

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/audit"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
)

// rotationOverlap is how long a replaced secret still signs, beside the new one.
const rotationOverlap = 24 * time.Hour

// seed gives a signing secret, together with a key that is kept outside the database.
type seed struct {
	KeyID  string    `json:"keyId"`
	Value  string    `json:"value"`
	MadeAt time.Time `json:"madeAt"`
}

func (s *Service) newSeed() seed {
	return seed{KeyID: s.Ring.Current().ID, Value: rand.Text(), MadeAt: time.Now()}
}

func (s *Service) secretOf(seed seed) (string, error) {
	key, err := s.Ring.Find(seed.KeyID)
	return "whsec_" + base64.StdEncoding.EncodeToString(key.Digest("webhook secret", seed.Value)), err
}

// Secret reads an endpoint's current signing secret, and records who did.
func (s *Service) Secret(ctx context.Context, call auth.Call, id orchestratorapi.EndpointID) (secret orchestratorapi.EndpointSecret, err error) {
	e, err := find(s.DB.Gorm(ctx), id)
	if err == nil {
		err = audit.Add(s.DB.Gorm(ctx), call, orchestratorapi.AuditRecord{Event: "webhook_endpoint.secret_read", SubjectID: id.String()})
	}
	if err == nil {
		secret.Secret, err = s.secretOf(e.Seeds[0])
	}
	return secret, err
}

// signers returns the current secret's signer, then the replaced one's while it lasts and its key is known.
func (s *Service) signers(e endpoint) (signers []*standardwebhooks.Webhook, _ error) {
	seeds := e.Seeds
	if _, retired := s.Ring.Find(seeds[len(seeds)-1].KeyID); retired != nil || time.Since(seeds[0].MadeAt) > rotationOverlap {
		seeds = seeds[:1]
	}
	for _, seed := range seeds {
		secret, err := s.secretOf(seed)
		if err != nil {
			return nil, err
		}
		signer, err := standardwebhooks.NewWebhook(secret)
		if err != nil {
			return nil, err
		}
		signers = append(signers, signer)
	}
	return signers, nil
}
