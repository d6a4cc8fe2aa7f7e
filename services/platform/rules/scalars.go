package rules

import (
	"regexp"
	"slices"
	"time"

	"github.com/goccy/go-yaml/ast"
)

var (
	numberKeys = []string{
		"min", "max", "upTo", "fixed", "cap", "basisPoints", "organizationBasisPoints",
		"daily", "monthly", "balance", "dailyCashIn", "dailyCashOut", "float",
	}
	durationKeys = []string{"window", "roundTripWindow"}
	plainNumber  = regexp.MustCompile(`^-?(0|[1-9][0-9_]*)$`)
)

// checkScalars refuses what the decoder would silently read as another number, such as 1.500
// as 1 or 0100 as 64, and the durations that it would refuse without naming the line.
func checkScalars(body ast.Node) error {
	for _, node := range ast.Filter(ast.MappingValueType, body) {
		pair := node.(*ast.MappingValueNode)
		value := pair.Value
		if anchor, named := value.(*ast.AnchorNode); named {
			value = anchor.Value
		}
		if value.Type() == ast.AliasType || value.Type() == ast.MappingType {
			continue
		}
		key, text := pair.Key.GetToken().Value, value.GetToken().Value
		if slices.Contains(numberKeys, key) && !plainNumber.MatchString(text) {
			return atNode(pair.Key, key+": "+text+" is not a whole number in plain digits, such as 1500")
		}
		if _, err := time.ParseDuration(text); err != nil && slices.Contains(durationKeys, key) {
			return atNode(pair.Key, key+": "+text+" is not a duration, such as 10m")
		}
		if key == "lemonwayId" && value.Type() != ast.StringType && !plainNumber.MatchString(text) {
			return atNode(pair.Key, key+": put "+text+" in quotes, or it is not read as it is written")
		}
	}
	return nil
}
