package stats

import (
	"maps"
	"math"
	"testing"
	"time"
)

func TestAPercentileIsWithinItsStatedError(t *testing.T) {
	for took := time.Millisecond; took < 100*24*time.Hour; took += took / 100 {
		got := Tally{bucketOf(took): 1}.Percentile(50)
		if math.Abs(float64(got-took)) > 0.045*float64(took) {
			t.Fatalf("%s is reported as %s", took, got)
		}
	}
}

func TestPercentilesGoByRank(t *testing.T) {
	tally := Tally{Approved: 1000, bucketOf(-time.Second): 1, bucketOf(time.Second): 4, bucketOf(time.Minute): 4, bucketOf(time.Hour): 1}
	for percent, want := range map[int]time.Duration{10: time.Millisecond, 50: time.Second, 51: time.Minute, 90: time.Minute, 91: time.Hour} {
		if got := tally.Percentile(percent); bucketOf(got) != bucketOf(want) {
			t.Errorf("percentile %d is %s, want about %s", percent, got, want)
		}
	}
	if got := (Tally{Expired: 3}).Percentile(50); got != 0 {
		t.Errorf("with nothing timed, the median is %s", got)
	}
}

func TestRatesLeaveOutWhatRulesDecided(t *testing.T) {
	tally := Tally{Allowed: 90, AllowedOnTimeout: 5, Denied: 2, Approved: 4, Rejected: 1, Expired: 2, Withdrawn: 1, TooQuick: 3}
	if tally.Actions() != 100 || tally.Rate(Approved) != 0.5 || tally.Rate(Expired) != 0.25 {
		t.Errorf("got %d actions, and the rates %v and %v", tally.Actions(), tally.Rate(Approved), tally.Rate(Expired))
	}
	if got := (Tally{Allowed: 1}).Rate(Approved); got != 0 {
		t.Errorf("a rate of nothing is %v", got)
	}
}

func TestStoredTalliesAddUp(t *testing.T) {
	got := Tally{}
	for _, stored := range [][]byte{Tally{Approved: 1 << 30, 300: 1}.Encode(), {2, 1, 9, 0xac, 0x02}} {
		if err := got.AddEncoded(stored); err != nil {
			t.Fatal(err)
		}
	}
	if want := (Tally{Approved: 1<<30 + 1, TooQuick: 300, 300: 1}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, damaged := range [][]byte{{2}, {0x80}, {2, 0x80}} {
		if got.AddEncoded(damaged) == nil {
			t.Errorf("%x was taken", damaged)
		}
	}
}
