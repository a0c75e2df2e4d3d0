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
		change.To.Status, change.To.CancelledBy = Cancelled, by
		return change, checkWritten(len(reason))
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

// Revoke withdraws a decision that has not been claimed.
func (a *Approval) Revoke(by string, reason rawjson.Text) (Change, error) {
	switch {
	case a.Status == Revoked:
		return Change{From: a, To: a}, nil
	case a.Status == Pending:
		return Change{}, a.conflict(problem.StillPending, "there is no decision to revoke; reject or cancel it instead")
	case a.Status != Decided:
		return Change{}, a.alreadyClosed()
	case a.Claimed():
		return Change{}, a.conflict(problem.AlreadyClaimed, "it is too late: the agent has claimed the decision, and may have acted on it")
	}
	if err := a.checkCurrent(); err != nil {
		return Change{}, err
	}
	change := a.change(EventRevoked, ResponseContent{RevokeReason: reason})
	change.To.Status, change.To.RevokedBy = Revoked, by
	return change, checkWritten(len(reason))
}

// Supersede makes way for a new approval under the same names. A closed one keeps its status.
func (a *Approval) Supersede(by string) Change {
	change := a.change(EventSuperseded, ResponseContent{})
	change.Details = map[string]any{"superseded_by": by, "previous_status": a.Status}
	change.To.SupersededBy = by
	if a.Status == Pending {
		change.To.Status = Superseded
	}
	return change
}

func (a *Approval) alreadyClosed() error {
	switch a.Status {
	case Decided:
		return a.conflict(problem.AlreadyClosed, "this approval was already decided by %s", problem.List(a.DecidedBy))
	case Cancelled:
		return a.conflict(problem.AlreadyClosed, "this approval was cancelled by %s", a.CancelledBy)
	case Revoked:
		return a.conflict(problem.AlreadyClosed, "this approval's decision was revoked by %s; the agent must ask again", a.RevokedBy)
	case Superseded:
		return a.conflict(problem.AlreadyClosed, "this approval was superseded; see %s", a.SupersededBy)
	default:
		return a.conflict(problem.AlreadyClosed, "this approval is %s; the agent must ask again", a.Status)
	}
}
