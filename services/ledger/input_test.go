package ledger_test

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/httpapi"
	"github.com/ledgerway/ledgerway/services/platform/money"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

func TestBadTransferNamesTheFieldAndWritesNothing(t *testing.T) {
	f := start(t)
	payer, payee, xof := f.xaf(1000), f.xaf(0), f.open(ledgerapi.OwnerUser, ledgerapi.AccountMain, money.XOF)
	quote := func(text any) string { return fmt.Sprintf(`"%v"`, text) }
	before := f.written()
	for _, test := range []struct{ member, value, field string }{
		{"amount", "0", ""}, {"amount", "-1", ""}, {"amount", "1.5", ""}, {"amount", "1e30", ""}, {"amount", "1e2", ""},
		{"amount", `"1000"`, ""}, {"amount", "9223372036854775808", ""}, {"amount", "1000000000000001", ""},
		{"amount", "null", ""}, {"amount", "", ""}, {"amount", `1,"amount":2`, ""}, {"Amount", "2", ""}, {"fee", "-1", ""},
		{"payeeAccountId", quote(payer), ""}, {"payeeAccountId", quote(xof), ""}, {"payeeAccountId", `"bob"`, ""},
		{"payerAccountId", quote(uuid.New()), ""}, {"payerAccountId", quote(uuid.Nil), ""},
		{"currency", `"USD"`, ""}, {"currency", `"EUR"`, ""}, {"type", `"REVERSAL"`, ""}, {"type", `"gift card"`, ""},
		{"description", `"a\u0000b"`, ""}, {"description", `"\ud800"`, ""}, {"description", "\"\xff\"", ""},
		{"description", quote(strings.Repeat("é", 501)), ""},
		{"metadata", `{"a":["\u0000"]}`, "metadata.a[0]"}, {"metadata", `{"a":"\udc00"}`, "metadata.a"}, {"metadata", `[]`, ""},
		{"metadata", `{"a":` + quote(strings.Repeat("x", 4096)) + `}`, ""}, {"metadata", `{"a":[[[[[[[[1]]]]]]]]}`, ""},
		{"metadata", `{"a":12345678901234567890}`, ""}, {"metadata", `{"a":1e999}`, "metadata.a"},
		{"commissions", `[{"accountId":` + quote(xof) + `,"amount":1}]`, "commissions[0].accountId"},
		{"limits", `[{"kind":"daily","accountId":` + quote(payer) + `,"name":"n","max":1,"timeZone":"Mars/Olympus"}]`, "limits[0].timeZone"},
		{"limits", `[{"kind":"daily","accountId":` + quote(uuid.New()) + `,"name":"n","max":1}]`, "limits[0].accountId"},
	} {
		members := map[string]string{"payerAccountId": quote(payer), "payeeAccountId": quote(payee), "currency": `"XAF"`, "amount": "1"}
		members[test.member] = test.value
		var parts []string
		for name, value := range members {
			if value != "" {
				parts = append(parts, quote(name)+":"+value)
			}
		}
		status, reply := f.post("alice", uuid.NewString(), "/transfers", "{"+strings.Join(parts, ",")+"}")

		var refusal problem.Problem
		require.NoError(t, json.Unmarshal([]byte(reply), &refusal))
		assert.Contains(t, []int{http.StatusBadRequest, http.StatusUnprocessableEntity}, status, reply)
		if assert.NotEmpty(t, refusal.Errors, "%s = %.40s", test.member, test.value) {
			assert.Equal(t, cmp.Or(test.field, test.member), refusal.Errors[0].Field, "%.40s: %s", test.value, reply)
		}
	}
	assert.Equal(t, before, f.written())
}

func TestRequestsPastALimitOrWithoutATokenAreRefused(t *testing.T) {
	f := start(t, func(config *ledger.Config) {
		config.ServiceTokens = append(httpapi.ServiceTokens{"the-next-service-token"}, config.ServiceTokens...)
	})
	account := "/accounts/" + treasury.String()
	body := encode(transfer(treasury, fees, 1))
	before := f.written()
	for _, test := range []struct {
		method, path, body string
		headers            []string
		status             int
		mention            string
	}{
		{"POST", "/transfers", body, nil, 422, "X-Idempotency-Key"},
		{"POST", "/transfers", body, []string{"X-Idempotency-Key", strings.Repeat("k", 256)}, 422, "X-Idempotency-Key"},
		{"POST", "/transfers", body, []string{"X-Idempotency-Key", "k", "X-Actor", "\xff"}, 422, "X-Actor"},
		{"POST", "/transfers", body, []string{"X-Idempotency-Key", "k", "X-Client-Ip", "nowhere"}, 422, "X-Client-Ip"},
		{"POST", "/transfers", body, []string{"X-Idempotency-Key", "k", "Content-Type", "text/plain"}, 415, "application/json"},
		{"POST", "/transfers", body + strings.Repeat(" ", 64<<10), []string{"X-Idempotency-Key", "k"}, 413, "too_large"},
		{"POST", "/transfer-batches", strings.Repeat(" ", 8<<20+1), nil, 413, "too_large"},
		{"POST", "/transfers", body, []string{"Authorization", "Bearer not-the-service-token"}, 401, "unauthenticated"},
		{"POST", "/wallets", `{"ownerType":"user","ownerId":"u","accounts":[{"type":"treasury","currency":"XAF"}]}`, nil, 422, "accounts[0].type"},
		{"GET", account, "", []string{"Authorization", ""}, 401, "unauthenticated"},
		{"GET", account, "", []string{"Authorization", "bearer the-next-service-token"}, 200, "treasury"},
		{"GET", account + "/entries?limit=1001", "", nil, 422, "limit"},
		{"GET", account + "/entries?cursor=x", "", nil, 422, "cursor"},
		{"GET", account + "/entries?form=2026-01-01T00:00:00Z", "", nil, 422, "form"},
		{"GET", account + "/balance?at=yesterday", "", nil, 422, "at"},
		{"GET", "/wallets?ownerType=user&ownerId=%00", "", nil, 422, "ownerId"},
		{"GET", "/transactions?reference=NXPTX", "", nil, 422, "reference"},
		{"GET", "/transactions?reference=NXPTX260101AAAAAAA", "", nil, 404, "not_found"},
		{"GET", "/accounts/" + uuid.NewString() + "/entries", "", nil, 404, "not_found"},
		{"GET", "/accounts/7", "", nil, 422, `"id"`},
		{"DELETE", account, "", nil, 405, "no_route"},
	} {
		status, reply := f.send(test.method, ledgerapi.Prefix+test.path, test.body, test.headers...)
		assert.Equal(t, test.status, status, "%s %s: %s", test.method, test.path, reply)
		assert.Contains(t, reply, test.mention)
	}
	assert.Equal(t, before, f.written())
}
