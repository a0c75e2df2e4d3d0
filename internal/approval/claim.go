package approval

import (
	"bytes"
	"crypto/sha256"

	"github.com/approvald/approvald/internal/platform/problem"
)

// Claim gives the answer to one holder, so that two copies of an agent cannot both act on it. The holder
// is a random string of the caller's, and may repeat its claim until it reports an outcome. From here on, only
// the approval in the returned Change has a resume; one that is read later says to stop.
func (a *Approval) Claim(holder string) (Change, error) {
	if a.Claimed() && !a.heldBy(holder) {
		return Change{}, a.conflict(problem.AlreadyClaimed, "another holder has claimed this answer; do not act on it")
	}
	if err := a.checkCurrent(); err != nil {
		return Change{}, err
	}
	switch {
	case a.OutcomeStatuses != nil:
		return Change{}, a.conflict(problem.AlreadyClaimed, "an outcome has been reported, so this answer is not given again")
	case a.Frozen && (a.Claimed() || a.Withheld()):
		return Change{}, a.frozenRefusal("its answer is withheld")
	case a.Claimed():
		again := *a
		again.forHolder = true
		return Change{From: a, To: &again}, nil
	case a.Status == Pending:
		return Change{}, a.conflict(problem.StillPending, `nobody has decided yet; wait until next is "resume"`)
	case a.Next() != Resume && a.Actions[0].Kind == KindNode:
		return Change{}, a.conflict(problem.NotResumable, "this breakpoint was not approved, and any resume would continue past it; stop the run")
	case a.Next() != Resume:
		return Change{}, a.conflict(problem.NotResumable,
			"this approval is %s, and an action does not allow a rejection; stop the run", a.Status)
	}
	change := a.change(EventClaimed, ResponseContent{})
	change.To.HolderHash = a.hashHolder(holder)
	change.To.forHolder = true
	change.Releases = true
	return change, nil
}

func (a *Approval) hashHolder(holder string) []byte {
	hash := sha256.Sum256([]byte(a.ID + holder))
	return hash[:]
}

func (a *Approval) heldBy(holder string) bool {
	return bytes.Equal(a.HolderHash, a.hashHolder(holder))
}

// Claimable reports a decision that is still waiting for its agent.
func (a *Approval) Claimable() bool {
	return a.Status == Decided && !a.Claimed() && a.checkCurrent() == nil
}

// Claimed reports whether some holder has taken the answer.
func (a *Approval) Claimed() bool { return a.HolderHash != nil }
