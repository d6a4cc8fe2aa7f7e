// Package money holds amounts as integers of a currency's minor unit.
package money

import (
	"fmt"

	"github.com/danielgtaylor/huma/v2"
)

// Currency is an ISO 4217 code.
type Currency string

// The currencies that the books keep.
const (
	XAF Currency = "XAF"
	XOF Currency = "XOF"
	EUR Currency = "EUR"
)

// Currencies lists every currency that the books keep.
var Currencies = []Currency{XAF, XOF, EUR}

// Backed reports whether the currency's money really sits at the payment provider.
func (c Currency) Backed() bool { return c == EUR }

// Decimals is the number of digits of the minor unit.
func (c Currency) Decimals() int {
	if c == EUR {
		return 2
	}
	return 0
}

// Format writes a number of minor units for a reader, as in "12.50 EUR".
func (c Currency) Format(minor Balance) string {
	if c.Decimals() == 0 {
		return fmt.Sprintf("%d %s", minor, c)
	}
	sign := ""
	if minor < 0 {
		sign, minor = "-", -minor
	}
	return fmt.Sprintf("%s%d.%02d %s", sign, minor/100, minor%100, c)
}

// Schema describes the type to OpenAPI and to request validation.
func (Currency) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Enum: []any{string(XAF), string(XOF), string(EUR)}}
}

// Amount is a sum that moves, in minor units: from 1 to MaxAmount, or 0 for none.
type Amount int64

// MaxAmount is the most that one movement can carry.
const MaxAmount Amount = 1e15

// Schema describes the type to OpenAPI and to request validation. A field that
// may be zero says so with the tag `minimum:"0"`.
func (Amount) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		Type: huma.TypeInteger, Format: "int64", Description: "In minor units",
		Minimum: new(1.0), Maximum: new(float64(MaxAmount)),
	}
}

// Balance is a signed total in minor units, between -MaxBalance and MaxBalance.
type Balance int64

// MaxBalance keeps every balance exact in JSON parsers that use floating point.
const MaxBalance Balance = 1<<53 - 1
