// Package books holds the ledger's rules. It works in memory on the records that
// a batch of commands wants, and lists what changed. It knows no database.
package books

import (
	"net/http"
	"slices"
	"time"

	"github.com/ledgerway/ledgerway/services/ledger/internal/chain"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// Head is where the books stand.
type Head struct {
	Seq  int64
	Hash chain.Hash
	// Now is the time of the batch, later than that of every batch before it.
	Now time.Time
}

// Books is the part of the ledger that one batch works on.
type Books struct {
	Head Head

	Replies   Table[CallerKey, StoredReply]
	Wallets   Table[Owner, Wallet]
	Accounts  Table[ledgerapi.AccountID, Account]
	Usage     Table[Counter, Usage]
	Intents   Table[ledgerapi.IntentID, Intent]
	Holds     Table[ledgerapi.HoldID, Hold]
	Originals Table[ledgerapi.TransactionID, Original]
	Externals Table[string, External]
	// These two lead to an intent, which is then wanted in Intents.
	IntentKeys Table[CallerKey, ledgerapi.IntentID]
	QRTokens   Table[string, ledgerapi.IntentID]

	// What the batch adds to history.
	Posted        []*Posted
	IntentEvents  []ledgerapi.IntentEvent
	AccountEvents []AccountEvent
	PurgeKeys     bool

	// undo takes back, last first, what the current command has changed.
	undo []func()
}

// Command is one change to the books.
type Command interface {
	// Check refuses a request that no state of the books could allow.
	Check() *problem.Problem
	// Want asks for the records that Apply needs. It is called again after they
	// are loaded, as they may lead to others, until it asks for nothing new.
	Want(b *Books)
	// Apply makes the change and returns the reply's status and body. When it
	// refuses, the only changes left are those that record the refusal.
	Apply(b *Books, by Requester) (status int, body any, refusal *problem.Problem)
	// Weight is about how many transfers' worth of work it is.
	Weight() int
}

// plain is embedded by commands: unless they say otherwise, they have nothing to check and weigh one transfer.
type plain struct{}

func (plain) Check() *problem.Problem { return nil }
func (plain) Weight() int             { return 1 }

// Requester is who sent a command, and when.
type Requester struct {
	httpapi.Origin
	ReceivedAt time.Time
}

// system is the actor of what the ledger does by itself.
var system = Requester{Origin: httpapi.Origin{Actor: "system"}}

// atomically runs change, and takes it back if it refuses.
func (b *Books) atomically(change func() *problem.Problem) *problem.Problem {
	head, mark := b.Head, len(b.undo)
	posted, intentEvents, accountEvents := len(b.Posted), len(b.IntentEvents), len(b.AccountEvents)
	refusal := change()
	if refusal != nil {
		for _, undo := range slices.Backward(b.undo[mark:]) {
			undo()
		}
		b.Head, b.undo = head, b.undo[:mark]
		b.Posted, b.IntentEvents, b.AccountEvents = b.Posted[:posted], b.IntentEvents[:intentEvents], b.AccountEvents[:accountEvents]
	}
	return refusal
}

func (b *Books) nextSeq() int64 {
	b.Head.Seq++
	return b.Head.Seq
}

// refuse is for a request that the state of the books does not allow now.
func refuse(code problem.Code, format string, args ...any) *problem.Problem {
	return problem.New(http.StatusUnprocessableEntity, code, format, args...)
}

// conflict is for a step that cannot follow from where things stand.
func conflict(code problem.Code, format string, args ...any) *problem.Problem {
	return problem.New(http.StatusConflict, code, format, args...)
}

// CallerKey is an idempotency key and its owner.
type CallerKey struct {
	Caller httpapi.Actor
	Key    idempotency.Key
}
