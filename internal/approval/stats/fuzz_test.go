package stats

import (
	"testing"
	"time"
)

func FuzzAPeriodIsWholeDaysInOrder(f *testing.F) {
	f.Add("2030-01-01", "2030-01-31")
	f.Add("", "1970-01-01")
	f.Fuzz(func(t *testing.T, since, until string) {
		period, err := ParsePeriod(since, until, time.Unix(1_900_000_000, 0))
		if err != nil {
			return
		}
		if period.Since.After(period.Until) || !dayOf(period.Since).Equal(period.Since) ||
			since != "" && period.Since.Format(time.DateOnly) != since || until != "" && period.Until.Format(time.DateOnly) != until {
			t.Fatalf("got %v", period)
		}
	})
}
