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

// Change is what a transition returns: one step from a revision of an approval to the next, which has
// not yet been written.
//
// The store writes To, the Event and the Content in one transaction, and only if the approval is still at
// From's revision. If somebody else has written first, nothing is written, and the transition is tried again
// on a fresh read. That is how two racing calls, such as a claim and a revocation, get exactly one winner
// with no lock held while the rules run. The store also fills in the times.
type Change struct {
	From, To *Approval
	// Event is empty for the repeat of a call that already took effect. Then nothing is written.
	Event string
	// Details are facts for the event. The audit log can never be erased, so they hold no content.
	Details map[string]any
	// Content is what this step adds to the ResponseContent. The event gets only its hash.
	Content ResponseContent
	// By names the rule that made the change, and is empty when the caller did.
	By string
	// Releases marks a step towards running something. The store refuses it if a freeze has come since From was read.
	Releases bool
	// Giving is set where the ballot gave grants.
	Giving *Giving
	// AtDeadline marks the one change that is written after the deadline, in place of the expiry.
	AtDeadline bool
}

// Closes reports whether this is the one change that ends the approval's wait.
func (c Change) Closes() bool {
	return c.From.Status == Pending && c.To.Status != Pending
}

func (a *Approval) change(event string, content ResponseContent) Change {
	next := *a
	next.Revision = a.Revision + 1
	next.ResponseContent = a.With(content)
	return Change{From: a, To: &next, Event: event, Details: map[string]any{}, Content: content}
}
