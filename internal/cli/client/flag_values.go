package client

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/platform/label"
)

// timeFlag is a flag that takes a point in time.
type timeFlag struct{ target *time.Time }

func (f timeFlag) Type() string { return "time" }

func (f timeFlag) String() string {
	if f.target.IsZero() {
		return ""
	}
	return f.target.Format(time.RFC3339Nano)
}

func (f timeFlag) Set(text string) (err error) {
	*f.target, err = parseTime(text)
	return err
}

// parseTime reads an RFC 3339 time, a date (midnight UTC, as in the API) or an age.
func parseTime(text string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339Nano, time.DateOnly} {
		if moment, err := time.Parse(layout, text); err == nil && !moment.IsZero() { // Zero would be no filter.
			return moment, nil
		}
	}
	// A bare number is more likely a year or a Unix time than an age, and that goes for 0 too.
	if age, err := duration.Parse(text); err == nil && text != "0" {
		return time.Now().Add(-age), nil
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

func setOneOf[Word ~string](target *Word, first, second Word) func(string) error {
	return func(text string) error {
		if *target = Word(text); *target != first && *target != second {
			return fmt.Errorf("use %s or %s", first, second)
		}
		return nil
	}
}

func setPositive(target *int) func(string) error {
	return func(text string) (err error) {
		if *target, err = strconv.Atoi(text); err != nil || *target < 1 {
			return errors.New("use a whole number, from 1")
		}
		return nil
	}
}
