// Package doublespend plays scenarios against a sandbox, and has each round checked as it ends.
package doublespend

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ledgerway/ledgerway/loadtest/internal/check"
	"github.com/ledgerway/ledgerway/loadtest/internal/history"
	"github.com/ledgerway/ledgerway/loadtest/internal/meter"
	"github.com/ledgerway/ledgerway/loadtest/internal/scenario"
	"github.com/ledgerway/ledgerway/loadtest/internal/target"
	"github.com/ledgerway/ledgerway/services/platform/loop"
)

// Config describes a run.
type Config struct {
	scenario.Config `embed:""`

	Scenarios  []string      `name:"scenario" placeholder:"NAME" help:"Play only these."`
	Duration   time.Duration `help:"Go on starting rounds for this long. Without it, each scenario plays one."`
	RoundEvery time.Duration `default:"1s" help:"The least time between the starts of a scenario's rounds."`
	History    string        `placeholder:"FILE" help:"Save the history here, to check it again."`
}

// Result is a run's verdict and figures. Rates count operations, and latencies include their retries.
type Result struct {
	check.Summary
	Seed uint64 `json:"seed,omitzero"`
	// FirstFailure is why the first of the failed requests failed.
	FirstFailure string `json:"firstFailure,omitempty"`
	meter.Reading
}

// Unproven is the result of a run that could not take place.
func Unproven(cause error) Result {
	return Result{Summary: check.Summary{Verdict: check.Inconclusive, Reason: cause.Error()}}
}

func (c Config) chosen() ([]scenario.Scenario, error) {
	if c.Clients < 1 || c.Scale < 1 || c.Scale > 200 || c.Patience <= 0 || c.MaxPINAttempts < 1 {
		return nil, errors.New("--clients, --patience and --max-pin-attempts must be positive, and --scale from 1 to 200")
	}
	var names []string
	var chosen []scenario.Scenario
	for _, one := range scenario.All {
		if names = append(names, one.Name); len(c.Scenarios) == 0 || slices.Contains(c.Scenarios, one.Name) {
			chosen = append(chosen, one)
		}
	}
	for _, name := range c.Scenarios {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("--scenario: %q is not one of %s", name, strings.Join(names, ", "))
		}
	}
	return chosen, nil
}

// Run plays the scenarios side by side. When ctx ends, the rounds in progress are still finished and checked.
func Run(ctx context.Context, sandbox *target.Sandbox, config Config, measure *meter.Meter) (result Result, err error) {
	scenarios, err := config.chosen()
	if err != nil {
		return result, err
	}
	var saved *history.File
	if config.History != "" {
		if saved, err = history.NewFile(config.History); err != nil {
			return result, err
		}
		defer func() { err = saved.Close() }()
	}
	stage := scenario.Stage{Config: config.Config, Reach: sandbox.Reach, Meter: measure}
	started := measure.Start()
	ctx, cancel := context.WithTimeout(ctx, config.Duration)
	defer cancel()
	var mu sync.Mutex
	var players sync.WaitGroup
	for _, one := range scenarios {
		players.Go(func() {
			for round := 1; round == 1 || ctx.Err() == nil; round++ {
				trial := one.Play(context.WithoutCancel(ctx), stage, round)
				if saved != nil {
					saved.Add(trial)
				}
				findings := check.Trial(trial)
				mu.Lock()
				result.Add(trial, findings)
				mu.Unlock()
				if trial.Skipped != "" && trial.Operations == 0 {
					return
				}
				loop.Sleep(ctx, config.RoundEvery-time.Since(trial.Started))
			}
		})
	}
	players.Wait()
	if _, _, first := measure.Counts(); first != nil {
		result.FirstFailure = first.Error()
	}
	result.Seed, result.Reading = config.Seed, measure.Read(time.Since(started))
	return result, nil
}

// Recheck judges a saved history.
func Recheck(path string) (result Result, err error) {
	result = Unproven(errors.New("the history is empty"))
	err = history.Each(path, func(trial *history.Trial) { result.Add(trial, check.Trial(trial)) })
	return result, err
}
