package metadata

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEqualObjectsHaveEqualBytes(t *testing.T) {
	var typed, stored Object
	require.NoError(t, typed.UnmarshalJSON([]byte(`{ "b": 1.50, "aa": "\u00e9" }`)))
	require.NoError(t, stored.Scan(`{"b": 1.5, "aa": "é"}`))
	assert.Equal(t, `{"aa":"é","b":1.5}`, string(typed))
	assert.Equal(t, typed, stored)
	assert.Equal(t, "é", typed.Get("aa"))
	assert.Empty(t, typed.Get("b"))
	assert.Equal(t, `{"a":"<","aa":"é","b":1.5}`, string(typed.With("a", "<")))
	assert.Equal(t, `{"aa":"é","b":"x"}`, string(typed.With("b", "x")))
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth) }
	sized := func(size int) string { return `{"a":"` + strings.Repeat("x", size-8) + `"}` }
	var o Object
	for _, accepted := range []string{nested(MaxDepth), sized(MaxBytes), `{"n":9007199254740991}`} {
		assert.NoError(t, o.UnmarshalJSON([]byte(accepted)))
	}
	for input, want := range map[string]string{
		nested(MaxDepth + 1):     "levels deep",
		sized(MaxBytes + 1):      "4096 bytes",
		`{"n":9007199254740993}`: "as a string",
		`{"n":1e999}`:            "as a string",
		`[1]`:                    "an object",
	} {
		assert.ErrorContains(t, o.UnmarshalJSON([]byte(input)), want)
	}
}
