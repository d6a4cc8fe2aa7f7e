// Package routes is the ledger's HTTP API.
package routes

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/ledgerway/ledgerway/services/ledger/internal/books"
	"github.com/ledgerway/ledgerway/services/ledger/internal/writer"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

type post[Body any] struct {
	httpapi.Origin
	Body Body
}

type postTo[ID, Body any] struct {
	httpapi.Origin
	ID   ID `path:"id"`
	Body Body
}

func write(id, path, summary string, status int) huma.Operation {
	return huma.Operation{OperationID: id, Method: http.MethodPost, Path: ledgerapi.Prefix + path, Summary: summary, DefaultStatus: status}
}

func batch(op huma.Operation) huma.Operation {
	op.MaxBodyBytes, op.BodyReadTimeout = httpapi.MaxBatchBodyBytes, 30*time.Second
	return op
}

type writes struct {
	writer         *writer.Writer
	intentLifetime time.Duration
}

// AddWrites adds the routes that change the books.
func AddWrites(s *httpapi.Server, w *writer.Writer, intentLifetime time.Duration) {
	h := writes{w, intentLifetime}
	httpapi.HandleWrite[ledgerapi.Wallet](s, write("openWallet", "/wallets", "Make sure that an owner has a wallet with some accounts", http.StatusOK), h.openWallet)
	httpapi.HandleWrite[ledgerapi.Account](s, write("setAccountStatus", "/accounts/{id}/status", "Block, unblock or close an account", http.StatusOK), h.setStatus)
	httpapi.HandleWrite[ledgerapi.Receipt](s, write("transfer", "/transfers", "Move XAF or XOF at once", http.StatusCreated), h.transfer)
	httpapi.HandleWrite[ledgerapi.BatchReply](s, batch(write("transferBatch", "/transfer-batches", "Make many transfers", http.StatusOK)), h.transferBatch)
	httpapi.HandleWrite[ledgerapi.Receipt](s, write("reverse", "/transactions/{id}/reversal", "Undo an XAF or XOF transaction", http.StatusCreated), h.reverse)
	httpapi.HandleWrite[ledgerapi.Receipt](s, write("book", "/bookings", "Record EUR that entered or left the provider", http.StatusCreated), h.book)
	httpapi.HandleWrite[ledgerapi.Intent](s, write("createIntent", "/intents", "Freeze the terms of a payment", http.StatusCreated), h.createIntent)
	httpapi.HandleWrite[ledgerapi.Intent](s, write("transition", "/intents/{id}/transition", "Move an intent on", http.StatusOK), h.transition)
	httpapi.HandleWrite[ledgerapi.Hold](s, write("placeHold", "/holds", "Freeze money", http.StatusCreated), h.placeHold)
	httpapi.HandleWrite[ledgerapi.Hold](s, write("captureHold", "/holds/{id}/capture", "Pay what a hold froze", http.StatusOK), h.captureHold)
	httpapi.HandleWrite[ledgerapi.Hold](s, write("releaseHold", "/holds/{id}/release", "Give back what a hold froze", http.StatusOK), h.releaseHold)
	httpapi.HandleWrite[ledgerapi.HoldBatchReply](s, batch(write("holdBatch", "/hold-batches", "Place, capture and release many holds", http.StatusOK)), h.holdBatch)
}

// submit checks a command and commits it. path and body identify the request under its key.
func (h writes) submit(ctx context.Context, origin httpapi.Origin, path string, body any, command books.Command) (idempotency.Reply, error) {
	if refusal := command.Check(); refusal != nil {
		return idempotency.Reply{}, refusal
	}
	if origin.Key != "" {
		origin.Fingerprint = origin.Request(ledgerapi.Prefix+path, body).Fingerprint
	}
	return h.writer.Submit(ctx, books.Write{Requester: books.Requester{Origin: origin}, Command: command})
}

func (h writes) openWallet(ctx context.Context, in *post[ledgerapi.WalletRequest]) (idempotency.Reply, error) {
	return h.submit(ctx, in.Origin, "/wallets", in.Body, books.OpenWallet{WalletRequest: in.Body})
}

func (h writes) setStatus(ctx context.Context, in *postTo[ledgerapi.AccountID, ledgerapi.StatusRequest]) (idempotency.Reply, error) {
	return h.submit(ctx, in.Origin, "/accounts/"+in.ID.String()+"/status", in.Body, books.SetStatus{Account: in.ID, StatusRequest: in.Body})
}

// requireKey refuses transfers that a retry would pay twice.
func requireKey(origin httpapi.Origin, transfers ...ledgerapi.TransferRequest) error {
	if origin.Key == "" && slices.ContainsFunc(transfers, func(t ledgerapi.TransferRequest) bool { return t.ExternalID == "" }) {
		return problem.Invalid("X-Idempotency-Key", "is required, unless every transfer has an externalId")
	}
	return nil
}

func (h writes) transfer(ctx context.Context, in *post[ledgerapi.TransferRequest]) (idempotency.Reply, error) {
	if err := requireKey(in.Origin, in.Body); err != nil {
		return idempotency.Reply{}, err
	}
	return h.submit(ctx, in.Origin, "/transfers", &in.Body, books.Transfer{TransferRequest: &in.Body})
}

func (h writes) transferBatch(ctx context.Context, in *post[ledgerapi.BatchRequest]) (idempotency.Reply, error) {
	if err := requireKey(in.Origin, in.Body.Transfers...); err != nil {
		return idempotency.Reply{}, err
	}
	return h.submit(ctx, in.Origin, "/transfer-batches", in.Body, books.Batch{BatchRequest: in.Body})
}

func (h writes) reverse(ctx context.Context, in *postTo[ledgerapi.TransactionID, *ledgerapi.ReversalRequest]) (idempotency.Reply, error) {
	body := cmp.Or(in.Body, &ledgerapi.ReversalRequest{})
	return h.submit(ctx, in.Origin, "/transactions/"+in.ID.String()+"/reversal", body, books.Reverse{Transaction: in.ID, ReversalRequest: *body})
}

func (h writes) book(ctx context.Context, in *post[ledgerapi.BookingRequest]) (idempotency.Reply, error) {
	return h.submit(ctx, in.Origin, "/bookings", in.Body, books.Book{BookingRequest: in.Body})
}

func (h writes) createIntent(ctx context.Context, in *post[ledgerapi.IntentRequest]) (idempotency.Reply, error) {
	if in.Key != "" && in.Key != in.Body.IdempotencyKey {
		return idempotency.Reply{}, problem.Invalid("X-Idempotency-Key", "must be absent, or equal to idempotencyKey")
	}
	in.Key = in.Body.IdempotencyKey
	return h.submit(ctx, in.Origin, "/intents", in.Body, books.CreateIntent{
		Key:      books.CallerKey{Caller: in.Actor, Key: in.Key},
		Terms:    in.Body.IntentTerms,
		Lifetime: cmp.Or(time.Duration(in.Body.LifetimeSeconds)*time.Second, h.intentLifetime),
	})
}

func (h writes) transition(ctx context.Context, in *postTo[ledgerapi.IntentID, ledgerapi.TransitionRequest]) (idempotency.Reply, error) {
	return h.submit(ctx, in.Origin, "/intents/"+in.ID.String()+"/transition", in.Body, books.Transition{Intent: in.ID, TransitionRequest: in.Body})
}

func (h writes) placeHold(ctx context.Context, in *post[ledgerapi.HoldRequest]) (idempotency.Reply, error) {
	return h.submit(ctx, in.Origin, "/holds", in.Body, books.NewPlaceHold(in.Body))
}

func (h writes) captureHold(ctx context.Context, in *postTo[ledgerapi.HoldID, *struct{}]) (idempotency.Reply, error) {
	return h.submit(ctx, in.Origin, "/holds/"+in.ID.String()+"/capture", nil, books.CaptureHold{ID: in.ID})
}

func (h writes) releaseHold(ctx context.Context, in *postTo[ledgerapi.HoldID, *ledgerapi.ReleaseRequest]) (idempotency.Reply, error) {
	body := cmp.Or(in.Body, &ledgerapi.ReleaseRequest{})
	return h.submit(ctx, in.Origin, "/holds/"+in.ID.String()+"/release", body,
		books.ReleaseHold{HoldRelease: ledgerapi.HoldRelease{ID: in.ID, ReleaseRequest: *body}})
}

func (h writes) holdBatch(ctx context.Context, in *post[ledgerapi.HoldBatchRequest]) (idempotency.Reply, error) {
	return h.submit(ctx, in.Origin, "/hold-batches", in.Body, books.NewHoldBatch(in.Body))
}
