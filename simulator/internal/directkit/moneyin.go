package directkit

import (
	"github.com/gin-gonic/gin"
	"github.com/google/uuid"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/books"
)

// paymentInput holds the fields that a card payment and a money-out share.
type paymentInput struct {
	AccountID        string `json:"accountId" validate:"required,max=256"`
	TotalAmount      int32  `json:"totalAmount"`
	CommissionAmount int32  `json:"commissionAmount"`
	AutoCommission   *bool  `json:"autoCommission"`
	Comment          string `json:"comment" validate:"max=140"`
	Reference        string `json:"reference" validate:"max=50"`
}

func (p *paymentInput) note(entry *control.Request) {
	entry.Wallet, entry.Reference, entry.Amount = p.AccountID, p.Reference, control.Cents(p.TotalAmount)
}

func (p *paymentInput) transaction() control.Transaction {
	tx := control.Transaction{Amount: control.Cents(p.TotalAmount), Comment: p.Comment, Reference: p.Reference}
	// autoCommission replaces the partner's commission with Lemonway's fee, which is nil here.
	if p.AutoCommission == nil || !*p.AutoCommission {
		tx.Commission = control.Cents(p.CommissionAmount)
	}
	return tx
}

func startCardPayment(c *call) (work, error) {
	var in struct {
		paymentInput
		ReturnURL string `json:"returnUrl" validate:"required"`
		ErrorURL  string `json:"errorUrl" validate:"required"`
		CancelURL string `json:"cancelUrl" validate:"required"`
	}
	err := c.readBody(&in)
	in.note(&c.entry)
	return func() (any, error) {
		payment := in.transaction()
		payment.To = in.AccountID
		payment, err := c.world.Books.StartCardPayment(payment)
		c.entry.TransactionID = payment.ID
		return gin.H{"webKitToken": uuid.NewString(), "id": payment.ID}, err
	}, err
}

func searchMoneyIns(c *call) (work, error) {
	q := c.query()
	search := books.Query{
		ID: q.transactionID(), Reference: q.text("transactionMerchantToken", 50), Comment: q.text("transactionComment", maxComment),
		Created: q.period("startDate", "endDate"), Paging: q.paging(),
	}
	c.entry.Reference = search.Reference
	return listing(c, q, func() (books.Results, error) { return c.world.Books.SearchMoneyIns(search) }, moneyInScale.moneyIn)
}

func searchWires(c *call) (work, error) {
	q := c.query()
	period, paging := q.period("updateDate", "updateEndDate"), q.paging()
	if period.From.IsZero() || period.To.IsZero() {
		return nil, badInput("The fields updateDate and updateEndDate are required")
	}
	return listing(c, q, func() (books.Results, error) { return c.world.Books.SearchWires(period, paging) }, p2pScale.moneyIn)
}
