package suggest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

const (
	enoughWeight = 300
	// Calls in one thread are much alike. Past a quarter of what is needed, they weigh no more than rubber stamps.
	maxThreadWeight = enoughWeight / 4
	// minCalls of the best kind weigh enough, so a smaller group is not worth a look.
	minCalls = enoughWeight / weightConsidered
	// A dozen approvals in a row are common even where one call in ten is wrong, which is too many for a tool that does harm then.
	minForChanges = 30
	// An agent with fewer approvals than this is not named in a rule that other agents earned.
	minPerAgent = 5
	// minLater is how many calls a rule must allow, of those that came after the ones it was learned from.
	minLater = 3
)

// Evidence is what history says of a proposal.
type Evidence struct {
	// Approved counts the calls that people approved unchanged, and that the rule would have allowed, leaving its budget aside.
	Approved  int
	Threads   int
	Reviewers int
	// Later counts those of them that came after the calls that the rule was learned from.
	Later int
	// Hasty counts those approved too fast to have been read, and NeverRefused those approved by people
	// who have never refused anything. RubberStamped counts those that are both.
	Hasty, NeverRefused, RubberStamped int
	// Refused counts the tool's calls that somebody refused, edited, answered or revoked. The rule allows none of them.
	Refused int
	// First and Last are when the first and last approved calls were asked.
	First, Last time.Time
}

func byThread(calls []*call) map[string][]*call {
	grouped := map[string][]*call{}
	for _, c := range calls {
		grouped[c.thread] = append(grouped[c.thread], c)
	}
	return grouped
}

func enough(calls []*call) bool {
	if len(calls) < minCalls {
		return false
	}
	total := 0
	for _, thread := range byThread(calls) {
		weight := 0
		for _, c := range thread {
			weight += c.weight()
		}
		total += max(min(weight, maxThreadWeight), len(thread)*weightRubberStamp)
	}
	return total >= enoughWeight
}

func (t *tool) fewestApprovals() int {
	if t.arguments.movesMoney || changesSomething(wordlist.Split(t.name)) {
		return minForChanges
	}
	return minCalls
}

// earlier returns the calls to learn from, which are the first two thirds. The rest are kept to check on.
func earlier(calls []*call) []*call { return calls[:len(calls)*2/3] }

// shortfall says what calls lack that are not enough.
func shortfall(calls []*call) string {
	if stamped := measure(calls).RubberStamped; 2*stamped > len(calls) {
		return fmt.Sprintf("Of its %d approvals, %d look like rubber stamps: they came too fast to have been read, from somebody who has never "+
			"refused anything. A rule needs %d of those.", len(calls), stamped, enoughWeight/weightRubberStamp)
	}
	return fmt.Sprintf("There are too few approvals so far. A rule needs from %d to %d, by how carefully they were given, and in how many threads.",
		minCalls, enoughWeight/weightRubberStamp)
}

// measure takes calls in order of time, of which there is at least one.
func measure(calls []*call) Evidence {
	e := Evidence{Approved: len(calls), First: calls[0].asked, Last: calls[len(calls)-1].asked}
	e.Threads = len(byThread(calls))
	people := map[*reviewer]bool{}
	for _, c := range calls {
		for _, b := range c.ballots {
			people[b.by] = true
		}
		if !slices.ContainsFunc(c.ballots, func(b *ballot) bool { return !b.hasty }) {
			e.Hasty++
		}
		if !slices.ContainsFunc(c.ballots, func(b *ballot) bool { return b.by.hasRefused }) {
			e.NeverRefused++
		}
		if c.weight() == weightRubberStamp {
			e.RubberStamped++
		}
	}
	e.Reviewers = len(people)
	return e
}

func (e Evidence) sentence() string {
	parts := []string{
		fmt.Sprintf("%s approved %d such calls unchanged, in %s.", count(e.Reviewers, "reviewer"), e.Approved, count(e.Threads, "thread")),
		fmt.Sprintf("The rule was learned from the first %d, and held for the %d that came later.", e.Approved-e.Later, e.Later),
	}
	if e.Refused == 0 {
		parts = append(parts, "Nobody has refused or changed a call of this tool.")
	} else {
		parts = append(parts, fmt.Sprintf("People refused or changed %s of this tool, which the rule does not allow.", count(e.Refused, "other call")))
	}
	discount := func(calls int, why string) {
		if calls > 0 {
			parts = append(parts, fmt.Sprintf("%d of the approvals %s.", calls, why))
		}
	}
	discount(e.RubberStamped, "counted for little, as rubber stamps: too fast to have been read, and by somebody who has never refused anything")
	discount(e.Hasty-e.RubberStamped, "came too fast to have been read, and counted for less")
	discount(e.NeverRefused-e.RubberStamped, "came from somebody who has never refused anything, and counted for less")
	return strings.Join(parts, " ")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
