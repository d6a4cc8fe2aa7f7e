package lemonway_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/p2p-worker/internal/lemonway"
	"github.com/ledgerway/ledgerway/services/p2p-worker/p2papi"
)

const token = "a-secret-token"

// answering returns a client whose calls all get one answer, and the server of those calls.
func answering(t *testing.T, status int, body string) (*lemonway.Client, *httptest.Server) {
	serve := func(status int, body string) *httptest.Server {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}))
		t.Cleanup(server.Close)
		return server
	}
	api := serve(status, body)
	return lemonway.New(lemonway.Config{
		URL: api.URL, TokenURL: serve(http.StatusOK, `{"access_token":"`+token+`","expires_in":60}`).URL,
		APIKey: "key", IPAddress: "127.0.0.1", Timeout: time.Minute, Concurrency: 1,
	}), api
}

func TestEachAnswerIsClassed(t *testing.T) {
	for _, answer := range []struct {
		status int
		body   string
		want   lemonway.Outcome
	}{
		{200, `{"transaction":null,"error":{"code":110,"message":"x","psp":null}}`, lemonway.Refused},
		{400, `{"code":234,"message":"x"}`, lemonway.Refused},
		{500, `{"error":{"code":110}}`, lemonway.Unknown},
		{200, `{"error":{}}`, lemonway.Unknown},
		{400, `{"Error":{"Message":"x"}}`, lemonway.Unknown},
		{302, ``, lemonway.Unknown},
		{200, `{"error":{"code":259}}`, lemonway.NotSent},
		{429, `slow down`, lemonway.NotSent},
		{403, `<html>Forbidden</html>`, lemonway.Misconfigured},
		{401, `Bearer ` + token + ` is refused`, lemonway.Misconfigured},
	} {
		client, _ := answering(t, answer.status, answer.body)
		_, err := client.Send(t.Context(), lemonway.Order{})
		require.Error(t, err, answer.body)
		assert.Equal(t, answer.want, lemonway.FailureOf(err).Outcome, answer.body)
		assert.NotContains(t, err.Error(), token)
	}
}

func TestAnErrorWithNoCodeOpensAndClosesNothing(t *testing.T) {
	client, _ := answering(t, http.StatusOK, `{"Error":{"Message":"x"}}`)
	require.Error(t, client.OpenAccount(t.Context(), "ana", p2papi.Holder{}, ""))
	require.Error(t, client.CloseAccount(t.Context(), "ana"))
}

func TestWithNoConnectionNothingWasSent(t *testing.T) {
	client, server := answering(t, http.StatusOK, "")
	server.Close()
	_, err := client.Send(t.Context(), lemonway.Order{})
	assert.Equal(t, lemonway.NotSent, lemonway.FailureOf(err).Outcome)
}

func TestOnlyAListProvesThatAReferenceIsAbsent(t *testing.T) {
	for body, proves := range map[string]bool{
		`{"error":{"code":143}}`: true,
		`{"transactions":{"value":[{"id":1,"reference":"ref-2"}]},"_links":{"next":null}}`: true,
		`{"transactions":{"value":[{"id":1,"reference":null}]}}`:                           false,
		`{}`:   false,
		`null`: false,
	} {
		client, _ := answering(t, http.StatusOK, body)
		found, err := client.Search(t.Context(), "ref")
		assert.Empty(t, found)
		assert.Equal(t, proves, err == nil, body)
	}
}
