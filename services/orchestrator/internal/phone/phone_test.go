package phone_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/phone"
	api "github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
)

func TestOnePersonHasOneNumber(t *testing.T) {
	for _, c := range []struct {
		country api.Country
		want    string
		typed   []string
	}{
		{"CM", "+237671234567", []string{"6 71 23 45 67", "00237 671.23.45.67", "(+237) 671-234-567", "237671234567", "\u202a+237\u00a0671\u202f234\u2011567\u202c"}},
		{"CG", "+242061234567", []string{"06 123 4567", "+242 06 123 4567"}},
		{"CI", "+2250707123456", []string{"07 07 12 34 56"}},
		{"GA", "+24177280150", []string{"077 28 01 50", "07 28 01 50", "77280150", "+241 07 28 01 50", "+241 077 28 01 50"}},
		{"GA", "+24166031234", []string{"06 03 12 34", "066 03 12 34"}},
		{"GA", "+24162031234", []string{"02 03 12 34"}},
		{"CM", "+24177280150", []string{"00241 07 28 01 50"}},
		{"CI", "+2250197123456", []string{"0197123456"}},
		{"BJ", "+2290197123456", []string{"0197123456"}},
		{"", "+33612345678", []string{"+33 (0)6 12 34 56 78"}},
	} {
		for _, typed := range c.typed {
			got, err := phone.Canonical(typed, c.country)
			assert.NoError(t, err, typed)
			assert.Equal(t, c.want, got, typed)
		}
	}
}

func TestADoubtfulNumberIsRefused(t *testing.T) {
	for _, typed := range []string{"", "+", "67123456", "0197123456", "2,37671E+11", "671234567 ext 2", "671234567/699999999", "67I234567", "+241 1"} {
		_, err := phone.Canonical(typed, "CM")
		assert.Error(t, err, typed)
	}
	_, err := phone.Canonical("671234567", "")
	assert.ErrorContains(t, err, "international", "the country is never guessed")
}
