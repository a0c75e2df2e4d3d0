package approval

import (
	"bytes"
	"slices"
)

// withoutUnreleasedResults leaves out any result or replacement that people have not released. The
// agent that asks may be a gate, whose caller holds the same key.
func (a *Approval) withoutUnreleasedResults() *Approval {
	if !slices.ContainsFunc(a.Actions, Action.ReviewsResult) {
		return a
	}
	theirs := *a
	theirs.Actions = slices.Clone(a.Actions)
	for i, action := range a.Actions {
		if action.ReviewsResult() && a.released(i).Type != Approve {
			theirs.Actions[i].Result = nil
			theirs.Actions[i].Description = "" // Frameworks quote the result there.
		}
	}
	theirs.Decisions = slices.Clone(a.Decisions)
	for i := range theirs.Decisions {
		theirs.Decisions[i].keepOnlyReplacementOf(a.released(i))
	}
	theirs.Votes = slices.Clone(a.Votes)
	for i, vote := range theirs.Votes {
		theirs.Votes[i].keepOnlyReplacementOf(a.released(vote.Action))
	}
	return &theirs
}

// released is an action's decision if the agent has claimed it or could claim it now, and otherwise zero.
func (a *Approval) released(action int) Decision {
	if a.Status == Decided && a.Claimed() || a.Claimable() && !a.Frozen {
		return a.Decisions[action]
	}
	return Decision{}
}

// keepOnlyReplacementOf drops any other replacement for a result. One that was only proposed, and then
// rejected or cut further, often holds most of the result.
func (d *Decision) keepOnlyReplacementOf(released Decision) {
	if d.EditedResult != nil && !bytes.Equal(d.EditedResult, released.EditedResult) {
		d.EditedResult = nil
		d.Typed = nil
	}
}
