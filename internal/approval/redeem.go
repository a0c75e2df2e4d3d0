package approval

import (
	"slices"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// MayRun reports whether a decision that still holds approved or edited this action, and there is something to run.
func (a *Approval) MayRun(action int) bool {
	return a.Status == Decided && action >= 0 && action < len(a.Decisions) && a.Decisions[action].runs() && !slices.Contains(a.NonExecutable, action)
}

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
		return Change{}, a.frozenRefusal("the call must not run")
	}
	change := a.change(EventRedeemed, ResponseContent{})
	change.To.Redeemed = append(slices.Clip(a.Redeemed), action)
	change.Details["action"] = action
	change.Releases = true
	return change, nil
}
