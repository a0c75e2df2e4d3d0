package client

import (
	"fmt"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/transport/wording"
)

// roughly rounds down to one unit, for ages and time left.
func roughly(span time.Duration) string {
	switch {
	case span >= 2*duration.Day:
		return fmt.Sprintf("%dd", span/duration.Day)
	case span >= 2*time.Hour:
		return fmt.Sprintf("%dh", span/time.Hour)
	case span >= 2*time.Minute:
		return fmt.Sprintf("%dm", span/time.Minute)
	}
	return fmt.Sprintf("%ds", max(span, 0)/time.Second)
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

func count(number int, noun string) string { return wording.Count(number, noun, noun+"s") }

func join[Word ~string](words []Word) string {
	plain := make([]string, len(words))
	for i, word := range words {
		plain[i] = string(word)
	}
	return strings.Join(plain, ", ")
}
