package httpapi

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/stretchr/testify/assert"

	"github.com/ledgerway/ledgerway/services/platform/problem"
)

func TestOnlyTheServicesOwnVerdictIsARefusal(t *testing.T) {
	tokens := ServiceTokens{"the-right-service-token"}
	s := NewServer("test", func(context.Context) error { return nil }, tokens.Require)
	for path, fault := range map[string]func() error{
		"/refuse": func() error { return problem.Invalid("amount", "is too small") },
		"/panic":  func() error { panic("secret") },
		"/cut":    func() error { panic(http.ErrAbortHandler) },
	} {
		Handle(s, huma.Operation{Method: http.MethodPost, Path: path}, func(context.Context, *struct{}) (string, error) { return "", fault() })
	}
	server := httptest.NewServer(s.Engine)
	defer server.Close()

	for _, test := range []struct {
		token, path string
		want        problem.Code
	}{
		{tokens[0], "/refuse", problem.InvalidRequest},
		{tokens[0], "/panic", problem.Internal},
		{tokens[0], "/cut", problem.OutcomeUnknown},
		{tokens[0], "/from-a-later-version", problem.OutcomeUnknown},
		{"a-token-that-was-rotated", "/refuse", problem.OutcomeUnknown},
	} {
		_, err := Post[string](t.Context(), NewClient(server.URL, test.token), test.path, Origin{}, nil)
		assert.True(t, problem.Is(err, test.want), "%s: %v", test.path, err)
		assert.Equal(t, test.want == problem.InvalidRequest, problem.Refusal(err) != nil)
		assert.NotContains(t, err.Error(), "secret")
	}
}

func TestErrorsNeverEchoTheBody(t *testing.T) {
	s := NewServer("test", func(context.Context) error { return nil })
	Handle(s, huma.Operation{Method: http.MethodPost, Path: "/"}, func(context.Context, *struct {
		Body struct {
			PIN string `json:"pin" maxLength:"4"`
		}
	}) (string, error) {
		return "", nil
	})
	for _, body := range []string{`{"pin":"482913"}`, `{"pin":482913}`, `{"pin":"482913`, `{"pin":"482913\q"}`, `["482913"]`, `{"pin":"1","pin":"482913"}`} {
		reply := httptest.NewRecorder()
		s.Engine.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)))
		assert.Equal(t, 4, reply.Code/100, body)
		assert.Equal(t, problemContentType, reply.Header().Get("Content-Type"))
		assert.NotContains(t, reply.Body.String(), "4829")
	}
}
