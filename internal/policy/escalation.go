package policy

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/platform/ids"
)

// These are stored with each action that the rule matches.
const (
	maxSteps    = 20
	maxChannels = 20
)

// EscalationStep is something that happens when nobody has decided by a given time after the agent asked:
// a reminder, or else an escalation, which lets more groups decide or tells more channels.
type EscalationStep struct {
	After     time.Duration
	Escalates bool
	// Reviewers and Notify are folded names of groups and of channels.
	Reviewers, Notify []string
}

// Channels lists the folded names of all the channels that the rule may tell.
func (r *Rule) Channels() []string {
	channels := slices.Clone(r.Notify)
	for _, step := range r.EscalationSchedule {
		channels = append(channels, step.Notify...)
	}
	return distinct(channels)
}

// eventualReviewers are the groups that may decide once every step is taken. Nil is anybody.
func (r *Rule) eventualReviewers() []string {
	groups := slices.Clone(r.Reviewers)
	for _, step := range r.EscalationSchedule {
		if groups != nil {
			groups = append(groups, step.Reviewers...)
		}
	}
	return groups
}

func (r *reader) channels(f field) []string {
	channels := r.list(f, func(f field) (string, bool) {
		name, ok := r.name(f, maxNameBytes)
		return ids.Fold(name), ok
	})
	if len(channels) > maxChannels {
		r.refuse(f, "names %d channels, and the limit is %d", len(channels), maxChannels)
	}
	return channels
}

// addSteps reads each entry with read, and keeps the escalation schedule in order of time.
func (r *reader) addSteps(rule *Rule, f field, read func(field) EscalationStep) {
	entries := r.elements(f)
	switch {
	case len(entries) == 0:
		r.refuse(f, "is an empty list; give it an entry, or remove the key")
	case len(entries) > maxSteps:
		r.refuse(f, "has %d entries, and the limit is %d", len(entries), maxSteps)
		return
	}
	var last time.Duration
	for _, entry := range entries {
		step := read(entry)
		if step.After != 0 && step.After <= last {
			r.refuse(entry, "must be later than the one before it, since each time counts from when the agent asked")
		}
		last = step.After
		rule.EscalationSchedule = append(rule.EscalationSchedule, step)
	}
	slices.SortStableFunc(rule.EscalationSchedule, func(a, b EscalationStep) int { return cmp.Compare(a.After, b.After) })
}

func (r *reader) reminder(f field) EscalationStep { return EscalationStep{After: r.duration(f)} }

func (r *reader) escalation(f field) EscalationStep {
	step := EscalationStep{Escalates: true}
	fields := r.members(f, "after", "reviewers", "notify")
	if fields == nil {
		return step
	}
	if after, given := fields["after"]; given {
		step.After = r.duration(after)
	} else {
		r.fault(f.line, f.pointer+"/after", "the step needs an after, such as 30m")
	}
	reviewers, widens := fields["reviewers"]
	if widens {
		step.Reviewers = r.list(reviewers, r.group)
	}
	if notify, given := fields["notify"]; given {
		step.Notify = r.channels(notify)
	} else if !widens {
		r.refuse(f, "needs reviewers, notify or both; for a reminder, use remind")
	}
	return step
}

func scheduleWarnings(rule *Rule) (found []string) {
	for _, step := range rule.EscalationSchedule {
		if rule.ExpiresIn != 0 && step.After >= rule.ExpiresIn {
			found = append(found, fmt.Sprintf("expires after %s, so it never reminds or escalates after %s",
				duration.Format(rule.ExpiresIn), duration.Format(step.After)))
			break
		}
	}
	if rule.Reviewers == nil && slices.ContainsFunc(rule.EscalationSchedule, func(step EscalationStep) bool { return step.Reviewers != nil }) {
		found = append(found, "escalates to more reviewers, but has none of its own, so anybody may decide from the start")
	}
	return found
}
