package stats

import (
	"testing"
	"time"
)

func TestFindingsNeedASampleAndAShare(t *testing.T) {
	for name, test := range map[string]struct {
		dimension Dimension
		tally     Tally
		want      string
	}{
		"just enough reviews":     {ByTool, Tally{Approved: 49, Rejected: 1}, KindNearlyAlwaysApproved},
		"too few reviews":         {ByTool, Tally{Approved: 49, Allowed: 1000, Withdrawn: 5}, ""},
		"edited too often":        {ByTool, Tally{Approved: 97, Edited: 3}, ""},
		"often left to expire":    {ByTool, Tally{Approved: 97, Expired: 3}, ""},
		"often withdrawn":         {ByTool, Tally{Approved: 50, Withdrawn: 50}, KindNearlyAlwaysApproved},
		"just enough quick":       {ByReviewer, Tally{Approved: 50, TooQuick: 5}, KindTooQuick},
		"too few quick":           {ByReviewer, Tally{Approved: 4, TooQuick: 4}, ""},
		"too small a quick share": {ByReviewer, Tally{Approved: 51, TooQuick: 5}, ""},
		"an agent":                {ByAgent, Tally{Approved: 100, TooQuick: 100}, ""},
	} {
		got := ""
		for _, finding := range NewReport(Period{}, Backlog{}, Sums{test.dimension: {"x": test.tally}}).Findings {
			got += finding.Kind
		}
		if got != test.want {
			t.Errorf("%s: found %q, want %q", name, got, test.want)
		}
	}
}

func TestThePeriodDefaultsToThirtyDaysInUTC(t *testing.T) {
	now := time.Date(2030, 3, 1, 1, 0, 0, 0, time.FixedZone("east", 9*3600))
	for _, test := range [][3]string{
		{"", "", "2030-01-30 2030-02-28"},
		{"", "2028-03-01", "2028-02-01 2028-03-01"},
		{"2030-02-28", "", "2030-02-28 2030-02-28"},
		{"1970-01-01", "9999-12-31", "1970-01-01 9999-12-31"},
	} {
		period, err := ParsePeriod(test[0], test[1], now)
		if got := period.Since.Format(time.DateOnly) + " " + period.Until.Format(time.DateOnly); err != nil || got != test[2] {
			t.Errorf("%q: got %s, %v", test, got, err)
		}
	}
}
