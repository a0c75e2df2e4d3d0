package approval

import (
	"slices"
	"time"
)

// EscalationStep is a reminder or an escalation. Its JSON form is what is stored.
type EscalationStep struct {
	// After is in seconds, from when the action came under the rule.
	After     int  `json:"after"`
	Escalates bool `json:"escalates,omitempty"`
	// Reviewers are the groups that may decide too from then on.
	Reviewers []string `json:"reviewers,omitempty"`
	// Notify is nil to tell again everybody who has been told.
	Notify []string `json:"notify,omitempty"`
}

// EscalationTaken records how many steps of one requirement's escalation schedule have been taken. Its JSON form is what is stored.
type EscalationTaken struct {
	Action int `json:"action"`
	// Requirement is a position among the action's requirements.
	Requirement int `json:"ruling"`
	Steps       int `json:"steps"`
}

// openSchedule is one requirement's steps, as they stand for one action.
type openSchedule struct {
	EscalationTaken
	requirement Requirement
	since       time.Time
}

func (l openSchedule) nextAt() (at time.Time, found bool) {
	if l.Steps == len(l.requirement.EscalationSchedule) {
		return at, false
	}
	return l.since.Add(time.Duration(l.requirement.EscalationSchedule[l.Steps].After) * time.Second), true
}

// openSchedules lists those of the requirements that are still short of votes.
func (a *Approval) openSchedules() (schedules []openSchedule) {
	if a.Status != Pending || a.PolicyVersion == 0 {
		return nil
	}
	for action, review := range a.Reviews() {
		for position, requirement := range review.Requirements {
			if requirement.EscalationSchedule == nil || review.VotesNeeded(position) == 0 {
				continue
			}
			l := openSchedule{EscalationTaken{Action: action, Requirement: position}, requirement, a.underRequirementSince(action, position)}
			for _, taken := range a.EscalationsTaken {
				if taken.Action == action && taken.Requirement == position {
					l.Steps = taken.Steps
				}
			}
			schedules = append(schedules, l)
		}
	}
	return schedules
}

func (a *Approval) underRequirementSince(action, position int) time.Time {
	since := a.CreatedAt
	count := len(a.Requirements[action].all())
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
	for _, l := range a.openSchedules() {
		if at, found := l.nextAt(); found && (next == nil || at.Before(*next)) {
			next = &at
		}
	}
	return next
}

// TakeDueSteps takes every step that is due in one change, so that an outage ends in one notice and not a
// burst. With none due, it changes nothing.
func (a *Approval) TakeDueSteps() Change {
	var said ResponseContent
	var notify, reviewers []string
	event, by := EventReminded, ""
	for _, l := range a.openSchedules() {
		before := l.Steps
		for at, found := l.nextAt(); found && !a.AsOf.Before(at); at, found = l.nextAt() {
			step := l.requirement.EscalationSchedule[l.Steps]
			if notify = appendNew(notify, step.Notify...); step.Notify == nil {
				notify = appendNew(notify, l.requirement.toldAfter(l.Steps)...)
			}
			if by == "" || step.Escalates && event != EventEscalated {
				by = l.requirement.Decider()
			}
			if step.Escalates {
				event, reviewers = EventEscalated, appendNew(reviewers, step.Reviewers...)
			}
			l.Steps++
		}
		if l.Steps > before {
			said.EscalationsTaken = append(said.EscalationsTaken, l.EscalationTaken)
		}
	}
	if said.EscalationsTaken == nil {
		return Change{From: a, To: a}
	}
	change := a.change(event, said)
	change.By, change.Details[notifyDetail] = by, notify
	if reviewers != nil {
		change.Details["reviewers"] = reviewers
	}
	return change
}

// widened returns the requirement with the groups of its first steps among its reviewers.
func (r Requirement) widened(steps int) Requirement {
	if r.Reviewers != nil {
		r.Reviewers = slices.Clone(r.Reviewers)
		for _, step := range r.EscalationSchedule[:steps] {
			r.Reviewers = appendNew(r.Reviewers, step.Reviewers...)
		}
	}
	return r
}

// confinedTo returns the requirement with only these reviewers, however far it escalates.
func (r Requirement) confinedTo(reviewers []string) Requirement {
	r.Reviewers, r.EscalationSchedule = reviewers, slices.Clone(r.EscalationSchedule)
	for i := range r.EscalationSchedule {
		r.EscalationSchedule[i].Reviewers = nil
	}
	return r
}

// Escalation is one that is still to come. It has no Groups if it only tells more people.
type Escalation struct {
	At     time.Time
	Groups []string
}

// NextEscalation plays the schedules forward on a copy, so that it cannot disagree with them. It is
// nil if the deadline comes first.
func (a *Approval) NextEscalation() *Escalation {
	later := *a
	for at := later.NextStepAt(); at != nil && at.Before(a.ExpiresAt); at = later.NextStepAt() {
		later.AsOf = *at
		change := later.TakeDueSteps()
		if change.Event == EventEscalated {
			groups, _ := change.Details["reviewers"].([]string)
			return &Escalation{*at, groups}
		}
		later = *change.To
	}
	return nil
}
