package directkit

import (
	"bytes"
	"cmp"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/books"
)

// response is what goes back. With no status, the connection is reset instead.
type response struct {
	status     int
	code       books.Code
	json       any
	html       []byte
	retryAfter time.Duration
}

func (r response) write(c *gin.Context) {
	if r.retryAfter > 0 {
		c.Header("Retry-After", strconv.Itoa(int((r.retryAfter+time.Second-1)/time.Second)))
	}
	switch {
	case r.status == 0:
		resetConnection(c)
	case r.html != nil:
		c.Data(r.status, "text/html", r.html)
	default:
		c.JSON(r.status, r.json)
	}
}

func resetConnection(c *gin.Context) {
	conn, _, err := c.Writer.Hijack()
	if err != nil {
		panic(http.ErrAbortHandler) // HTTP/2 resets the stream.
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0) // Should this fail, the caller sees a close instead of a reset.
	}
	conn.Close()
}

type errorBody struct {
	Code    books.Code `json:"code"`
	Message string     `json:"message"`
}

// refusal is a business error, which Lemonway wraps and sends with HTTP 200.
func refusal(code books.Code, status int) response {
	return response{status: cmp.Or(status, http.StatusOK), code: code, json: gin.H{"error": errorBody{code, code.Error()}}}
}

// rejection is a request turned away at the door. Lemonway does not wrap these.
type rejection struct {
	status int
	body   errorBody
}

func (r *rejection) Error() string { return r.body.Message }

func (r *rejection) response() response {
	return response{status: r.status, code: r.body.Code, json: r.body}
}

func badInput(format string, args ...any) *rejection {
	return &rejection{http.StatusBadRequest, errorBody{books.CodeBadInput, fmt.Sprintf(format, args...)}}
}

var errUnauthorized = &rejection{http.StatusUnauthorized, errorBody{books.CodeAuthentication, "The credential is missing, wrong or expired"}}

func tooManyRequests(retryAfter time.Duration) response {
	return response{status: http.StatusTooManyRequests, json: gin.H{"message": "Too many requests"}, retryAfter: retryAfter}
}

// faultyResponse returns the response that the call's fault puts in place of the true one, if it does.
func (c *call) faultyResponse() (response, bool) {
	switch fault := c.fault; fault.Kind {
	case control.FaultRateLimit:
		return tooManyRequests(time.Duration(fault.RetryAfter)), true
	case control.FaultServerError:
		return errorPage(cmp.Or(fault.HTTPStatus, http.StatusInternalServerError)), true
	case control.FaultForbidden:
		return errorPage(http.StatusForbidden), true
	case control.FaultBusinessCode:
		return refusal(books.Code(fault.Code), cmp.Or(fault.HTTPStatus, c.world.Books.Settings().RefusalHTTPStatus)), true
	case control.FaultExpiredToken:
		return errUnauthorized.response(), true
	case control.FaultGarbage:
		const noise = "{\"transaction\":\x00\xff\xfe<garbage>"
		size := cmp.Or(fault.BodyBytes, 64)
		return response{status: cmp.Or(fault.HTTPStatus, http.StatusOK), html: bytes.Repeat([]byte(noise), size/len(noise)+1)[:size]}, true
	case control.FaultReset, control.FaultLostReply:
		return response{}, true
	default:
		return response{}, false
	}
}

func errorPage(status int) response {
	return response{status: status, html: fmt.Appendf(nil, "<html><body><h1>%d %s</h1></body></html>", status, http.StatusText(status))}
}
