package admin

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// period is a flag that takes days too, as in 90d. A bare number is refused: a wrong guess at its
// unit could erase years of content.
type period time.Duration

func (p *period) Type() string { return "duration" }

func (p *period) String() string {
	if *p == 0 {
		return "0"
	}
	return time.Duration(*p).String()
}

func (p *period) Set(text string) error {
	parsed, err := time.ParseDuration(text)
	if count, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(count, 10, 16)
		parsed = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || parsed < 0 {
		return errors.New("give a number with its unit, such as 30s, 12h or 90d")
	}
	*p = period(parsed)
	return nil
}

// retentionPeriod also refuses a bare 6m, which is minutes to Go and months to people.
type retentionPeriod struct{ period }

func (p *retentionPeriod) Set(text string) error {
	if number, found := strings.CutSuffix(strings.ToLower(text), "m"); found {
		if count, err := strconv.ParseFloat(number, 64); err == nil {
			return fmt.Errorf("m could be months or minutes; write %.0fd for months, or %.0fs for minutes", count*30, count*60)
		}
	}
	return p.period.Set(text)
}
