package api

import (
	"context"
	"net/http"

	"github.com/ledgerway/ledgerway/services/orchestrator/internal/auth"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/payments"
	"github.com/ledgerway/ledgerway/services/orchestrator/internal/route"
	"github.com/ledgerway/ledgerway/services/orchestrator/orchestratorapi"
	"github.com/ledgerway/ledgerway/services/platform/idempotency"
)

type picture struct {
	ContentType string `header:"Content-Type"`
	Body        []byte `contentType:"image/png"`
}

// Recipients adds QR codes, and the look-up of a client by one or by phone number.
func Recipients(r *route.Router, service *payments.Service) {
	route.Write[orchestratorapi.Recipient](r, route.Op{
		ID: "resolve-recipient", Path: "/v1/recipients/resolve", Roles: auth.Users, Summary: "Find a client by phone number or QR code",
		Description: "Look-ups are rate-limited, those that find nobody included.",
	}, func(ctx context.Context, call auth.Call, in *route.Body[orchestratorapi.ResolveRequest]) (idempotency.Reply, error) {
		return service.Resolve(ctx, call, in.Body)
	})
	route.Read(r, route.Op{
		ID: "read-receiving-code", Path: "/v1/me/qr-code", Roles: auth.Clients, Summary: "Read one's receiving QR code",
		Description: "It only identifies its owner, and never changes.",
	}, func(ctx context.Context, call auth.Call, _ *route.None) (orchestratorapi.QRCode, error) {
		return service.ReceivingCode(ctx, call)
	})
	route.Download(r, route.Op{ID: "draw-receiving-code", Path: "/v1/me/qr-code.png", Roles: auth.Clients, Summary: "Get one's receiving QR code as a picture"},
		func(ctx context.Context, call auth.Call, _ *route.None) (*picture, error) {
			code, err := service.ReceivingCode(ctx, call)
			return &picture{ContentType: "image/png", Body: code.PNG}, err
		})
	route.Write[orchestratorapi.QRCode](r, route.Op{
		ID: "make-cash-out-code", Path: "/v1/me/cash-out-codes", Roles: auth.Clients, Status: http.StatusCreated, Summary: "Consent to one cash-out",
		Description: "For two minutes, the code lets an agent cash out exactly this amount, once, with no OTP.",
	}, func(ctx context.Context, call auth.Call, in *route.Body[orchestratorapi.CashOutCodeRequest]) (idempotency.Reply, error) {
		return service.CashOutCode(ctx, call, in.Body)
	})
}
