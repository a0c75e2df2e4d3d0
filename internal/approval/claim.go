package approval

import (
	"bytes"
	"crypto/sha256"

	"github.com/approvald/approvald/internal/platform/problem"
)

// Claim spends the answer. The approval that it leads to is the only one that still has a resume.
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
		return Change{}, a.frozen("its answer is withheld")
	case a.Claimed():
		again := *a
		again.granted = true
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
	change.To.HolderHash, change.To.granted, change.Grants = a.hashHolder(holder), true, true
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

// Claimed reports whether the answer has been spent.
func (a *Approval) Claimed() bool { return a.HolderHash != nil }
