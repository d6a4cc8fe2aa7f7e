// Package faults decides which requests go wrong.
package faults

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/ledgerway/ledgerway/simulator/control"
)

const maxFaults = 10_000

// Script is an ordered list of faults. Its zero value is empty, and safe for concurrent use.
type Script struct {
	mu      sync.Mutex
	rules   []*rule
	cleared chan struct{}
}

type rule struct {
	control.Fault
	seen int
	dice *rand.Rand
}

// Plan is what one request must suffer.
type Plan struct {
	// Fault has no Kind when the request is at most delayed.
	Fault                   control.Fault
	DelayBefore, DelayAfter time.Duration
	// Cleared is closed when the script is, which ends the delays.
	Cleared <-chan struct{}
}

// Add appends all the faults or, if one makes no sense, none.
func (s *Script) Add(faults []control.Fault) error {
	for i, fault := range faults {
		if err := check(fault); err != nil {
			return fmt.Errorf("fault %d: %w", i, err)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.rules)+len(faults) > maxFaults {
		return fmt.Errorf("a script holds at most %d faults; clear it first", maxFaults)
	}
	if s.cleared == nil {
		s.cleared = make(chan struct{})
	}
	for _, fault := range faults {
		fault.Hits = 0
		fault.Executed = fault.Executed || fault.Kind == control.FaultLostReply
		// The position keeps two faults with one seed from always drawing the same numbers.
		dice := rand.New(rand.NewPCG(fault.Seed, uint64(len(s.rules))))
		s.rules = append(s.rules, &rule{Fault: fault, dice: dice})
	}
	return nil
}

func check(fault control.Fault) error {
	switch {
	case fault.Route != "" && !slices.Contains(control.Routes(), fault.Route):
		return fmt.Errorf("route must be one of %q", control.Routes())
	case fault.Kind == control.FaultLatency && fault.Delay == 0:
		return errors.New("delay is required for latency")
	case fault.Kind == control.FaultBusinessCode && fault.Code == 0:
		return errors.New("code is required for businessCode")
	case onlyForP2P(fault.Kind) && fault.Route != "" && fault.Route != control.RouteP2P:
		return fmt.Errorf("route must be %q for %s", control.RouteP2P, fault.Kind)
	}
	return nil
}

func onlyForP2P(kind control.FaultKind) bool {
	return kind == control.FaultPending || kind == control.FaultFailed
}

// List returns the faults with their hits so far.
func (s *Script) List() []control.Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	faults := make([]control.Fault, len(s.rules))
	for i, rule := range s.rules {
		faults[i] = rule.Fault
	}
	return faults
}

// Clear empties the script.
func (s *Script) Clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cleared != nil {
		close(s.cleared)
	}
	s.rules, s.cleared = nil, nil
}

// Draw counts a request against the script and says what happens to it.
func (s *Script) Draw(request *control.Request) Plan {
	s.mu.Lock()
	defer s.mu.Unlock()
	plan := Plan{Cleared: s.cleared}
	for _, rule := range s.rules {
		exclusive := rule.Kind != control.FaultLatency
		if exclusive && plan.Fault.Kind != "" || !rule.matches(request) || !rule.strikes() {
			continue
		}
		if exclusive {
			plan.Fault = rule.Fault
		}
		if rule.Executed {
			plan.DelayAfter += time.Duration(rule.Delay)
		} else {
			plan.DelayBefore += time.Duration(rule.Delay)
		}
	}
	return plan
}

func (r *rule) matches(request *control.Request) bool {
	return (r.Route == request.Route || r.Route == "" && request.Route != control.RouteToken) &&
		(!onlyForP2P(r.Kind) || request.Route == control.RouteP2P) &&
		(r.Wallet == "" || r.Wallet == request.Wallet || r.Wallet == request.CreditWallet) &&
		(r.Reference == "" || r.Reference == request.Reference)
}

func (r *rule) strikes() bool {
	r.seen++
	if r.seen <= r.Skip || r.Count > 0 && r.Hits >= r.Count || r.Probability > 0 && r.dice.Float64() >= r.Probability {
		return false
	}
	r.Hits++
	return true
}
