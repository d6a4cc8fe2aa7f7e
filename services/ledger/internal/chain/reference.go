package chain

import (
	"math/bits"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// ReferenceCycle is how many sequence numbers pass before a reference's last seven characters repeat.
const ReferenceCycle = 36 * 36 * 36 * 36 * 36 * 36 * 36

// Multiplying by scatter is a bijection modulo ReferenceCycle, undone by gather.
// It keeps a mistyped reference from naming a neighbouring transaction.
const (
	scatter = 48_431_716_939
	gather  = 19727015779
)

var referencePattern = regexp.MustCompile(`^NXPTX[0-9]{6}([0-9A-Z]{7})$`)

// Reference returns NXPTX, the UTC day, and seven characters that spell seq. Two
// are equal only if 78 billion events are committed in one day.
func Reference(seq int64, at time.Time) string {
	// Adding the cycle pads the number to eight digits.
	digits := strconv.FormatInt(ReferenceCycle+multiply(seq, scatter), 36)[1:]
	return "NXPTX" + at.UTC().Format("060102") + strings.ToUpper(digits)
}

// SeqOf returns the sequence number that a reference spells, modulo ReferenceCycle.
func SeqOf(reference string) (seq int64, ok bool) {
	match := referencePattern.FindStringSubmatch(reference)
	if match == nil {
		return 0, false
	}
	scattered, err := strconv.ParseInt(match[1], 36, 64)
	return multiply(scattered, gather), err == nil
}

func multiply(a, b int64) int64 {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return int64(bits.Rem64(high, low, ReferenceCycle))
}
