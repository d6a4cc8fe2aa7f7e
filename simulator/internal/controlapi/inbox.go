package controlapi

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/ledgerway/ledgerway/simulator/control"
)

type sendSMSInput struct{ Body control.SMS }

type listSMSInput struct {
	To string `query:"to" doc:"Everyone's when left out."`
}

func (a *API) mountInbox() {
	huma.Register(a.huma, operation("sendSMS", http.MethodPost, "/sms", "Put a message in the inbox"),
		func(_ context.Context, in *sendSMSInput) (*struct{}, error) {
			in.Body.At = time.Now().UTC()
			a.inbox.Add(in.Body)
			return nil, nil
		})
	huma.Register(a.huma, operation("listSMS", http.MethodGet, "/sms", "List the latest messages, oldest first"),
		func(_ context.Context, in *listSMSInput) (*output[[]control.SMS], error) {
			wanted := bareNumber(in.To)
			return &output[[]control.SMS]{slices.DeleteFunc(a.inbox.Items(), func(sms control.SMS) bool {
				return in.To != "" && bareNumber(sms.To) != wanted
			})}, nil
		})
}

// bareNumber drops the leading plus, which becomes a space when it is typed into a URL as it is.
func bareNumber(number string) string { return strings.TrimLeft(number, "+ ") }
