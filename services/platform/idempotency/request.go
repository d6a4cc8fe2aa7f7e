// Package idempotency makes a write safe to send again: the same key and request
// get the first reply, and the same key with another request is refused.
package idempotency

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"

	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Lifetime is how long a key and its reply are kept.
const Lifetime = 48 * time.Hour

// Key is a caller's name for one operation.
type Key string

// Schema describes the type to OpenAPI and to request validation.
func (Key) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		Type: huma.TypeString, MinLength: new(1), MaxLength: new(255),
		Pattern: `^[!-~]+$`, PatternDescription: "visible ASCII characters",
		Description: "Names one operation; a fresh UUID is a good choice",
	}
}

// Fingerprint is the SHA-256 of a request.
type Fingerprint [sha256.Size]byte

// FingerprintOf hashes a request. body is the decoded request, with secrets and
// client timestamps cleared. Encoding it anew makes it canonical: member order,
// spacing and escapes no longer depend on how the client wrote them.
func FingerprintOf(method, path string, body any) Fingerprint {
	encoded, err := json.Marshal(body, json.Deterministic(true))
	if err != nil {
		panic(fmt.Errorf("a decoded request cannot be encoded: %w", err))
	}
	return sha256.Sum256(append([]byte(method+" "+path+"\n"), encoded...))
}

// IsZero reports whether the fingerprint is absent.
func (f Fingerprint) IsZero() bool { return f == Fingerprint{} }

func (f Fingerprint) String() string { return hex.EncodeToString(f[:]) }

// MarshalText implements encoding.TextMarshaler.
func (f Fingerprint) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (f *Fingerprint) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(f)) {
		return errors.New("expected 64 hexadecimal digits")
	}
	_, err := hex.Decode(f[:], text)
	return err
}

// Request identifies one write. With no Key, nothing is remembered about it.
type Request struct {
	Caller      string
	Key         Key
	Fingerprint Fingerprint
}

// Reply is an answer as it is sent and stored.
type Reply struct {
	Status int
	Body   []byte
}

// ReplyOf encodes an answer. It panics on a value that has no JSON form.
func ReplyOf(status int, body any) Reply {
	encoded, err := json.Marshal(body, json.Deterministic(true))
	if err != nil {
		panic(fmt.Errorf("a reply cannot be encoded: %w", err))
	}
	return Reply{Status: status, Body: encoded}
}

// Refuse encodes a problem as an answer.
func Refuse(p *problem.Problem) Reply { return ReplyOf(p.Status, p) }

// Reused refuses a key that already names another request.
func Reused() *problem.Problem {
	return problem.New(http.StatusUnprocessableEntity, problem.KeyReused,
		"This idempotency key was used for a different request. Use a new key for a new operation.")
}
