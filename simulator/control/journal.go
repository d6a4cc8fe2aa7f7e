package control

import "time"

// RouteWebhook marks the journal entries of notifications that the simulator sent.
const RouteWebhook Route = "webhook"

// Request is one entry of the journal. It holds no header, query or body, and so no token.
type Request struct {
	At            time.Time     `json:"at"`
	Route         Route         `json:"route"`
	Wallet        string        `json:"wallet,omitempty" doc:"The wallet named; for a P2P, the debited one."`
	CreditWallet  string        `json:"creditWallet,omitempty"`
	Reference     string        `json:"reference,omitempty"`
	Amount        Cents         `json:"amount,omitempty"`
	TransactionID TransactionID `json:"transactionId,omitempty" doc:"The transaction made or returned, even if the reply was lost."`
	HTTPStatus    int           `json:"httpStatus" doc:"0 when there was no reply."`
	Code          int           `json:"code,omitempty" doc:"Lemonway's error code; for a webhook, its category."`
	Fault         FaultKind     `json:"fault,omitempty"`
}

// SMS is a text message in the inbox.
type SMS struct {
	To   string    `json:"to" minLength:"1" maxLength:"32"`
	Text string    `json:"text" minLength:"1" maxLength:"1600"`
	At   time.Time `json:"at,omitzero" required:"false" readOnly:"true"`
}
