package books

import "github.com/ledgerway/ledgerway/simulator/control"

// Code is one of Lemonway's error codes. As an error, it is a refusal that changed no balance.
type Code int

// The codes that the simulator's own rules give.
const (
	CodeInternal            Code = 1
	CodeSenderLimit         Code = 100
	CodeReceiverLimit       Code = 101
	CodeAmountOverLimit     Code = 109
	CodeInsufficientFunds   Code = 110
	CodeSenderStatus        Code = 111
	CodeAuthentication      Code = 120
	CodePhoneFormat         Code = 128
	CodeTransactionNotFound Code = 143
	CodeWalletStatus        Code = 146
	CodeWalletNotFound      Code = 147
	CodeAmountNotAllowed    Code = 151
	CodeWalletExists        Code = 152
	CodeSenderBlocked       Code = 167
	CodeReceiverBlocked     Code = 168
	CodeEmailFormat         Code = 178
	CodeSameWallet          Code = 186
	CodeEmailUsed           Code = 204
	CodeNoApprovedIBAN      Code = 215
	CodeBadInput            Code = 234
	CodeIPFormat            Code = 248
	CodeNameFormat          Code = 252
)

var messages = map[Code]string{
	CodeInternal:            "Internal error",
	CodeSenderLimit:         "Limit amount reached by the sending wallet",
	CodeReceiverLimit:       "Limit amount reached by the receiving wallet",
	CodeAmountOverLimit:     "The amount exceeds the limit",
	CodeInsufficientFunds:   "Insufficient credit",
	CodeSenderStatus:        "Invalid status for the sender",
	CodeAuthentication:      "Authentication error",
	CodePhoneFormat:         "Invalid phone number",
	CodeTransactionNotFound: "Transaction not found",
	CodeWalletStatus:        "Incorrect wallet status",
	CodeWalletNotFound:      "Wallet not found",
	CodeAmountNotAllowed:    "Amount not allowed",
	CodeWalletExists:        "Wallet ID already exists",
	CodeSenderBlocked:       "Sender's wallet blocked for security reasons",
	CodeReceiverBlocked:     "Receiver wallet blocked for security reasons",
	CodeEmailFormat:         "Wrong email format",
	CodeSameWallet:          "You cannot send money to yourself",
	CodeEmailUsed:           "Email already used",
	CodeNoApprovedIBAN:      "No approved IBAN found for this wallet",
	CodeBadInput:            "Bad input data",
	CodeIPFormat:            "Wrong IP format",
	CodeNameFormat:          "Wrong name format",

	187:                          "The amount is higher than the balance",
	control.DefaultDuplicateCode: "Duplicate reference",
}

func (c Code) Error() string {
	if message, known := messages[c]; known {
		return message
	}
	return "Simulated error"
}
