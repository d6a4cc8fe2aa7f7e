package directkit

import (
	"strings"
	"time"
	"unicode/utf16"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/books"
	"github.com/ledgerway/ledgerway/simulator/internal/paris"
)

const maxComment = 140

type p2pInput struct {
	DebitAccountID      string `json:"debitAccountId" validate:"required,max=256"`
	CreditAccountID     string `json:"creditAccountId" validate:"required,max=256"`
	Amount              int32  `json:"amount"`
	Comment             string `json:"comment" validate:"max=140"`
	Reference           string `json:"reference" validate:"max=36"`
	OriginTransactionID int32  `json:"originTransactionId"`
	ScheduledDate       string `json:"scheduledDate"`
	PrivateData         struct {
		Value []string `json:"value" validate:"max=20,dive,max=256"`
	} `json:"privateData"`
}

func sendP2P(c *call) (work, error) {
	var in p2pInput
	err := c.readBody(&in)
	c.entry.Wallet, c.entry.CreditWallet = in.DebitAccountID, in.CreditAccountID
	c.entry.Reference, c.entry.Amount = in.Reference, control.Cents(in.Amount)
	if err != nil {
		return nil, err
	}
	if err := in.checkText(c.world.Books.Settings()); err != nil {
		return nil, err
	}
	scheduledFor, err := in.scheduledFor(c.world.Books.Now())
	if err != nil {
		return nil, err
	}
	return func() (any, error) {
		p2p := control.Transaction{
			Status: control.StatusSucceeded, From: in.DebitAccountID, To: in.CreditAccountID,
			Amount: control.Cents(in.Amount), Reference: in.Reference, Comment: in.Comment, PrivateData: in.PrivateData.Value,
			OriginID: control.TransactionID(in.OriginTransactionID), ScheduledFor: scheduledFor,
		}
		switch {
		case c.fault.Kind == control.FaultPending:
			p2p.Status = control.StatusPending
		case c.fault.Kind == control.FaultFailed:
			p2p.Status = control.StatusFailed
		case c.refusedByFault():
			p2p.RefusalCode = c.fault.Code
		}
		p2p, err := c.world.Books.Pay(p2p)
		c.entry.TransactionID = p2p.ID
		return oneTransaction[transactionP2P]{p2pScale.p2p(p2p)}, err
	}, nil
}

func (in *p2pInput) checkText(settings *control.Settings) error {
	if settings.CommentInUTF16 && len(utf16.Encode([]rune(in.Comment))) > maxComment {
		return badInput("The field comment is longer than %d UTF-16 units", maxComment)
	}
	for _, field := range [...]struct{ name, text string }{
		{"debitAccountId", in.DebitAccountID}, {"creditAccountId", in.CreditAccountID},
		{"comment", in.Comment}, {"reference", in.Reference},
	} {
		if strings.ContainsAny(field.text, settings.ForbiddenCharacters) {
			return badInput("The field %s must not contain any of %s", field.name, settings.ForbiddenCharacters)
		}
	}
	return nil
}

// scheduledFor is 01:00 in Paris on the requested day, or zero for an immediate P2P.
func (in *p2pInput) scheduledFor(now time.Time) (time.Time, error) {
	if in.ScheduledDate == "" {
		return time.Time{}, nil
	}
	midnight, err := time.ParseInLocation("2006/01/02", in.ScheduledDate, paris.Zone())
	if err != nil || !midnight.After(now) {
		return time.Time{}, badInput("The field scheduledDate must be a day after today in Paris, written YYYY/MM/DD")
	}
	return midnight.Add(time.Hour).UTC(), nil
}

func searchP2Ps(c *call) (work, error) {
	q := c.query()
	if id := c.http.Param("id"); id != "" {
		q.values.Set("transactionid", id)
	}
	search := books.Query{
		ID: q.transactionID(), Reference: q.text("reference", 36), Comment: q.text("transactionComment", maxComment),
		PrivateData: q.all("privateData.value"), Paging: q.paging(),
	}
	c.entry.Reference = search.Reference
	return listing(c, q, func() (books.Results, error) { return c.world.Books.SearchP2Ps(search) }, p2pScale.p2p)
}
