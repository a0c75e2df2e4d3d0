package admin

import (
	"fmt"
	"strings"

	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/problem"
)

// splitDestinations reads a pasted list. A URL may hold commas, and so may a quoted name before an
// address. It never returns nil, which in an update would mean no change.
func splitDestinations(kind notify.Destination, lines []string) []string {
	destinations := []string{}
	for _, line := range lines {
		start := 0
		quoted := false
		add := func(end int) {
			if to := strings.TrimSpace(line[start:end]); to != "" {
				destinations = append(destinations, to)
			}
			start = end + 1
		}
		for at, r := range line {
			if r == '"' {
				quoted = !quoted
			} else if (r == ',' || r == ';') && !quoted && !kind.IsURL {
				add(at)
			}
		}
		add(len(line))
	}
	return destinations
}

// quoteDestinations makes each fault say which one it is about, since they all share one input.
func (h handlers) quoteDestinations(err error, channel notify.Channel) error {
	refusal := refusalOf(err)
	if refusal == nil || !h.typeOf(channel).Destination.Several {
		return err
	}
	channel.Tidy() // The pointers count without the repeats.
	for i, fault := range refusal.Fields {
		var at int
		if _, err := fmt.Sscanf(fault.Pointer, "/to/%d", &at); err == nil && at < len(channel.To) {
			refusal.Fields[i].Detail = problem.Quote(channel.To[at]) + " " + fault.Detail
		}
	}
	return refusal
}
