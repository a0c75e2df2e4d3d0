package stats

import (
	"time"

	"github.com/approvald/approvald/internal/platform/problem"
)

const defaultDays = 30

// Period is a run of UTC days, both ends included.
type Period struct {
	Since, Until time.Time
}

// ParsePeriod reads two dates, of which either may be empty.
func ParsePeriod(since, until string, now time.Time) (period Period, err error) {
	if period.Until, err = parseDay("until", until, dayOf(now)); err != nil {
		return Period{}, err
	}
	if period.Since, err = parseDay("since", since, period.Until.AddDate(0, 0, 1-defaultDays)); err != nil {
		return Period{}, err
	}
	if period.Since.After(period.Until) {
		return Period{}, problem.New(problem.InvalidParameter, "since must not be after until, which is %s", period.Until.Format(time.DateOnly))
	}
	return period, nil
}

func parseDay(name, text string, otherwise time.Time) (time.Time, error) {
	if text == "" {
		return otherwise, nil
	}
	day, err := time.Parse(time.DateOnly, text)
	if err != nil || day.Unix() < 0 {
		return time.Time{}, problem.New(problem.InvalidParameter, "%s must be a date with no time, such as 2030-01-31, and not before 1970", name)
	}
	return day, nil
}
