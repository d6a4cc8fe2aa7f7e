package scenario

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/ledgerway/ledgerway/loadtest/internal/history"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/id"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

func transferOf(payment *history.Payment) ledgerapi.TransferRequest {
	return ledgerapi.TransferRequest{
		Payment: ledgerapi.Payment{PayerAccountID: payment.Payer, PayeeAccountID: payment.Payee, Currency: money.XAF, Amount: payment.Amount, Fee: payment.Fee},
		Note:    ledgerapi.Note{Description: payment.Tag},
	}
}

// holdsAgainstDebits races both on money enough for five, then a capture against a release of each hold.
func holdsAgainstDebits(t *trial) error {
	amount := t.amount()
	users, err := t.clients(2, money.XAF, 5*amount)
	if err != nil {
		return err
	}
	payer, payee := users[0].AccountID, users[1].AccountID
	const racers = 24
	steps, requests := make([]history.Step, racers), make([]request, racers)
	for n := range racers {
		hold := id.New[ledgerapi.HoldID]()
		payment := t.payment(history.Payment{Tag: hold.String(), Payer: payer, Payee: payee, Amount: amount})
		steps[n], requests[n] = history.Pay, t.postLedger("/transfers", transferOf(payment))
		if t.between(0, 2) > 0 {
			steps[n], requests[n] = history.Hold, t.postLedger("/holds", ledgerapi.HoldRequest{
				ID: hold, Currency: money.XAF, Amount: amount, From: []ledgerapi.AccountID{payer}, To: []ledgerapi.Share{{AccountID: payee, Amount: amount}},
			})
		}
	}
	payments, held := t.record.Payments, make([]bool, racers)
	t.race(racers, func(n int) { held[n] = t.step(payments[n], steps[n], requests[n]).Claim() == history.Accepted })
	t.race(2*racers, func(n int) {
		payment := payments[n/2]
		switch {
		case !held[n/2]:
		case n%2 == n/2%2:
			t.step(payment, history.Capture, t.postLedger("/holds/"+payment.Tag+"/capture", nil))
		default:
			t.step(payment, history.Release, t.postLedger("/holds/"+payment.Tag+"/release", ledgerapi.ReleaseRequest{}))
		}
	})
	return nil
}

// crossings plans transfers both ways round rings of five accounts, which often run dry.
func (t *trial) crossings(perRing int) ([]*history.Payment, error) {
	const size = 5
	users, err := t.clients(size*t.Scale, money.XAF, 15_000)
	if err != nil {
		return nil, err
	}
	for range perRing * t.Scale {
		ring, from := users[size*t.dice.IntN(t.Scale):], t.dice.IntN(size)
		payment := t.payment(history.Payment{Tag: t.newKey(), Payer: ring[from].AccountID, Payee: ring[(from+t.between(1, size-1))%size].AccountID, Amount: t.amount()})
		if t.dice.IntN(100) == 0 {
			payment.Fee = 1
		}
	}
	t.drawSample()
	return t.record.Payments, nil
}

// ledgerRing sends one transfer to a request, and one in ten of them twice at once.
func ledgerRing(t *trial) error {
	payments, err := t.crossings(400)
	t.race(len(payments), func(n int) {
		transfer := t.postLedger("/transfers", transferOf(payments[n]))
		if n%10 == 0 {
			t.race(2, func(int) { t.step(payments[n], history.Pay, transfer) })
		} else {
			t.step(payments[n], history.Pay, transfer)
		}
	})
	return err
}

// ledgerBatches sends the same transfers in batches whose items each stand alone.
func ledgerBatches(t *trial) error {
	payments, err := t.crossings(800)
	batches := slices.Collect(slices.Chunk(payments, 16))
	t.race(len(batches), func(n int) {
		batch := ledgerapi.BatchRequest{Mode: ledgerapi.BatchIndependent}
		for _, payment := range batches[n] {
			batch.Transfers = append(batch.Transfers, transferOf(payment))
		}
		r := t.postLedger("/transfer-batches", batch)
		r.operations = len(batch.Transfers)
		_, _ = t.send(r, func(call history.Call, body []byte) { t.noteBatch(batches[n], call, body) }) // the checker notices no answer
	})
	return err
}

func (t *trial) noteBatch(payments []*history.Payment, whole history.Call, body []byte) {
	whole.Step = history.Pay
	var reply ledgerapi.BatchReply
	if !whole.Succeeded() || json.Unmarshal(body, &reply) != nil || len(reply.Results) != len(payments) {
		whole, reply.Results = readAnswer(whole, body).Call, make([]ledgerapi.TransferResult, len(payments))
	}
	for i, result := range reply.Results {
		call := whole
		if result.Receipt != nil {
			call.Reference = result.Receipt.Reference
		} else if result.Refusal != nil {
			call.Status, call.Code = result.Refusal.Status, result.Refusal.Code
		}
		t.note(payments[i], call)
	}
}
