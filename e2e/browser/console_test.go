//go:build browser

package browser

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/e2e/internal/deploy"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
	"github.com/ledgerway/ledgerway/services/platform/money"
)

const pin orchestratorapi.PIN = "482913"

// office is a sandbox and two operators, of whom the second reads French.
type office struct {
	t             *testing.T
	url           string
	api           *orchestratorapi.Client
	first, second browser
}

func TestConsole(t *testing.T) {
	bin := t.TempDir()
	require.NoError(t, deploy.Build(bin))
	dev, env := deploy.Dev(t, bin, t.TempDir(), nil)
	o := office{t, env["LEDGERWAY_URL"] + "/console", orchestratorapi.NewClient(env["LEDGERWAY_URL"], env["LEDGERWAY_TOKEN"]), launch(t, "en-GB"), launch(t, "fr-FR")}

	o.first.open(dev.Await(t, `operator-1 +(http\S+)\n`)[1])
	// The overview reloads itself until it has these totals.
	o.first.sees("main", "Central African CFA franc")
	assert.Equal(t, o.url, o.first.address())
	link, err := env.Command(filepath.Join(bin, "ledgerway"), "token", "--link", "--subject", "operator-2", "--roles", "compliance").Output()
	require.NoError(t, err)
	o.second.open(strings.TrimSpace(string(link)))
	o.second.sees("main", "Franc CFA d’Afrique centrale")

	o.reversePayment()
	o.payFile()
	o.visitEveryPage()
	assert.NotContains(t, dev.Output(), "console request failed")
}

func (o office) users(currency money.Currency, balance money.Amount) []orchestratorapi.SandboxUser {
	made, err := o.api.SandboxUsers(o.t.Context(), "", orchestratorapi.SandboxUsersRequest{Count: 2, Currency: currency, Balance: balance, PIN: pin})
	require.NoError(o.t, err)
	return made.Users
}

func (o office) pay(people []orchestratorapi.SandboxUser, key idempotency.Key, currency money.Currency, amount money.Amount, description string) orchestratorapi.Intent {
	paid, err := o.api.As(people[0].Token).Pay(o.t.Context(), orchestratorapi.IntentRequest{
		IdempotencyKey: key, Type: "P2P", CounterpartyID: people[1].ID, Currency: currency, Amount: amount, Note: ledgerapi.Note{Description: description},
	}, pin)
	require.NoError(o.t, err)
	return paid
}

func (o office) requireBalance(user orchestratorapi.SandboxUser, want money.Balance) {
	o.t.Helper()
	account, err := o.api.SandboxAccount(o.t.Context(), user.AccountID)
	require.NoError(o.t, err)
	require.Equal(o.t, want, account.Balance)
}

func (b browser) search(text string) {
	b.t.Helper()
	b.write("#q", text)
	b.press("[role=search] button")
}

func (b browser) submit(reason, button string) {
	b.t.Helper()
	b.write("[name=reason]", reason)
	b.press(button)
}

func (o office) reversePayment() {
	const description = `<img src=x> & "rent"`
	people := o.users(money.XAF, 50_000)
	paid := o.pay(people, "rent", money.XAF, 12_000, description)

	o.first.search(strings.ToLower(paid.Reference))
	o.first.sees("h1", "FCFA 12,000")
	o.first.sees(".timeline", "PIN verified")
	o.first.sees("main", description)
	o.first.press("#reverse")
	o.first.sees("#effect", "FCFA 120")
	o.first.submit("Wrong number", "#propose")

	o.first.submit("Looks right", "#approve")
	o.first.sees("[role=alert]", "You cannot approve your own proposal")
	o.first.sees("h1", "Pending")
	o.first.capture("self-approval")
	o.requireBalance(people[1], 62_000)

	o.second.press(`nav a[href="/console/approvals"]`)
	o.second.capture("approvals")
	o.second.press("tbody a")
	o.second.sees("#effect", "12 000 FCFA")
	o.second.submit("Le client confirme", "#approve")
	o.second.sees("h1", "Exécuté")
	o.requireBalance(people[0], 50_000)
	o.requireBalance(people[1], 50_000)
}

func (o office) payFile() {
	staff := o.users(money.XAF, 0)
	employer, err := o.api.SandboxOrganization(o.t.Context(), "", orchestratorapi.SandboxOrganizationRequest{Currency: money.XAF, Balance: 900_000})
	require.NoError(o.t, err)
	upload := func(secondAmount string) {
		content := fmt.Sprintf("Téléphone;Nom;Montant\n%s;Un;150 000\n%s;Deux;%s\n", staff[0].Phone, staff[1].Phone, secondAmount)
		o.first.open(o.url + "/bulk-payments")
		o.first.choose("[name=payerAccountId]", employer.AccountID.String())
		o.first.attach("[name=file]", "salaires.csv", content)
		o.first.press("#upload")
	}
	upload("1.500")
	o.first.sees("[role=alert] dt", "3")
	o.first.sees("[role=alert] dd", "is ambiguous")
	o.first.capture("file-faults")

	upload("25 000")
	o.first.sees("main", "FCFA 175,000")
	preview := o.first.address()
	o.first.press("#pay")
	o.first.submit("Salaries", "#propose")
	o.second.open(o.first.address())
	o.second.sees("#effect", "2 bénéficiaires")
	o.second.submit("Conforme", "#approve")
	o.second.sees("h1", "Exécuté")
	o.requireCompleted(preview)
	o.first.open(preview)
	o.first.sees("#progress", "Paid: 2")
	o.first.capture("file")
	o.requireBalance(staff[0], 150_000)
	o.requireBalance(staff[1], 25_000)
}

// requireCompleted asks the API, as the page of a running file reloads itself under the keyboard.
func (o office) requireCompleted(address string) {
	var id orchestratorapi.BulkID
	require.NoError(o.t, id.UnmarshalText([]byte(path.Base(address))))
	require.Eventually(o.t, func() bool {
		file, err := o.api.Bulk(o.t.Context(), id)
		return err == nil && file.Status == orchestratorapi.BulkCompleted
	}, patience, 20*time.Millisecond)
}

// visitEveryPage checks that each is styled, and fits a narrow window.
func (o office) visitEveryPage() {
	people := o.users(money.EUR, 2000_00)
	paid := o.pay(people, "deposit-2027-01", money.EUR, 1250_00, "Deposit")
	require.Eventually(o.t, func() bool {
		intent, err := o.api.Intent(o.t.Context(), paid.ID)
		return err == nil && intent.Status == ledgerapi.IntentSucceeded
	}, patience, 20*time.Millisecond)

	o.second.do(chromedp.EmulateViewport(390, 800))
	for _, page := range [][2]string{
		{"payment", "/search?q=deposit-2027-01"}, {"search", "/search?q=" + people[0].Phone[1:]}, {"accounts", "/accounts"},
		{"account", "/accounts/" + people[0].AccountID.String()}, {"discrepancies", "/discrepancies"}, {"bulk-payments", "/bulk-payments"}, {"overview", "?span=hour"},
	} {
		for width, b := range map[string]browser{"": o.first, "-narrow": o.second} {
			b.open(o.url + page[1])
			b.await(`!document.querySelector("[role=alert]") && getComputedStyle(document.body).display === "grid"`)
			b.await(`document.documentElement.scrollWidth <= innerWidth`)
			b.capture(page[0] + width)
		}
	}
}
