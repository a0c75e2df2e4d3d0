package approval

import (
	"slices"
	"time"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// DefaultChannels is the name by which a rule means every channel that is marked as a default.
const DefaultChannels = "default"

// Step is a reminder or an escalation. Its JSON form is what is stored.
type Step struct {
	// After is in seconds, from when the action came under the rule.
	After     int  `json:"after"`
	Escalates bool `json:"escalates,omitempty"`
	// Reviewers are the groups that may decide too from then on.
	Reviewers []string `json:"reviewers,omitempty"`
	// Notify is nil to tell again everybody who has been told.
	Notify []string `json:"notify,omitempty"`
}

// Climb records how many steps of one ruling's ladder have been taken. Its JSON form is what is stored.
type Climb struct {
	Action int `json:"action"`
	// Ruling is a position among the action's rulings.
	Ruling int `json:"ruling"`
	Steps  int `json:"steps"`
}

// ladder is one ruling's steps, as they stand for one action.
type ladder struct {
	Climb
	ruling Ruling
	since  time.Time
}

func (l ladder) nextAt() (at time.Time, found bool) {
	if l.Steps == len(l.ruling.Ladder) {
		return at, false
	}
	return l.since.Add(time.Duration(l.ruling.Ladder[l.Steps].After) * time.Second), true
}

// toldAfter lists the channels that know of the action after the first steps.
func (r Ruling) toldAfter(steps int) []string {
	channels := r.channels()
	for _, step := range r.Ladder[:steps] {
		channels = appendNew(channels, step.Notify...)
	}
	return channels
}

// ladders lists those of the rulings that are still short of votes.
func (a *Approval) ladders() (ladders []ladder) {
	if a.Status != Pending || a.PolicyVersion == 0 {
		return nil
	}
	for action, review := range a.Reviews() {
		for position, ruling := range review.Rulings {
			if ruling.Ladder == nil || review.VotesNeeded(position) == 0 {
				continue
			}
			l := ladder{Climb{Action: action, Ruling: position}, ruling, a.underRulingSince(action, position)}
			for _, climb := range a.Climbs {
				if climb.Action == action && climb.Ruling == position {
					l.Steps = climb.Steps
				}
			}
			ladders = append(ladders, l)
		}
	}
	return ladders
}

func (a *Approval) underRulingSince(action, position int) time.Time {
	since := a.CreatedAt
	count := len(a.Rulings[action].all())
	for _, vote := range a.Votes {
		if position >= count && vote.Action == action {
			since = vote.At
			count += len(vote.Matched.all())
		}
	}
	return since
}

// NextStepAt is when the next reminder or escalation is due, or nil if there is none.
func (a *Approval) NextStepAt() (next *time.Time) {
	for _, l := range a.ladders() {
		if at, found := l.nextAt(); found && (next == nil || at.Before(*next)) {
			next = &at
		}
	}
	return next
}

// Climb takes every step that is due in one change, so that an outage ends in one notice and not a
// burst. With none due, it changes nothing.
func (a *Approval) Climb() Change {
	var said Answer
	var notify, reviewers []string
	event, by := EventReminded, ""
	for _, l := range a.ladders() {
		before := l.Steps
		for at, found := l.nextAt(); found && !a.AsOf.Before(at); at, found = l.nextAt() {
			step := l.ruling.Ladder[l.Steps]
			if notify = appendNew(notify, step.Notify...); step.Notify == nil {
				notify = appendNew(notify, l.ruling.toldAfter(l.Steps)...)
			}
			if by == "" || step.Escalates && event != EventEscalated {
				by = l.ruling.Decider()
			}
			if step.Escalates {
				event, reviewers = EventEscalated, appendNew(reviewers, step.Reviewers...)
			}
			l.Steps++
		}
		if l.Steps > before {
			said.Climbs = append(said.Climbs, l.Climb)
		}
	}
	if said.Climbs == nil {
		return Change{From: a, To: a}
	}
	change := a.change(event, said)
	change.By, change.Details[notifyDetail] = by, notify
	if reviewers != nil {
		change.Details["reviewers"] = reviewers
	}
	return change
}

// widened returns the ruling with the groups of its first steps among its reviewers.
func (r Ruling) widened(steps int) Ruling {
	if r.Reviewers != nil {
		r.Reviewers = slices.Clone(r.Reviewers)
		for _, step := range r.Ladder[:steps] {
			r.Reviewers = appendNew(r.Reviewers, step.Reviewers...)
		}
	}
	return r
}

// confinedTo returns the ruling with only these reviewers, however far it escalates.
func (r Ruling) confinedTo(reviewers []string) Ruling {
	r.Reviewers, r.Ladder = reviewers, slices.Clone(r.Ladder)
	for i := range r.Ladder {
		r.Ladder[i].Reviewers = nil
	}
	return r
}

func (r Ruling) channels() []string {
	if r.Notify == nil {
		return []string{DefaultChannels}
	}
	return slices.Clone(r.Notify)
}

const notifyDetail = "notify"

// channelsOf lists who is told when actions come under these rulings.
func channelsOf(rulings []Ruling) (channels []string) {
	for _, ruling := range rulings {
		if ruling.Effect == Reviewed && (ruling.Quorum > 0 || ruling.Notify != nil) {
			channels = appendNew(channels, ruling.channels()...)
		}
	}
	return channels
}

// ToNotify reads from an event the folded names of the channels that are to be told of it. A new
// approval's event names none where they are only the default ones.
func ToNotify(eventType string, details rawjson.Value) (channels []string) {
	for _, name := range details.Get(notifyDetail).Elements() {
		channels = append(channels, string(name.Text()))
	}
	if channels != nil || eventType != EventCreated {
		return channels
	}
	rules := details.Get("rules")
	needsPeople := rules == nil
	for _, rule := range rules.Elements() {
		needsPeople = needsPeople || Effect(rule.Get("effect").Text()) == Reviewed
	}
	if needsPeople {
		return []string{DefaultChannels}
	}
	return nil
}
