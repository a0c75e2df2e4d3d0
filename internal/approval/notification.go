package approval

import (
	"slices"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// DecidableInSlack reports whether every open action is under rules that let Slack show it and take votes on it.
func (a *Approval) DecidableInSlack() bool {
	return a.everyOpenRequirement(func(r Requirement) bool { return r.DecideInSlack })
}

// MeantFor reports whether every open action's rules tell this channel, by its folded name or as a
// default. One that hears only for another action of the batch, or in a missing channel's place, is not meant.
func (a *Approval) MeantFor(channel string, isDefault bool) bool {
	return a.everyOpenRequirement(func(r Requirement) bool {
		told := r.channelsToldAfter(len(r.EscalationSchedule))
		return slices.Contains(told, channel) || isDefault && slices.Contains(told, DefaultChannels)
	})
}

func (a *Approval) everyOpenRequirement(holds func(Requirement) bool) bool {
	return a.Status == Pending && !slices.ContainsFunc(a.Reviews(), func(review Review) bool {
		return review.Open() && slices.ContainsFunc(review.Requirements, func(r Requirement) bool { return r.Effect == Reviewed && !holds(r) })
	})
}

// DefaultChannels is the name by which a rule means every channel that is marked as a default.
const DefaultChannels = "default"

const notifyDetail = "notify"

func (r Requirement) channels() []string {
	if r.Notify == nil {
		return []string{DefaultChannels}
	}
	return slices.Clone(r.Notify)
}

// channelsToldAfter lists the channels that know of the action after the first steps.
func (r Requirement) channelsToldAfter(steps int) []string {
	channels := r.channels()
	for _, step := range r.EscalationSchedule[:steps] {
		channels = appendNew(channels, step.Notify...)
	}
	return channels
}

// channelsOf lists who is told when actions come under these requirements.
func channelsOf(requirements []Requirement) (channels []string) {
	for _, requirement := range requirements {
		if requirement.Effect == Reviewed && (requirement.Quorum > 0 || requirement.Notify != nil) {
			channels = appendNew(channels, requirement.channels()...)
		}
	}
	return channels
}

// ToNotify reads from an event the folded names of the channels that are to be told of it. A new
// approval's event leaves the list out where they are only the default ones.
func ToNotify(eventType string, details rawjson.Value) (channels []string) {
	for _, name := range details.Get(notifyDetail).Elements() {
		channels = append(channels, string(name.Text()))
	}
	if details.Get(notifyDetail) != nil || eventType != EventCreated {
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
