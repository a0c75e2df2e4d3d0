package approval

import (
	"slices"
)

// The types of the events that an approval's changes record.
const (
	EventCreated    = "approval.created"
	EventVoted      = "approval.voted"
	EventReminded   = "approval.reminded"
	EventEscalated  = "approval.escalated"
	EventDecided    = "approval.decided"
	EventExpired    = "approval.expired"
	EventCancelled  = "approval.cancelled"
	EventSuperseded = "approval.superseded"
	EventClaimed    = "approval.claimed"
	EventRevoked    = "approval.revoked"
	EventStale      = "approval.stale"
	EventRedeemed   = "approval.redeemed"
	EventReported   = "approval.reported"
)

// The types of the events that record an attempt which changed nothing.
const (
	EventDecisionRefused   = "approval.decision_refused"
	EventRedemptionRefused = "approval.redemption_refused"
)

// The types of the events that record how telling a channel went.
const (
	EventNotified     = "approval.notified"
	EventNoticeFailed = "approval.notice_failed"
)

// The types of the events that record a callback which has no endpoint to go by.
const (
	EventCallbackHeld    = "approval.callback_held"
	EventCallbackDropped = "approval.callback_dropped"
)

// EventTypes lists the events that webhooks can carry.
func EventTypes() []string {
	return []string{
		EventCreated, EventVoted, EventReminded, EventEscalated, EventDecided, EventExpired, EventCancelled, EventSuperseded,
		EventClaimed, EventRevoked, EventStale, EventRedeemed, EventReported,
	}
}

// CarriesAnswer reports whether an agent may be waiting for a webhook of this type to resume.
func CarriesAnswer(eventType string) bool {
	return slices.Contains([]string{EventDecided, EventExpired, EventCancelled, EventRevoked, EventStale}, eventType)
}

// Change is one step from a revision to the next. The store fills in its times.
type Change struct {
	From, To *Approval
	// Event is empty for the repeat of a call that already took effect. Then nothing is written.
	Event string
	// Details are facts for the event. Said is content, of which the event gets only a hash.
	Details map[string]any
	Content ResponseContent
	// By names the rule that made the change, and is empty when the caller did.
	By string
	// Grants marks a change that must not be written under a freeze.
	Grants bool
	// AtDeadline marks the one change that is written after the deadline, in place of the expiry.
	AtDeadline bool
}

// Closes reports whether this is the one change that ends the approval's wait.
func (c Change) Closes() bool {
	return c.From.Status == Pending && c.To.Status != Pending
}

func (a *Approval) change(event string, said ResponseContent) Change {
	next := *a
	next.Revision, next.ResponseContent = a.Revision+1, a.With(said)
	return Change{From: a, To: &next, Event: event, Details: map[string]any{}, Content: said}
}
