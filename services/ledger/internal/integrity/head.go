package integrity

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/ledgerway/ledgerway/services/ledger/internal/chain"
)

// Head is a transaction's place in the chain. Kept outside the database, it
// later proves that nothing up to that transaction has been rewritten.
type Head struct {
	Seq  int64
	Hash chain.Hash
}

func (h Head) String() string { return fmt.Sprintf("%d:%x", h.Seq, h.Hash[:]) }

// ParseHead reads what String wrote.
func ParseHead(text string) (*Head, error) {
	seqText, hashText, _ := strings.Cut(strings.TrimSpace(text), ":")
	seq, seqErr := strconv.ParseInt(seqText, 10, 64)
	hash, hashErr := hex.DecodeString(hashText)
	if seqErr != nil || hashErr != nil || len(hash) != len(chain.Hash{}) {
		return nil, errors.New("a saved head is SEQ:HASH, as an earlier check printed it")
	}
	return &Head{seq, chain.Hash(hash)}, nil
}
