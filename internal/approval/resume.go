package approval

import (
	"slices"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/shorten"
)

// A resume repeats its reason for each of up to MaxActions actions.
const maxResumeReasonBytes = 2000

// Next is what the agent does now.
type Next string

// The next steps.
const (
	Wait   Next = "wait"
	Resume Next = "resume"
	Stop   Next = "stop"
)

// Next says what the agent does now.
func (a *Approval) Next() Next {
	if a.Withheld() {
		return Wait
	}
	return a.nextIfThawed()
}

// Withheld reports that there is an answer, and that a freeze keeps it from the agent.
func (a *Approval) Withheld() bool { return a.Frozen && a.nextIfThawed() == Resume }

func (a *Approval) nextIfThawed() Next {
	switch {
	case a.Status == Pending:
		return Wait
	case a.SupersededBy != "", a.ErasedAt != nil, a.Claimed() && !a.forHolder:
		return Stop
	case a.Status == Decided && (a.Actions[0].Kind != KindNode || a.Decisions[0].runs()):
		return Resume
	case slices.Contains([]Status{Expired, Cancelled, Revoked, Stale}, a.Status) && a.canResumeRejected():
		return Resume
	}
	return Stop
}

// ResumeDecisions returns what the framework is to be told, one for each action, or nil unless
// Next is Resume. Every rejection has a message.
func (a *Approval) ResumeDecisions() []Decision {
	if a.Next() != Resume || a.redacted {
		return nil
	}
	decisions := make([]Decision, len(a.Actions))
	for i, action := range a.Actions {
		switch {
		case a.Status != Decided:
			decisions[i] = Decision{Type: Reject, Message: a.whyUndecided(action)}
		case a.Decisions[i].Type == Reject && a.Decisions[i].Message == "":
			decisions[i] = Decision{Type: Reject, Message: "A reviewer rejected this call. " + action.finalConsequence()}
		default:
			decisions[i] = a.Decisions[i]
		}
	}
	return decisions
}

func (a *Approval) whyUndecided(action Action) rawjson.Text {
	var what, reason rawjson.Text
	switch a.Status {
	case Expired:
		what = "The request for approval expired before anyone decided."
	case Stale:
		what = "The decision on this call expired before it was used."
	case Revoked:
		what = "The decision on this call was revoked."
		reason = a.RevokeReason
	default:
		what = "The request for approval was cancelled."
		reason = a.CancelReason
	}
	if reason != "" {
		reason = " Reason: " + shorten.Text(reason, maxResumeReasonBytes)
	}
	return what + " " + action.consequence() + "." + reason
}

func (a *Approval) canResumeRejected() bool {
	return !slices.ContainsFunc(a.Actions, func(action Action) bool { return !action.canResumeRejected() })
}
