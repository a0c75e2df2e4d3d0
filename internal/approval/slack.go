package approval

import "slices"

// DecidableInSlack reports whether every open action is under rules that let Slack show it and take votes on it.
func (a *Approval) DecidableInSlack() bool {
	return a.everyOpenRequirement(func(r Requirement) bool { return r.DecideInSlack })
}

// MeantFor reports whether every open action's rules tell this channel, by its folded name or as a
// default. One that hears only for another action of the batch, or in a missing channel's place, is not meant.
func (a *Approval) MeantFor(channel string, isDefault bool) bool {
	return a.everyOpenRequirement(func(r Requirement) bool {
		told := r.toldAfter(len(r.EscalationSchedule))
		return slices.Contains(told, channel) || isDefault && slices.Contains(told, DefaultChannels)
	})
}

func (a *Approval) everyOpenRequirement(holds func(Requirement) bool) bool {
	return a.Status == Pending && !slices.ContainsFunc(a.Reviews(), func(review Review) bool {
		return review.Open() && slices.ContainsFunc(review.Requirements, func(r Requirement) bool { return r.Effect == Reviewed && !holds(r) })
	})
}
