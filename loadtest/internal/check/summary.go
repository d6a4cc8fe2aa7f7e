package check

import (
	"cmp"
	"slices"

	"github.com/ledgerway/ledgerway/loadtest/internal/history"
)

// Verdict is the conclusion of a run, or of one scenario.
type Verdict string

// The verdicts. Only a scenario can be skipped.
const (
	Pass         Verdict = "pass"
	Fail         Verdict = "fail"
	Inconclusive Verdict = "inconclusive"
	Skipped      Verdict = "skipped"
)

const maxKeptOfAKind = 3

// Summary gathers the findings of many trials in bounded memory.
type Summary struct {
	Verdict        Verdict `json:"verdict"`
	Reason         string  `json:"reason,omitempty"`
	Operations     int64   `json:"operations"`
	Requests       int64   `json:"requests"`
	FailedRequests int64   `json:"failedRequests"`
	// AnomalyCounts counts them all; Anomalies has the first few of each kind.
	AnomalyCounts map[Kind]int `json:"anomalyCounts"`
	Anomalies     []Anomaly    `json:"anomalies"`
	Scenarios     []*Scenario  `json:"scenarios"`
}

// Scenario is how one scenario fared over its rounds.
type Scenario struct {
	Name       string  `json:"name"`
	Verdict    Verdict `json:"verdict"`
	Reason     string  `json:"reason,omitempty"`
	Rounds     int     `json:"rounds"`
	Operations int64   `json:"operations"`
	Overlaps   int64   `json:"overlaps"`

	anomaly, gap, skipped, caveat string
	// idleRounds may be some, as an outage can outlast a code or an intent.
	idleRounds int
}

// Add takes in a trial and what it shows, and brings the verdicts up to date.
func (s *Summary) Add(trial *history.Trial, findings Findings) {
	at := slices.IndexFunc(s.Scenarios, func(scenario *Scenario) bool { return scenario.Name >= trial.Scenario })
	if at < 0 {
		at = len(s.Scenarios)
	}
	if at == len(s.Scenarios) || s.Scenarios[at].Name != trial.Scenario {
		s.Scenarios = slices.Insert(s.Scenarios, at, &Scenario{Name: trial.Scenario})
	}
	scenario := s.Scenarios[at]
	s.Operations, s.Requests, s.FailedRequests = s.Operations+trial.Operations, s.Requests+trial.Requests, s.FailedRequests+trial.FailedRequests
	if trial.Skipped != "" {
		scenario.skipped = trial.Skipped
	} else {
		scenario.add(trial, findings)
		s.keep(findings.Anomalies)
	}
	scenario.conclude()
	s.conclude()
}

func (s *Summary) keep(anomalies []Anomaly) {
	if s.AnomalyCounts == nil {
		s.AnomalyCounts = map[Kind]int{}
	}
	for _, anomaly := range anomalies {
		if s.AnomalyCounts[anomaly.Kind]++; s.AnomalyCounts[anomaly.Kind] <= maxKeptOfAKind {
			s.Anomalies = append(s.Anomalies, anomaly)
		}
	}
}

func (s *Summary) conclude() {
	for _, verdict := range []Verdict{Fail, Inconclusive, Pass} {
		if i := slices.IndexFunc(s.Scenarios, func(scenario *Scenario) bool { return scenario.Verdict == verdict }); i >= 0 {
			s.Verdict, s.Reason = verdict, ""
			if verdict != Pass {
				s.Reason = s.Scenarios[i].Name + ": " + s.Scenarios[i].Reason
			}
			return
		}
	}
	s.Verdict, s.Reason = Inconclusive, "every scenario was skipped"
}

func (s *Scenario) add(trial *history.Trial, findings Findings) {
	s.Rounds, s.Operations, s.Overlaps = s.Rounds+1, s.Operations+trial.Operations, s.Overlaps+findings.Overlaps
	if findings.Idle {
		s.idleRounds++
	}
	s.caveat = cmp.Or(s.caveat, findings.Caveat)
	if s.anomaly == "" && len(findings.Anomalies) > 0 {
		s.anomaly = string(findings.Anomalies[0].Kind) + ": " + findings.Anomalies[0].Detail
	}
	if s.gap == "" && len(findings.Gaps) > 0 {
		s.gap = findings.Gaps[0]
	}
}

func (s *Scenario) conclude() {
	switch {
	case s.anomaly != "":
		s.Verdict, s.Reason = Fail, s.anomaly
	case s.gap != "":
		s.Verdict, s.Reason = Inconclusive, s.gap
	case s.Rounds == 0:
		s.Verdict, s.Reason = Skipped, s.skipped
	case s.idleRounds == s.Rounds:
		s.Verdict, s.Reason = Inconclusive, "nothing was paid, so nothing could be paid twice"
	case s.Overlaps == 0:
		s.Verdict, s.Reason = Inconclusive, "no requests overlapped, so nothing raced"
	default:
		s.Verdict, s.Reason = Pass, s.caveat
	}
}
