package admin

import (
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/approvald/approvald/internal/platform/duration"
)

var (
	// plainlyNotMonths is an m that follows hours or comes before seconds, or is part of ms.
	plainlyNotMonths = regexp.MustCompile(`h *[\d.]+m|m *[\d.]+s|[\d.]+ms`)
	monthsOrMinutes  = regexp.MustCompile(`(?i)(\d+\.?\d*|\.\d+) *m`)
)

// parseRetention refuses 6m, 6m15d and 1d6m, where m is minutes to the parser and may be months to
// whoever wrote it. A wrong guess would erase months of content for good.
func parseRetention(text string) (time.Duration, error) {
	if unclear := monthsOrMinutes.FindStringSubmatch(plainlyNotMonths.ReplaceAllString(text, "")); unclear != nil {
		count, _ := strconv.ParseFloat(unclear[1], 64) // The pattern has matched a number.
		return 0, fmt.Errorf("%sm could be months or minutes; write %.0fd for months, or %.0fs for minutes", unclear[1], count*30, count*60)
	}
	return duration.Parse(text)
}
