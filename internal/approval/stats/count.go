package stats

import (
	"maps"
	"time"

	"github.com/approvald/approvald/internal/approval"
)

// QuickWithin is less time than it takes to read a call.
const QuickWithin = 2 * time.Second

// MaxNewTools is how many tool tallies one agent may start in a day. Agents choose the names, and
// without a limit one of them could make every report slow.
const MaxNewTools = 1000

// Dimension is what a tally's name is the name of.
type Dimension string

// The dimensions. A day's own tally is named by its date.
const (
	ByDay      Dimension = "day"
	ByTool     Dimension = "tool"
	ByAgent    Dimension = "agent"
	ByReviewer Dimension = "reviewer"
)

// Key names a stored tally. Day is a midnight in UTC.
type Key struct {
	Day       time.Time
	Dimension Dimension
	Name      string
}

// Pace holds when each reviewer last approved anything. It is carried from one batch to the next.
type Pace map[string]time.Time

// Batch is what a run of events adds to the tallies.
type Batch struct {
	// Pace must not be nil.
	Pace  Pace
	marks []mark
}

// A mark adds one to some counters: a reviewer's, or else those of a tool, its agent and the day.
type mark struct {
	day                   time.Time
	reviewer, agent, tool string
	counters              []Counter
}

// Add counts the next event in the log.
func (b *Batch) Add(e *Event) {
	day := dayOf(e.At)
	approved := false
	// The log is in the order of commits, which is not quite that of the clock.
	quick := e.At.Sub(e.ShownAt) < QuickWithin || e.At.Sub(b.Pace[e.Actor.Name]).Abs() < QuickWithin
	for action, tool := range e.Tools {
		var own, shared []Counter
		if e.closes() {
			shared = e.outcome(action)
		}
		vote := e.vote(action)
		if vote != "" {
			own = e.decided(vote)
		}
		if vote == approval.Approve {
			approved = true
			if quick {
				own = append(own, TooQuick)
				shared = append(shared, TooQuick)
			}
		}
		if own != nil {
			b.marks = append(b.marks, mark{day: day, reviewer: e.Actor.Name, counters: own})
		}
		if shared != nil {
			b.marks = append(b.marks, mark{day: day, agent: e.Agent, tool: tool, counters: shared})
		}
	}
	if approved {
		b.Pace[e.Actor.Name] = e.At
	}
}

// Recent leaves out the reviewers who stopped long before the others.
func (p Pace) Recent() Pace {
	var newest time.Time
	for _, last := range p {
		if last.After(newest) {
			newest = last
		}
	}
	recent := maps.Clone(p)
	maps.DeleteFunc(recent, func(_ string, last time.Time) bool { return newest.Sub(last) > time.Minute })
	return recent
}

// Keys lists the tallies that the batch may change.
func (b *Batch) Keys() (keys []Key) {
	seen := map[Key]bool{}
	for _, m := range b.marks {
		for _, key := range m.keys() {
			if !seen[key] {
				seen[key] = true
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// AddTo adds the batch to tallies, which must hold all that is stored under its keys.
func (b *Batch) AddTo(tallies map[Key]Tally) {
	for _, m := range b.marks {
		var agent Tally
		for _, key := range m.keys() {
			if tallies[key] == nil {
				if key.Dimension == ByTool {
					if agent[newTools] >= MaxNewTools {
						continue
					}
					agent[newTools]++
				}
				tallies[key] = Tally{}
			}
			tally := tallies[key]
			if key.Dimension == ByAgent {
				agent = tally
			}
			for _, counter := range m.counters {
				tally[counter]++
			}
		}
	}
}

// keys puts the agent before the tool, which is charged to it.
func (m mark) keys() []Key {
	if m.reviewer != "" {
		return []Key{{m.day, ByReviewer, m.reviewer}}
	}
	return []Key{{m.day, ByDay, m.day.Format(time.DateOnly)}, {m.day, ByAgent, m.agent}, {m.day, ByTool, m.tool}}
}

func dayOf(t time.Time) time.Time { return t.UTC().Truncate(24 * time.Hour) }
