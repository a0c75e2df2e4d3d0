package approval

import (
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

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
	change.To.Status = Revoked
	change.To.RevokedBy = by
	return change, checkWrittenSize(len(reason))
}
