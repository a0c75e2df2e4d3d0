package approval

import (
	"slices"
	"time"
)

// EscalationStep is one entry in a rule's schedule for an action that nobody has answered. A reminder tells
// people again. An escalation tells more channels, or lets more groups decide.
type EscalationStep struct {
	// After is in seconds, from when the action came under the rule.
	After     int  `json:"after"`
	Escalates bool `json:"escalates,omitempty"`
	// Reviewers are the groups that may decide too from then on.
	Reviewers []string `json:"reviewers,omitempty"`
	// Notify is nil to tell again everybody who has been told.
	Notify []string `json:"notify,omitempty"`
}

// EscalationTaken records how many steps of one requirement's schedule have been taken.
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

func (s openSchedule) nextAt() (at time.Time, found bool) {
	if s.Steps == len(s.requirement.EscalationSchedule) {
		return at, false
	}
	return s.since.Add(time.Duration(s.requirement.EscalationSchedule[s.Steps].After) * time.Second), true
}

// openSchedules lists the schedules of the requirements that are still short of votes.
func (a *Approval) openSchedules() (schedules []openSchedule) {
	if a.Status != Pending || a.PolicyVersion == 0 {
		return nil
	}
	for action, review := range a.Reviews() {
		for position, requirement := range review.Requirements {
			if requirement.EscalationSchedule == nil || review.VotesNeeded(position) == 0 {
				continue
			}
			schedule := openSchedule{EscalationTaken{Action: action, Requirement: position}, requirement, a.underRequirementSince(action, position)}
			for _, taken := range a.EscalationsTaken {
				if taken.Action == action && taken.Requirement == position {
					schedule.Steps = taken.Steps
				}
			}
			schedules = append(schedules, schedule)
		}
	}
	return schedules
}

// underRequirementSince is when the agent asked, or when the edit was made that brought the requirement in.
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
	for _, schedule := range a.openSchedules() {
		if at, found := schedule.nextAt(); found && (next == nil || at.Before(*next)) {
			next = &at
		}
	}
	return next
}

// TakeDueSteps takes every step that is due in one change, so that an outage ends in one notice and not a
// burst. With none due, it changes nothing.
func (a *Approval) TakeDueSteps() Change {
	var content ResponseContent
	var notify, reviewers []string
	event := EventReminded
	by := ""
	for _, schedule := range a.openSchedules() {
		before := schedule.Steps
		for at, found := schedule.nextAt(); found && !a.AsOf.Before(at); at, found = schedule.nextAt() {
			step := schedule.requirement.EscalationSchedule[schedule.Steps]
			if step.Notify == nil {
				notify = appendNew(notify, schedule.requirement.channelsToldAfter(schedule.Steps)...)
			} else {
				notify = appendNew(notify, step.Notify...)
			}
			if by == "" || step.Escalates && event != EventEscalated {
				by = schedule.requirement.Decider()
			}
			if step.Escalates {
				event = EventEscalated
				reviewers = appendNew(reviewers, step.Reviewers...)
			}
			schedule.Steps++
		}
		if schedule.Steps > before {
			content.EscalationsTaken = append(content.EscalationsTaken, schedule.EscalationTaken)
		}
	}
	if content.EscalationsTaken == nil {
		return Change{From: a, To: a}
	}
	change := a.change(event, content)
	change.By = by
	change.Details[notifyDetail] = notify
	if reviewers != nil {
		change.Details["reviewers"] = reviewers
	}
	return change
}

// afterSteps returns the requirement with the groups of its first steps among its reviewers.
func (r Requirement) afterSteps(steps int) Requirement {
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
	r.Reviewers = reviewers
	r.EscalationSchedule = slices.Clone(r.EscalationSchedule)
	for i := range r.EscalationSchedule {
		r.EscalationSchedule[i].Reviewers = nil
	}
	return r
}

// Escalation is an escalating step that is still to come. It has no Groups if it only tells more people.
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
