// Package report writes a run's result for people and for programs.
package report

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ledgerway/ledgerway/loadtest/internal/check"
	"github.com/ledgerway/ledgerway/loadtest/internal/meter"
)

// Files says where reports go. Nothing is written anywhere else.
type Files struct {
	JSON   string `name:"json" placeholder:"FILE" help:"Write the result to this file too."`
	JUnit  string `name:"junit" placeholder:"FILE" help:"Write a JUnit report."`
	HTML   string `name:"html" placeholder:"FILE" help:"Write a report that needs nothing but a browser."`
	Faults string `placeholder:"FILE" help:"Faults to mark on the HTML report, read when the run ends: JSON lines with name, start and end."`
}

// Report is what a run found.
type Report struct {
	Title   string
	Verdict check.Verdict
	Reason  string
	// Unit names what Done counts.
	Unit         string
	Done, Failed int64
	meter.Reading
	Scenarios  []*check.Scenario
	Thresholds []Threshold
	Anomalies  []check.Anomaly
	// Result is the content of the JSON file.
	Result any
}

// Fault is something that was done to the deployment during the run.
type Fault struct {
	Name  string    `json:"name"`
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
}

// Write writes every report that was asked for, even if one of them fails.
func (f Files) Write(report Report) error {
	write := func(path string, render func() ([]byte, error)) error {
		if path == "" {
			return nil
		}
		content, err := render()
		if err != nil {
			return err
		}
		return os.WriteFile(path, append(content, '\n'), 0o644)
	}
	return errors.Join(
		write(f.JSON, func() ([]byte, error) { return json.Marshal(report.Result, jsontext.WithIndent("  ")) }),
		write(f.JUnit, report.junit),
		write(f.HTML, func() ([]byte, error) {
			faults, err := f.readFaults()
			if err != nil {
				return nil, fmt.Errorf("--faults: %w", err)
			}
			return report.html(faults)
		}))
}

func (f Files) readFaults() (faults []Fault, _ error) {
	if f.Faults == "" {
		return nil, nil
	}
	content, err := os.ReadFile(f.Faults)
	if err != nil {
		return nil, err
	}
	for decoder := jsontext.NewDecoder(bytes.NewReader(content)); ; {
		var fault Fault
		if err := json.UnmarshalDecode(decoder, &fault); errors.Is(err, io.EOF) {
			return faults, nil
		} else if err != nil {
			return nil, err
		}
		faults = append(faults, fault)
	}
}

// Print writes the scenarios, the anomalies and the verdict as text.
func (r Report) Print(out io.Writer) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	var skipped []string
	for _, s := range r.Scenarios {
		if s.Verdict == check.Skipped {
			skipped = append(skipped, s.Name)
		}
		fmt.Fprintf(table, "%s\t%s\t%d operations\t%s\n", s.Name, s.Verdict, s.Operations, s.Reason)
	}
	_ = table.Flush() // there is nowhere else to say so
	for _, anomaly := range r.Anomalies {
		fmt.Fprintf(out, "\n%s in %s, round %d: %s\n%s", anomaly.Kind, anomaly.Scenario, anomaly.Round, anomaly.Detail, evidence(anomaly))
	}
	fmt.Fprintf(out, "\n%s: %d %s, %d failed requests. ", r.Verdict, r.Done, r.Unit, r.Failed)
	if len(skipped) > 0 {
		fmt.Fprintf(out, "Skipped: %s. ", strings.Join(skipped, ", "))
	}
	fmt.Fprintln(out, r.Reason)
}

// evidence lists the requests that show an anomaly.
func evidence(anomaly check.Anomaly) string {
	const maxCalls = 12
	var text bytes.Buffer
	for _, payment := range anomaly.Witnesses {
		fmt.Fprintf(&text, "  payment %s: %d, fee %d\n", payment.Tag, payment.Amount, payment.Fee)
		for _, call := range payment.Calls[max(0, len(payment.Calls)-maxCalls):] {
			fmt.Fprintf(&text, "    %9.1f to %9.1f ms  %-10s replica %d  key %s  %d %s%s %s\n", float64(call.Sent)/1000, float64(call.Answered)/1000,
				call.Step, call.Replica, call.Key, call.Status, call.State, call.Code, call.Reference)
		}
	}
	return text.String()
}
