package lemonway

import (
	"net/http"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"
)

func FuzzReply(f *testing.F) {
	f.Add(uint16(200), []byte(`{"transaction":{"id":1,"senderAccountId":"a","receiverAccountId":"b","debitAmount":5,"status":3}}`))
	f.Add(uint16(200), []byte(`{"transaction":null,"error":{"code":110,"message":"x"}}`))
	f.Add(uint16(500), []byte(`{"error":{"code":110}}`))
	f.Add(uint16(400), []byte(`{"code":234,"code":0}`))
	f.Add(uint16(403), []byte("<html>\x00\xff"))
	client := New(Config{Concurrency: 1})
	f.Fuzz(func(t *testing.T, status uint16, body []byte) {
		var out struct {
			envelope
			Transaction Transaction `json:"transaction"`
		}
		err := client.read(int(status), body, &out)
		if err == nil {
			require.EqualValues(t, http.StatusOK, status)
			require.Nil(t, out.Error)
			return
		}
		failure := FailureOf(err)
		require.True(t, utf8.ValidString(failure.Text))
		require.NotContains(t, failure.Text, "\x00")
		require.LessOrEqual(t, utf8.RuneCountInString(failure.Text), maxFailureText)
		if status >= http.StatusInternalServerError {
			require.Equal(t, Unknown, failure.Outcome)
		}
		// A refusal releases the hold, so only a whole reply may be taken for one.
		if failure.Outcome == Refused {
			require.NotEmpty(t, failure.Cause)
			require.True(t, jsontext.Value(body).IsValid(jsontext.AllowInvalidUTF8(true)))
		}
	})
}
