package report

import (
	"encoding/xml"

	"github.com/ledgerway/ledgerway/loadtest/internal/check"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Seconds  float64     `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (s *junitSuite) add(name string, verdict check.Verdict, note junitNote) {
	test := junitCase{Name: name, Class: s.Name}
	switch verdict {
	case check.Fail:
		test.Failure, s.Failures = &note, s.Failures+1
	case check.Inconclusive:
		test.Error, s.Errors = &note, s.Errors+1
	case check.Skipped:
		test.Skipped, s.Skipped = &note, s.Skipped+1
	case check.Pass:
	}
	s.Cases, s.Tests = append(s.Cases, test), s.Tests+1
}

func (r Report) junit() ([]byte, error) {
	suite := junitSuite{Name: r.Title, Seconds: r.Seconds}
	suite.add("verdict", r.Verdict, junitNote{Message: r.Reason})
	for _, scenario := range r.Scenarios {
		note := junitNote{Message: scenario.Reason}
		for _, anomaly := range r.Anomalies {
			if anomaly.Scenario == scenario.Name {
				note.Text += anomaly.Detail + "\n" + evidence(anomaly)
			}
		}
		suite.add(scenario.Name, scenario.Verdict, note)
	}
	for _, threshold := range r.Thresholds {
		suite.add(threshold.Name, threshold.Verdict(), junitNote{Message: threshold.Detail})
	}
	content, err := xml.MarshalIndent(suite, "", "  ")
	return append([]byte(xml.Header), content...), err
}

// Verdict is pass or fail.
func (t Threshold) Verdict() check.Verdict {
	if t.Met {
		return check.Pass
	}
	return check.Fail
}
