// Package duration reads and writes lengths of time, so that the same text means the same in a flag,
// a setting, a query, a policy and the gate's file.
package duration

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Day is always 24 hours, whatever the clocks do.
const Day = 24 * time.Hour

// MaxDeadline is the longest that an approval may wait, or a decision stay unclaimed.
const MaxDeadline = 90 * Day

var (
	errSyntax   = errors.New("use a duration with its unit, such as 90s, 15m, 1.5h or 1d12h")
	errDeadline = errors.New("must be whole seconds from 1s to 90d, written like 90s, 15m, 1.5h or 1d12h")

	term = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)(ns|us|µs|μs|ms|s|m|h|d) *`)
)

// Parse reads what time.ParseDuration does, and days, and spaces after a unit. It is never negative.
// Every number but 0 needs its unit.
func Parse(text string) (time.Duration, error) {
	if text == "0" {
		return 0, nil
	}
	var total time.Duration
	for rest := strings.TrimPrefix(text, "+"); ; {
		match := term.FindStringSubmatch(rest)
		if match == nil {
			return 0, errSyntax
		}
		unit := match[2]
		scale := time.Duration(1)
		if unit == "d" {
			unit = "h"
			scale = 24
		}
		length, err := time.ParseDuration(match[1] + unit)
		if err != nil || length > (math.MaxInt64-total)/scale {
			return 0, errors.New("that duration is too long")
		}
		total += length * scale
		if rest = rest[len(match[0]):]; rest == "" {
			return total, nil
		}
	}
}

// ParseOrSeconds is Parse where a bare number is seconds, as it is in the API's bodies.
func ParseOrSeconds(text string) (time.Duration, error) {
	if strings.Trim(text, "0123456789.") == "" {
		text += "s"
	}
	return Parse(text)
}

// ParseDeadline is ParseOrSeconds within what the service takes for a deadline.
func ParseDeadline(text string) (time.Duration, error) {
	length, err := ParseOrSeconds(text)
	if err != nil || length < time.Second || length > MaxDeadline || length%time.Second != 0 {
		return 0, errDeadline
	}
	return length, nil
}

// Format writes what Parse reads, without the units that are zero: 1d12h, and not 36h0m0s.
func Format(length time.Duration) string {
	var text string
	for _, unit := range []struct {
		letter string
		length time.Duration
	}{{"d", Day}, {"h", time.Hour}, {"m", time.Minute}} {
		if count := length / unit.length; count > 0 {
			text += strconv.FormatInt(int64(count), 10) + unit.letter
			length %= unit.length
		}
	}
	if length != 0 || text == "" {
		text += length.String()
	}
	return text
}
