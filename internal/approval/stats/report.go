package stats

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// MaxTools is the most tools that a report lists.
const MaxTools = 500

// BacklogAges are where the backlog's age groups begin.
func BacklogAges() []time.Duration {
	return []time.Duration{0, time.Minute, 10 * time.Minute, time.Hour, 4 * time.Hour, 24 * time.Hour, 7 * 24 * time.Hour}
}

// Backlog is the approvals that are pending now.
type Backlog struct {
	Pending int
	Oldest  time.Duration
	// ByAge has a count for each of BacklogAges.
	ByAge []int
}

// Sums holds a period's tallies by name.
type Sums map[Dimension]map[string]Tally

// Of returns one of the tallies, to be added to.
func (s Sums) Of(dimension Dimension, name string) Tally {
	if s[dimension] == nil {
		s[dimension] = map[string]Tally{}
	}
	if s[dimension][name] == nil {
		s[dimension][name] = Tally{}
	}
	return s[dimension][name]
}

// Row is a tally with its name.
type Row struct {
	Name string
	Tally
}

// Report is the figures for a period. Days are in order, and the other rows go by volume.
type Report struct {
	Period
	Backlog                        Backlog
	Total                          Tally
	Tools, Agents, Reviewers, Days []Row
	// UnlistedActions are in Total, and under none of Tools.
	UnlistedActions int
	Findings        []Finding
}

// NewReport arranges a period's sums, and draws the findings.
func NewReport(period Period, backlog Backlog, sums Sums) Report {
	r := Report{
		Period: period, Backlog: backlog, Total: Tally{}, Days: byName(sums[ByDay]),
		Tools: byVolume(sums[ByTool]), Agents: byVolume(sums[ByAgent]), Reviewers: byVolume(sums[ByReviewer]),
	}
	for _, day := range r.Days {
		for counter, count := range day.Tally {
			r.Total[counter] += count
		}
	}
	r.UnlistedActions = r.Total.Actions()
	for _, tool := range r.Tools {
		r.UnlistedActions -= tool.Actions()
	}
	r.Findings = append(nearlyAlwaysApproved(r.Tools), tooQuick(r.Reviewers)...)
	return r
}

func byName(tallies map[string]Tally) (rows []Row) {
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		rows = append(rows, Row{name, tallies[name]})
	}
	return rows
}

func byVolume(tallies map[string]Tally) []Row {
	rows := byName(tallies)
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(b.Actions(), a.Actions()) })
	return rows
}
