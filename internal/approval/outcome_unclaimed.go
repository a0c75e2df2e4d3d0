package approval

import "slices"

// MayHaveRunUnclaimed reports an approved action that no claim has granted. That is no proof that it
// did not run: an agent can resume from a read or a webhook, even one from before a revocation.
func (a *Approval) MayHaveRunUnclaimed() bool {
	if a.Status == Decided && a.Claimed() {
		return false
	}
	for action, decision := range a.Decisions {
		if decision.runs() && !slices.Contains(a.NonExecutable, action) {
			return true
		}
	}
	return false
}

// MayHaveRunUnclaimed says the same of an earlier ask for this action.
func (e EarlierAsk) MayHaveRunUnclaimed(action Action) bool {
	return e.Outcome() == "" && Decision{Type: e.Type}.runs() && !action.isNonExecutable()
}
