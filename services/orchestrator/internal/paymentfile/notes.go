package paymentfile

import (
	"fmt"
	"slices"

	"github.com/ledgerway/ledgerway/services/platform/problem"
)

const maxNotes = 1000

// Notes counts remarks about a file, and keeps the first that are made.
type Notes struct {
	Count int
	kept  []note
}

type note struct {
	line    int
	message string
}

// Add makes a remark about a line, or about the whole file if line is 0. The latter is always kept.
func (n *Notes) Add(line int, format string, args ...any) {
	if n.Count++; n.Count <= maxNotes || line == 0 {
		n.kept = append(n.kept, note{line, fmt.Sprintf(format, args...)})
	}
}

// Listed returns the remarks that were kept, by line.
func (n *Notes) Listed() (listed []problem.FieldError) {
	slices.SortStableFunc(n.kept, func(a, b note) int { return a.line - b.line })
	for _, kept := range n.kept {
		field := "file"
		if kept.line > 0 {
			field = fmt.Sprintf("line %d", kept.line)
		}
		listed = append(listed, problem.FieldError{Field: field, Message: kept.message})
	}
	return listed
}
