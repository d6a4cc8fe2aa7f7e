package control

// Route names one of Lemonway's operations.
type Route string

// The routes that the simulator serves.
const (
	RouteToken            Route = "POST /oauth/api/v1/oauth/token"
	RouteP2P              Route = "POST /v2/p2p"
	RouteP2PSearch        Route = "GET /v2/p2p"
	RouteP2PByID          Route = "GET /v2/p2p/{id}"
	RouteCreateIndividual Route = "POST /v2/accounts/individual"
	RouteCreateLegal      Route = "POST /v2/accounts/legal"
	RouteAccount          Route = "GET /v2/accounts/{account}"
	RouteRetrieveAccounts Route = "POST /v2/accounts/retrieve"
	RouteBalances         Route = "GET /v2/accounts/balances"
	RouteBalanceHistory   Route = "GET /v2/accounts/{account}/balances/history"
	RouteHistory          Route = "GET /v2/accounts/{account}/transactions"
	RouteBlock            Route = "PUT /v2/accounts/{account}/blocked"
	RouteKYCStatus        Route = "PUT /v2/accounts/kycstatus/{account}"
	RouteCardInit         Route = "POST /v2/moneyins/card/webinit"
	RouteMoneyInSearch    Route = "GET /v2/moneyins"
	RouteWireSearch       Route = "GET /v2/moneyins/bankwire"
	RouteRegisterIBAN     Route = "POST /v2/moneyouts/iban"
	RouteIBANs            Route = "GET /v2/moneyouts/{account}/iban"
	RouteMoneyOut         Route = "POST /v2/moneyouts"
	RouteMoneyOutSearch   Route = "GET /v2/moneyouts"
)

// Routes lists every route that the simulator serves.
func Routes() []Route {
	return []Route{
		RouteToken, RouteP2P, RouteP2PSearch, RouteP2PByID, RouteCreateIndividual, RouteCreateLegal,
		RouteAccount, RouteRetrieveAccounts, RouteBalances, RouteBalanceHistory, RouteHistory, RouteBlock,
		RouteKYCStatus, RouteCardInit, RouteMoneyInSearch, RouteWireSearch, RouteRegisterIBAN, RouteIBANs,
		RouteMoneyOut, RouteMoneyOutSearch,
	}
}

// FaultKind is what goes wrong with a request.
type FaultKind string

// The kinds of fault.
const (
	FaultLatency      FaultKind = "latency"      // Wait for Delay. It adds to any other fault.
	FaultRateLimit    FaultKind = "rateLimit"    // 429, with Retry-After if RetryAfter is set.
	FaultServerError  FaultKind = "serverError"  // HTTPStatus, 500 by default.
	FaultForbidden    FaultKind = "forbidden"    // 403 with an HTML body, as for an unlisted IP address.
	FaultBusinessCode FaultKind = "businessCode" // An error with Code.
	FaultExpiredToken FaultKind = "expiredToken" // 401.
	FaultGarbage      FaultKind = "garbage"      // BodyBytes of text with NUL and invalid UTF-8.
	FaultPending      FaultKind = "pending"      // The P2P stays at status 0 until it is finalised.
	FaultFailed       FaultKind = "failed"       // The P2P is answered, and kept, at status 4.
	FaultReset        FaultKind = "reset"        // The connection is reset; nothing is executed.
	FaultLostReply    FaultKind = "lostReply"    // The request is executed, then the connection is reset.
)

// Fault makes matching requests go wrong. A request suffers every matching latency,
// and the first matching fault of any other kind.
type Fault struct {
	Kind FaultKind `json:"kind" enum:"latency,rateLimit,serverError,forbidden,businessCode,expiredToken,garbage,pending,failed,reset,lostReply"`

	Route       Route   `json:"route,omitempty" doc:"Such as POST /v2/p2p. Default: every route but the token's."`
	Wallet      string  `json:"wallet,omitempty" maxLength:"256" doc:"Only requests that name this wallet, on either side."`
	Reference   string  `json:"reference,omitempty" maxLength:"50" doc:"Only requests with this reference."`
	Skip        int     `json:"skip,omitempty" minimum:"0" doc:"Spare this many matching requests first."`
	Count       int     `json:"count,omitempty" minimum:"0" doc:"Stop after this many hits. Default: never."`
	Probability float64 `json:"probability,omitempty" minimum:"0" maximum:"1" doc:"Hit this share of matching requests. Default: all."`
	Seed        uint64  `json:"seed,omitempty" doc:"The same seed and script give the same sequence of hits."`

	Executed   bool     `json:"executed,omitempty" doc:"Execute the request first, then delay or replace its reply."`
	Delay      Duration `json:"delay,omitempty" doc:"Wait this long. The request is executed even if its caller has left."`
	Code       int      `json:"code,omitempty" minimum:"1" doc:"For businessCode."`
	HTTPStatus int      `json:"httpStatus,omitempty" minimum:"200" maximum:"599" doc:"For serverError, businessCode and garbage."`
	RetryAfter Duration `json:"retryAfter,omitempty" doc:"For rateLimit. Rounded up to seconds."`
	BodyBytes  int      `json:"bodyBytes,omitempty" minimum:"1" maximum:"16777216" doc:"For garbage. Default: 64."`

	Hits int `json:"hits,omitempty" readOnly:"true" doc:"How many requests it has hit."`
}
