package wording

import (
	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// describeEscalation does not say that anybody was told, since each channel's own event does.
func describeEscalation(details rawjson.Value) string {
	text := "escalated it"
	if groups := textsOf(details.Get("reviewers")); groups != nil {
		text += " to " + Names(groups...)
	}
	return text + forChannels(", with a notice", details)
}

func forChannels(what string, details rawjson.Value) string {
	channels := textsOf(details.Get("notify"))
	if channels == nil {
		return ""
	}
	for i, name := range channels {
		if name == approval.DefaultChannels {
			channels[i] = "any default channel"
		}
	}
	return what + " for " + Names(channels...)
}

func describeNotice(details rawjson.Value) string {
	channel := string(details.Get("channel").Text())
	switch notify.Kind(details.Get("kind").Text()) {
	case notify.Reminder:
		return "Reminder sent to " + channel
	case notify.Escalation:
		return "Escalation sent to " + channel
	case notify.Edited:
		return "Notice of the edit sent to " + channel
	case notify.Digest:
		return "Sent to " + channel + " in a digest"
	default:
		return "Notice sent to " + channel
	}
}

func textsOf(list rawjson.Value) (texts []string) {
	for _, element := range list.Elements() {
		texts = append(texts, string(element.Text()))
	}
	return texts
}
