package approval

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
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

// MayRun reports whether a decision that still holds approved or edited this action, and there is something to run.
func (a *Approval) MayRun(action int) bool {
	return a.Status == Decided && action >= 0 && action < len(a.Decisions) && a.Decisions[action].runs() && !slices.Contains(a.NonExecutable, action)
}

func (d Decision) runs() bool { return d.Type == Approve || d.Type == Edit }

// FinalArgs returns the arguments that an action may run with. MayRun must hold.
func (a *Approval) FinalArgs(action int) rawjson.Value {
	if edited := a.Decisions[action].EditedAction; edited != nil {
		return edited.Args
	}
	return a.Actions[action].Args
}

// Redeem lets one action run, once, and only as it was approved. A later ask under the same names
// does not stop it: the agent may ask again while a claimed call is still on its way.
func (a *Approval) Redeem(action int, name string, args rawjson.Value) (Change, error) {
	if err := a.checkNotErased(); err != nil {
		return Change{}, err
	}
	switch {
	case !a.Claimed() || !a.MayRun(action):
		return Change{}, a.conflict(problem.InvalidReceipt, "no claim has granted this action; do not run it")
	case name != a.Actions[action].Name:
		return Change{}, a.conflict(problem.ReceiptMismatch, "this receipt is for another tool; do not run it")
	case !rawjson.Equal(args, a.FinalArgs(action)):
		return Change{}, a.conflict(problem.ReceiptMismatch, "these are not the arguments that were approved; do not run them")
	case slices.Contains(a.Redeemed, action):
		return Change{}, a.conflict(problem.AlreadyRedeemed, "this action has already been redeemed; do not run it again")
	case a.reported(action) != Unknown:
		return Change{}, a.conflict(problem.AlreadyRedeemed, "this action's outcome has been reported; do not run it again")
	case a.Frozen:
		return Change{}, a.frozen("the call must not run")
	}
	change := a.change(EventRedeemed, ResponseContent{})
	change.To.Redeemed, change.Details["action"] = append(slices.Clip(a.Redeemed), action), action
	change.Grants = true
	return change, nil
}
