package simulator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/simulator/control"
)

func TestRepeatedReference(t *testing.T) {
	const refused, hour = control.DefaultDuplicateCode, control.Duration(time.Hour)
	// Each case first pays 6000 of alice's 10000.
	for name, c := range map[string]struct {
		settings control.Settings
		wait     time.Duration
		repeat   object
		code, id int
		bobHas   int
	}{
		"refused by default": {repeat: transfer("alice", "bob", 6000, "r"), code: refused, bobHas: 6000},
		"refused with another code": {
			settings: control.Settings{DuplicateCode: 304},
			repeat:   transfer("alice", "bob", 1, "r"), code: 304, bobHas: 6000,
		},
		"answered with the original": {
			settings: control.Settings{DuplicateReference: control.DuplicateOriginal},
			repeat:   transfer("alice", "bob", 1, "r"), id: 1, bobHas: 6000,
		},
		"executed twice": {
			settings: control.Settings{DuplicateReference: control.DuplicateExecute},
			repeat:   transfer("alice", "bob", 1, "r"), id: 2, bobHas: 6001,
		},
		"refused for its other amount": {
			settings: control.Settings{DuplicateReference: control.DuplicateOriginal, DuplicateMismatch: control.DuplicateRefuse},
			repeat:   transfer("alice", "bob", 1, "r"), code: refused, bobHas: 6000,
		},
		"not a mismatch": {
			settings: control.Settings{DuplicateReference: control.DuplicateOriginal, DuplicateMismatch: control.DuplicateRefuse},
			repeat:   transfer("alice", "bob", 6000, "r"), id: 1, bobHas: 6000,
		},
		"refused for funds first": {
			settings: control.Settings{DuplicateCheckedLast: true},
			repeat:   transfer("alice", "bob", 6000, "r"), code: 110, bobHas: 6000,
		},
		"from another wallet": {repeat: transfer("bob", "alice", 1, "r"), code: refused, bobHas: 6000},
		"from another wallet, in its own scope": {
			settings: control.Settings{ReferencePerWallet: true},
			repeat:   transfer("bob", "alice", 1, "r"), id: 2, bobHas: 5999,
		},
		"within the retention": {
			settings: control.Settings{ReferenceRetention: hour},
			repeat:   transfer("alice", "bob", 1, "r"), code: refused, bobHas: 6000,
		},
		"after the retention": {
			settings: control.Settings{ReferenceRetention: hour}, wait: 2 * time.Hour,
			repeat: transfer("alice", "bob", 1, "r"), id: 2, bobHas: 6001,
		},
		"too soon to be noticed": {
			settings: control.Settings{DuplicateBlindWindow: hour},
			repeat:   transfer("alice", "bob", 1, "r"), id: 2, bobHas: 6001,
		},
		"after the blind window": {
			settings: control.Settings{DuplicateBlindWindow: hour}, wait: 2 * time.Hour,
			repeat: transfer("alice", "bob", 1, "r"), code: refused, bobHas: 6000,
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := start(t, c.settings)
			p.pay(6000, "r").ok()
			p.advance(c.wait)
			got := p.post("/p2p", c.repeat)
			require.Equal(t, c.code, got.code())
			if c.code == 0 {
				assert.Equal(t, c.id, got.number("transaction.id"))
			}
			p.requireBobHas(c.bobHas)
		})
	}
}

func TestAFailedAttemptsReference(t *testing.T) {
	for name, c := range map[string]struct {
		settings  control.Settings
		statuses  []int
		retryCode int
	}{
		"is free":           {control.Settings{}, []int{}, 0},
		"is free, and seen": {control.Settings{RefusalsVisible: true}, []int{4}, 0},
		"is consumed":       {control.Settings{FailureConsumesReference: true}, []int{}, control.DefaultDuplicateCode},
		"repeats its refusal": {
			control.Settings{FailureConsumesReference: true, DuplicateReference: control.DuplicateOriginal}, []int{}, 110,
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := start(t, c.settings)
			p.script(control.Fault{Kind: control.FaultBusinessCode, Code: 110, Reference: "scripted", Count: 1})
			for reference, amount := range map[string]int{"real": 10_001, "scripted": 1} {
				require.Equal(t, 110, p.pay(amount, reference).code())
				assert.Equal(t, c.statuses, p.get("/p2p?reference="+reference).numbers("transactions.value.status"))
				assert.Equal(t, c.retryCode, p.pay(1, reference).code())
			}
		})
	}
}
