package main

import (
	"context"
	"errors"
	"os"

	"github.com/ledgerway/ledgerway/loadtest/internal/check"
	"github.com/ledgerway/ledgerway/loadtest/internal/doublespend"
	"github.com/ledgerway/ledgerway/loadtest/internal/meter"
	"github.com/ledgerway/ledgerway/loadtest/internal/report"
	"github.com/ledgerway/ledgerway/loadtest/internal/target"
)

type doubleSpendCommand struct {
	Target target.Config      `embed:""`
	Play   doublespend.Config `embed:""`
	Limits report.Limits      `embed:""`
	Files  report.Files       `embed:""`
}

func (c doubleSpendCommand) Run(ctx context.Context) error {
	sandbox, err := target.Connect(ctx, c.Target)
	if err != nil {
		return conclude(doublespend.Unproven(err), report.Limits{}, c.Files)
	}
	measure := meter.New()
	stop := measure.Show(os.Stderr, "operations")
	result, err := doublespend.Run(ctx, sandbox, c.Play, measure)
	stop()
	return conclude(despite(result, err), c.Limits, c.Files)
}

type checkCommand struct {
	History string       `arg:"" help:"A file saved by double-spend --history."`
	Files   report.Files `embed:""`
}

func (c checkCommand) Run() error {
	return conclude(despite(doublespend.Recheck(c.History)), report.Limits{}, c.Files)
}

// despite lets an error undo a pass, but never hide an anomaly.
func despite(result doublespend.Result, err error) doublespend.Result {
	if err != nil && result.Verdict != check.Fail {
		result.Verdict, result.Reason = check.Inconclusive, err.Error()
	}
	return result
}

func conclude(result doublespend.Result, limits report.Limits, files report.Files) error {
	thresholds, missed := limits.Judge(result.Reading, result.FailedRequests)
	if missed != "" && result.Verdict == check.Pass {
		result.Verdict, result.Reason = check.Fail, missed
	}
	found := report.Report{
		Title: "Ledgerway double-spend", Verdict: result.Verdict, Reason: result.Reason,
		Unit: "operations", Done: result.Operations, Failed: result.FailedRequests, Reading: result.Reading,
		Scenarios: result.Scenarios, Thresholds: thresholds, Anomalies: result.Anomalies, Result: result,
	}
	found.Print(os.Stdout)
	err := files.Write(found)
	switch {
	case result.Verdict == check.Fail:
		return errors.Join(errors.New(result.Reason), err)
	case result.Verdict == check.Inconclusive:
		return unproven{errors.Join(errors.New(result.Reason), err)}
	case err != nil:
		return unproven{err}
	}
	return nil
}

// unproven keeps a run that showed nothing from passing for one that found an anomaly.
type unproven struct{ error }

func (unproven) ExitCode() int { return 2 }
