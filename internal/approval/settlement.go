package approval

import "slices"

// Settlement is the final decision on one action, stored under its CallHash so that a later ask for the same call
// can show what came of this one.
type Settlement struct {
	Action int
	Call   CallHash
	// IsEdit means that Call is what the action was edited to, and not what was asked.
	IsEdit bool
	Type   DecisionType
	By     []string
}

// Settlements lists what this change settles, where the approval's own facts would not tell it.
func (c Change) Settlements() []Settlement {
	if c.Event != EventVoted && c.Event != EventDecided {
		return nil
	}
	if c.To.hasOneDecider() && !slices.ContainsFunc(c.Content.Decisions, func(d Decision) bool { return d.Type == Edit }) {
		return nil
	}
	return c.To.settledSince(c.From.Reviews())
}

// Settlements is the same for what rules settle in a new approval.
func (a *Approval) Settlements() []Settlement {
	if a.Status == Cancelled || a.hasOneDecider() {
		return nil
	}
	return a.settledSince(nil)
}

// hasOneDecider reports that one person decides all the actions at once.
func (a *Approval) hasOneDecider() bool { return a.PolicyVersion == 0 && a.GrantUses == nil }

func (a *Approval) settledSince(before []Review) (settled []Settlement) {
	for i, review := range a.Reviews() {
		if review.Open() || before != nil && !before[i].Open() {
			continue
		}
		action := review.Action
		if a.Status != Decided || !slices.Equal(review.DecidedBy, a.DecidedBy) {
			settled = append(settled, Settlement{i, a.callHash(action), false, review.Decision.Type, review.DecidedBy})
		}
		// A later ask that listed such an edit would show that the value which was typed is its secret.
		if edited := review.Decision.EditedAction; edited != nil && !review.writesSecret(*review.Decision) {
			action.Args = edited.Args
			if final := a.callHash(action); final != a.callHash(review.Action) {
				settled = append(settled, Settlement{i, final, true, Edit, review.DecidedBy})
			}
		}
	}
	return settled
}
