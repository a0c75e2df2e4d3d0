package approval

import (
	"errors"
	"slices"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Cancel closes a pending approval without a decision.
func (a *Approval) Cancel(by string, reason rawjson.Text) (Change, error) {
	switch a.Status {
	case Cancelled:
		return Change{From: a, To: a}, nil
	case Pending:
		change := a.change(EventCancelled, ResponseContent{CancelReason: reason})
		change.To.Status = Cancelled
		change.To.CancelledBy = by
		return change, checkWrittenSize(len(reason))
	default:
		return Change{}, a.alreadyClosed()
	}
}

const mayCancel = "; to stop the call, you can still cancel the approval"

// offerCancel tells somebody who may not reject how else to say no. Under on_timeout, giving up would let the call run.
func (a *Approval) offerCancel(refusal error, ballot Ballot, reviews []Review) error {
	known, ok := errors.AsType[*problem.Error](refusal)
	if !ok || a.Status != Pending || known.Code != problem.NotEligible && known.Code != problem.SelfReview {
		return refusal
	}
	if ballot.Reply != nil {
		decision, _ := readReply(ballot.Reply, reviews) // One that cannot be read needs no such advice.
		ballot.Decisions = []Decision{decision}
	}
	if slices.ContainsFunc(ballot.Decisions, func(d Decision) bool { return d.Type == Reject }) {
		known.Detail += mayCancel
	}
	return known
}

// Refuse makes sure that nothing in a pending approval runs: by rejecting all that is open where
// the person may and that is enough, and otherwise by cancelling.
func (a *Approval) Refuse(person Person, message rawjson.Text, decisionContext DecisionContext) (Change, error) {
	if a.Status != Pending {
		return Change{}, a.alreadyClosed()
	}
	ballot := Ballot{Decisions: make([]Decision, len(a.Actions))}
	for i, review := range a.Reviews() {
		switch {
		case a.CanDecide(person, review) && slices.Contains(review.Allowed(), Reject):
			ballot.Decisions[i] = Decision{Type: Reject, Message: message}
		case review.Open() || review.Decision.Type != Reject:
			return a.Cancel(person.Name, message)
		}
	}
	return a.Decide(person, ballot, decisionContext)
}
