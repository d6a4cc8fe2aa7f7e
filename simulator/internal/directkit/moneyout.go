package directkit

import (
	"regexp"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/ledgerway/ledgerway/simulator/internal/books"
)

func registerIBAN(c *call) (work, error) {
	var in struct {
		AccountID string `json:"accountId" validate:"required,max=256"`
		Holder    string `json:"holder" validate:"required,max=256"`
		IBAN      string `json:"iban" validate:"required,min=15,max=34"`
		BIC       string `json:"bic" validate:"omitempty,min=8,max=11"`
		Comment   string `json:"comment" validate:"max=512"`
	}
	err := c.readBody(&in)
	c.entry.Wallet = in.AccountID
	number := strings.ToUpper(strings.Join(strings.Fields(in.IBAN), ""))
	if err == nil && !validIBAN(number) {
		err = badInput("The field iban is not an IBAN, or its check digits are wrong")
	}
	return func() (any, error) {
		iban, err := c.world.Books.RegisterIBAN(books.IBAN{Wallet: in.AccountID, Number: number, BIC: in.BIC, Holder: in.Holder})
		return gin.H{"ibanId": iban.ID, "status": iban.Status}, err
	}, err
}

var ibanShape = regexp.MustCompile(`^[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}$`)

// validIBAN applies the check of ISO 13616: rotated, with letters as 10 to 35, the number is 1 modulo 97.
func validIBAN(iban string) bool {
	if !ibanShape.MatchString(iban) {
		return false
	}
	remainder := 0
	for _, char := range iban[4:] + iban[:4] {
		if char <= '9' {
			remainder = (remainder*10 + int(char-'0')) % 97
		} else {
			remainder = (remainder*100 + int(char-'A') + 10) % 97
		}
	}
	return remainder == 1
}

func listIBANs(c *call) (work, error) {
	const merchantIBAN = 1
	return func() (any, error) {
		ibans, err := c.world.Books.IBANs(c.entry.Wallet)
		return gin.H{"ibans": convert(ibans, func(iban books.IBAN) gin.H {
			return gin.H{"id": iban.ID, "status": iban.Status, "iban": iban.Number, "swift": iban.BIC, "holder": iban.Holder, "type": merchantIBAN}
		})}, err
	}, nil
}

func withdraw(c *call) (work, error) {
	var in struct {
		paymentInput
		IBANID int64 `json:"ibanId"`
	}
	err := c.readBody(&in)
	in.note(&c.entry)
	if err == nil && in.AutoCommission == nil {
		err = badInput("The field autoCommission is required")
	}
	return func() (any, error) {
		out := in.transaction()
		out.From, out.IBANID = in.AccountID, in.IBANID
		out, err := c.world.Books.Withdraw(out)
		if err != nil {
			return nil, err
		}
		c.entry.TransactionID = out.ID
		c.api.Webhooks.TransactionEnded(c.world, out)
		return oneTransaction[transactionOut]{p2pScale.moneyOut(out)}, nil
	}, err
}

func searchMoneyOuts(c *call) (work, error) {
	q := c.query()
	search := books.Query{
		ID: q.transactionID(), Reference: q.text("reference", 50), Comment: q.text("transactionComment", maxComment), Paging: q.paging(),
	}
	c.entry.Reference = search.Reference
	return listing(c, q, func() (books.Results, error) { return c.world.Books.SearchMoneyOuts(search) }, p2pScale.moneyOut)
}
