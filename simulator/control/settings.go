package control

import (
	"fmt"
	"time"
)

// Duration is a time.Duration that is written as text, such as "200ms" or "24h".
type Duration time.Duration

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) {
	return []byte(time.Duration(d).String()), nil
}

// UnmarshalText implements encoding.TextUnmarshaler. It refuses negative durations.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil {
		return err
	}
	if parsed < 0 {
		return fmt.Errorf("duration %q is negative", text)
	}
	*d = Duration(parsed)
	return nil
}

// DuplicateMode is what happens to a P2P whose reference has been used.
type DuplicateMode string

// The answers to a repeated reference.
const (
	DuplicateRefuse   DuplicateMode = "refuse"   // Answer with Settings.DuplicateCode.
	DuplicateOriginal DuplicateMode = "original" // Answer as the first attempt was, and move nothing.
	DuplicateExecute  DuplicateMode = "execute"  // Move the money again.
)

// DefaultDuplicateCode refuses a repeated reference. Lemonway's real code, if it has one, is unknown.
const DefaultDuplicateCode = 348

// WebhookFormat is how a notification is sent.
type WebhookFormat string

// The formats that Lemonway's dashboard offers.
const (
	WebhookJSON WebhookFormat = "json"
	WebhookForm WebhookFormat = "form"
	WebhookGet  WebhookFormat = "get"
)

// Settings choose among the behaviours that Lemonway does not document. The zero value is the default.
type Settings struct {
	DuplicateReference       DuplicateMode `json:"duplicateReference,omitempty" enum:"refuse,original,execute" doc:"What a repeated reference does. Default: refuse."`
	DuplicateMismatch        DuplicateMode `json:"duplicateMismatch,omitempty" enum:"refuse,original,execute" doc:"The same, when the repeat has other wallets or another amount. Default: as duplicateReference."`
	DuplicateCode            int           `json:"duplicateCode,omitempty" minimum:"1" doc:"The code that refuses a repeat. Default: 348."`
	DuplicateCheckedLast     bool          `json:"duplicateCheckedLast,omitempty" doc:"Wallets, limits and funds are checked before the reference."`
	DuplicateBlindWindow     Duration      `json:"duplicateBlindWindow,omitempty" doc:"A repeat this soon after the first goes unnoticed, as simultaneous ones might."`
	FailureConsumesReference bool          `json:"failureConsumesReference,omitempty" doc:"A failed attempt makes the next one a repeat."`
	ReferencePerWallet       bool          `json:"referencePerWallet,omitempty" doc:"References are unique per debited wallet only."`
	ReferenceRetention       Duration      `json:"referenceRetention,omitempty" doc:"A reference is free again after this long. Default: never."`

	SearchLag           Duration `json:"searchLag,omitempty" doc:"Searches and histories leave out P2Ps younger than this."`
	SearchMissIsEmpty   bool     `json:"searchMissIsEmpty,omitempty" doc:"A search that finds nothing gives an empty list, not error 143."`
	SearchBySubstring   bool     `json:"searchBySubstring,omitempty" doc:"A P2P search matches every reference that contains the text. It then scans."`
	RefusalsVisible     bool     `json:"refusalsVisible,omitempty" doc:"Refused P2Ps appear in searches, at status 4."`
	NewestFirst         bool     `json:"newestFirst,omitempty" doc:"Transactions are listed newest first."`
	MaxPageSize         int      `json:"maxPageSize,omitempty" minimum:"1" doc:"Longer lists are cut into pages, asked for or not."`
	HistoryP2PAsMoneyIn bool     `json:"historyP2PAsMoneyIn,omitempty" doc:"In an account's history, P2Ps use the money-in scale, where 0 is success."`

	RefusalHTTPStatus     int            `json:"refusalHTTPStatus,omitempty" enum:"200,400,403" doc:"The HTTP status of a business error. Default: 200."`
	InsufficientFundsCode int            `json:"insufficientFundsCode,omitempty" enum:"110,187" doc:"Default: 110."`
	MinAmount             Cents          `json:"minAmount,omitempty" minimum:"1" doc:"The smallest P2P. Default: 1."`
	ForbiddenCharacters   string         `json:"forbiddenCharacters,omitempty" maxLength:"100" doc:"Characters refused in a P2P's wallet ids, comment and reference."`
	CommentInUTF16        bool           `json:"commentInUTF16,omitempty" doc:"A P2P's comment is measured in UTF-16 units, so an emoji counts twice."`
	SenderStatuses        []WalletStatus `json:"senderStatuses,omitempty" maxItems:"20" doc:"Default: -1, 5, 6, 7, 13, 14, 15, 16."`
	ReceiverStatuses      []WalletStatus `json:"receiverStatuses,omitempty" maxItems:"20" doc:"Default: the same list."`
	Limits                []Limit        `json:"limits,omitempty" maxItems:"20" doc:"Default: none."`
	IBANsNeedApproval     bool           `json:"ibansNeedApproval,omitempty" doc:"A new IBAN stays at status 4 until the control API approves it."`

	RequestsPerSecond int `json:"requestsPerSecond,omitempty" minimum:"1" doc:"More than this in one second get 429."`
	MaxInFlight       int `json:"maxInFlight,omitempty" minimum:"1" doc:"More than this at once get 429."`

	TokenLifetime Duration `json:"tokenLifetime,omitempty" doc:"Read from the default world only. Default: 1h."`
	RotateTokens  bool     `json:"rotateTokens,omitempty" doc:"Read from the default world only. Asking again revokes the token and gives a new one."`

	WebhookURL    string        `json:"webhookURL,omitempty" pattern:"^https?://[^/\\s]\\S*$" patternDescription:"an http or https URL" maxLength:"2000" doc:"Default: the one given at start, if any."`
	WebhookFormat WebhookFormat `json:"webhookFormat,omitempty" enum:"json,form,get" doc:"Default: json."`
}

// Limit caps the P2Ps of the wallets in one status. A zero cap is no cap.
type Limit struct {
	Status          WalletStatus `json:"status,omitempty" doc:"Every wallet when left out."`
	MaxAmount       Cents        `json:"maxAmount,omitempty" minimum:"1" doc:"For one P2P sent."`
	DailyCount      int          `json:"dailyCount,omitempty" minimum:"1" doc:"P2Ps in 24 hours, in each direction."`
	DailyAmount     Cents        `json:"dailyAmount,omitempty" minimum:"1" doc:"Cents in 24 hours, in each direction."`
	MonthlyReceived Cents        `json:"monthlyReceived,omitempty" minimum:"1" doc:"Cents received in 30 days, money-in included."`
}

// Clock is a world's time.
type Clock struct {
	Now time.Time `json:"now"`
}

// ClockMove moves a world's time forward.
type ClockMove struct {
	Advance Duration `json:"advance"`
}
