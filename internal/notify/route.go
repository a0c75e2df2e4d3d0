package notify

import (
	"slices"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/ids"
)

// KindOf returns "" for an event that nobody is told of.
func KindOf(eventType string) Kind {
	switch eventType {
	case approval.EventCreated:
		return Asked
	case approval.EventVoted:
		return Edited
	case approval.EventReminded:
		return Reminder
	case approval.EventEscalated:
		return Escalation
	}
	return ""
}

// Outdates reports whether a message that was sent before an event of this type may now be wrong.
func Outdates(eventType string) bool {
	return slices.Contains([]string{
		approval.EventVoted, approval.EventDecided, approval.EventExpired, approval.EventCancelled, approval.EventSuperseded,
	}, eventType)
}

// Route picks, among a workspace's channels, those that folded names stand for. The default
// channels stand in for a name that is missing, so that a typing error silences nothing.
func Route(names []string, channels []Channel) (chosen []Channel, missing []string) {
	for _, name := range names {
		if name != approval.DefaultChannels && !slices.ContainsFunc(channels, func(c Channel) bool { return ids.Fold(c.Name) == name }) {
			missing = append(missing, name)
		}
	}
	defaults := missing != nil || slices.Contains(names, approval.DefaultChannels)
	for _, channel := range channels {
		if channel.Default && defaults || slices.Contains(names, ids.Fold(channel.Name)) {
			chosen = append(chosen, channel)
		}
	}
	return chosen, missing
}
