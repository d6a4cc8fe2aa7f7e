package orchestratorapi

import "github.com/ledgerway/ledgerway/services/platform/problem"

// Codes of the orchestrator's own refusals. The ledger's, such as insufficient_funds, pass through.
const (
	CodeNotEnrolled     problem.Code = "not_enrolled"
	CodeAlreadyEnrolled problem.Code = "already_enrolled"
	CodePhoneTaken      problem.Code = "phone_taken"

	CodePINNotSet     problem.Code = "pin_not_set"
	CodePINAlreadySet problem.Code = "pin_already_set"
	CodeWrongPIN      problem.Code = "wrong_pin"
	CodePINLocked     problem.Code = "pin_locked"
	CodeWrongOTP      problem.Code = "wrong_otp"
	CodeOTPLocked     problem.Code = "otp_locked"
	CodeOTPExpired    problem.Code = "otp_expired"
	CodeRateLimited   problem.Code = "rate_limited"

	CodeAmountOutOfRange    problem.Code = "amount_out_of_range"
	CodeRestricted          problem.Code = "restricted"
	CodeCurrencyUnavailable problem.Code = "currency_unavailable"

	CodeVelocityExceeded problem.Code = "velocity_exceeded"
	CodeSplitDeposits    problem.Code = "split_deposits"
	CodeRoundTrip        problem.Code = "round_trip"
	CodeRiskRefused      problem.Code = "risk_refused"
	CodeRiskUnavailable  problem.Code = "risk_unavailable"
	CodeSMSUnavailable   problem.Code = "sms_unavailable"

	CodeNotASandbox   problem.Code = "not_a_sandbox"
	CodeNotConfigured problem.Code = "not_configured"
)
