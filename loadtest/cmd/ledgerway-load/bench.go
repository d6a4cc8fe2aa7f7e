package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/ledgerway/ledgerway/loadtest/internal/bench"
	"github.com/ledgerway/ledgerway/loadtest/internal/check"
	"github.com/ledgerway/ledgerway/loadtest/internal/meter"
	"github.com/ledgerway/ledgerway/loadtest/internal/report"
	"github.com/ledgerway/ledgerway/loadtest/internal/target"
)

type benchCommand struct {
	Target target.Config `embed:""`
	Bench  bench.Config  `embed:""`
	Limits report.Limits `embed:""`
	Files  report.Files  `embed:""`
}

func (c benchCommand) Run(ctx context.Context) error {
	sandbox, err := target.Connect(ctx, c.Target)
	if err != nil {
		return err
	}
	measure := meter.New()
	stop := measure.Show(os.Stderr, "payments")
	result, err := bench.Run(ctx, sandbox, c.Bench, measure)
	stop()
	if err != nil {
		return err
	}
	fmt.Println(result)

	found := report.Report{
		Title: "Ledgerway bench, " + string(result.Workload), Verdict: check.Pass,
		Unit: "payments", Done: result.Payments, Failed: result.Errors, Reading: result.Reading, Result: result,
	}
	c.Limits.MaxErrors = cmp.Or(c.Limits.MaxErrors, new(int64))
	if found.Thresholds, found.Reason = c.Limits.Judge(result.Reading, result.Errors); found.Reason != "" {
		if result.FirstError != "" {
			found.Reason += "; the first error: " + result.FirstError
		}
		found.Verdict, err = check.Fail, errors.New(found.Reason)
	}
	return errors.Join(err, c.Files.Write(found))
}
