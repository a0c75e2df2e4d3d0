package gate

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/gate/protocol"
)

const (
	// shortWait is for a client of which nothing is known. Several give up after 5 seconds, and do not say so.
	shortWait = 4 * time.Second
	// longWait is for a client that waits a minute at least, and cancels when it gives up.
	longWait = 45 * time.Second
	// grace is what a call has left, when its wait is over, to start a run or to say why not.
	grace = 500 * time.Millisecond
	// noticeableWait is a wait that may have cost a run the time which its client would have given it.
	noticeableWait = time.Second
)

// patientSince has the clients that get longWait, each with the first version that is known to cancel.
var patientSince = map[string]string{
	"claude-code":        "2",
	"codex-mcp-client":   "0.177.4",
	"opencode":           "1.19.5",
	"Visual Studio Code": "1",
}

// waitFor says how long a call may wait for people, and whether that is only a guess.
func (g *Gate) waitFor(hello protocol.Client) (_ time.Duration, guessed bool) {
	switch since, known := patientSince[protocol.Text(hello.Info, "name")]; {
	case g.config.Wait != 0:
		return g.config.Wait, false
	case known && slices.Compare(versionNumbers(protocol.Text(hello.Info, "version")), versionNumbers(since)) >= 0:
		return longWait, false
	}
	return shortWait, true
}

// timeFor is how long a call has to start a run, or to say why not.
func timeFor(wait time.Duration) time.Duration { return max(wait, shortWait) + grace }

func versionNumbers(version string) (numbers []int) {
	for part := range strings.SplitSeq(version, ".") {
		number, _ := strconv.Atoi(part) // What is no number counts as the oldest.
		numbers = append(numbers, number)
	}
	return numbers
}
