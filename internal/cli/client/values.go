package client

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/platform/label"
)

const day = 24 * time.Hour

// duration is a flag that also takes days, and bare seconds as the API does.
type duration time.Duration

func (d *duration) Type() string { return "duration" }

func (d *duration) String() string {
	if *d == 0 {
		return "0"
	}
	return time.Duration(*d).String()
}

func (d *duration) Set(text string) error {
	parsed, err := parseDuration(text)
	*d = duration(parsed)
	return err
}

func parseDuration(text string) (time.Duration, error) {
	if seconds, err := strconv.ParseUint(text, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, nil
	}
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil {
		return time.Duration(days) * day, nil
	}
	if parsed, err := time.ParseDuration(text); err == nil && parsed >= 0 {
		return parsed, nil
	}
	return 0, errors.New("use a duration such as 90s, 15m, 2h or 7d")
}

// parseMoment reads an RFC 3339 time, a date (midnight UTC, as in the API) or a time ago.
func parseMoment(text string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339Nano, time.DateOnly} {
		if moment, err := time.Parse(layout, text); err == nil && !moment.IsZero() { // Zero would be no filter.
			return moment, nil
		}
	}
	// A bare number is more likely a year or a Unix time than seconds ago.
	if ago, err := parseDuration(text); err == nil && strings.Trim(text, "0123456789") != "" {
		return time.Now().Add(-ago), nil
	}
	return time.Time{}, errors.New("use a time such as 2026-01-31T09:00:00Z, a date, or an age such as 2h")
}

// parseLabels takes the API's key:value as well as key=value.
func parseLabels(pairs []string) (map[string]string, error) {
	labels := map[string]string{}
	for _, pair := range pairs {
		key, value, found := label.ParseTyped(pair).Split()
		if !found || key == "" {
			return nil, fmt.Errorf("--label %q must look like key=value", pair)
		}
		if earlier, given := labels[key]; given && earlier != value {
			return nil, fmt.Errorf("--label gives %q two values, and a label has only one", key)
		}
		labels[key] = value
	}
	return labels, nil
}

// roughly rounds down to one unit, for ages and time left.
func roughly(span time.Duration) string {
	switch {
	case span >= 2*day:
		return fmt.Sprintf("%dd", span/day)
	case span >= 2*time.Hour:
		return fmt.Sprintf("%dh", span/time.Hour)
	case span >= 2*time.Minute:
		return fmt.Sprintf("%dm", span/time.Minute)
	}
	return fmt.Sprintf("%ds", max(span, 0)/time.Second)
}

// exactly uses the largest unit that loses nothing, for settings.
func exactly(span time.Duration) string {
	switch {
	case span == 0 || span%time.Minute != 0:
		return fmt.Sprintf("%ds", span/time.Second)
	case span%time.Hour != 0:
		return fmt.Sprintf("%dm", span/time.Minute)
	case span%day != 0:
		return fmt.Sprintf("%dh", span/time.Hour)
	}
	return fmt.Sprintf("%dd", span/day)
}

// percent never rounds to none or all, which would hide the one rejection in a thousand.
func percent(share float64) string {
	switch {
	case share > 0 && share < 0.01:
		return "<1%"
	case share > 0.99 && share < 1:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

func count(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", number, noun)
}

// setOnce refuses an empty value, as from an unset variable, since a filter that went missing would
// select more. It refuses a second one, which would silently replace the first.
func setOnce(target *string) func(string) error {
	return func(text string) error {
		switch {
		case strings.TrimSpace(text) == "":
			return errors.New("it is empty")
		case *target != "":
			return errors.New("give it only once")
		}
		*target = text
		return nil
	}
}

func join[Word ~string](words []Word) string {
	plain := make([]string, len(words))
	for i, word := range words {
		plain[i] = string(word)
	}
	return strings.Join(plain, ", ")
}
