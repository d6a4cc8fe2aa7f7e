package money

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFormat(t *testing.T) {
	assert.Equal(t, "1500 XAF", XAF.Format(1500))
	assert.Equal(t, "-1500 XOF", XOF.Format(-1500))
	assert.Equal(t, "12.05 EUR", EUR.Format(1205))
	assert.Equal(t, "-0.05 EUR", EUR.Format(-5))
}
