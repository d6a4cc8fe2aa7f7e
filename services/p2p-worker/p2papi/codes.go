package p2papi

import "github.com/ledgerway/ledgerway/services/platform/problem"

// Refusals that depend on the state of things, with status 422. Each is stored under the
// request's key. The ledger's refusals of a hold, such as insufficient_funds, are passed on too.
const (
	CodeWalletNotLinked  problem.Code = "wallet_not_linked"
	CodeWalletDeleted    problem.Code = "wallet_deleted"
	CodeWalletInUse      problem.Code = "wallet_in_use" // it still has money, bricks or payments in flight
	CodeProviderRefused  problem.Code = "provider_refused"
	CodeOutOfStock       problem.Code = "out_of_stock"
	CodeNotEnoughBricks  problem.Code = "not_enough_bricks"
	CodeRefundExceedsTax problem.Code = "refund_exceeds_tax"
)

// Refusals of a step that is not allowed from where things stand, with status 409. They are not stored.
const (
	CodeIllegalTransition problem.Code = "illegal_transition"
	CodeAlreadyLinked     problem.Code = "already_linked"
	CodeAlreadyExists     problem.Code = "already_exists" // the same id or occasion, on other terms
	CodeAttemptInProgress problem.Code = "attempt_in_progress"
	CodePipelinePaused    problem.Code = "pipeline_paused"
)
