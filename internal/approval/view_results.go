package approval

import "slices"

// withoutUnreleasedResults leaves out any result or replacement that people have not released. The
// agent that asks may be a gate, whose caller holds the same key.
func (a *Approval) withoutUnreleasedResults() *Approval {
	if !slices.ContainsFunc(a.Actions, Action.ReviewsResult) {
		return a
	}
	theirs := *a
	theirs.Actions = slices.Clone(a.Actions)
	released := a.releasesResults()
	for i, action := range a.Actions {
		if action.ReviewsResult() && (!released || a.Decisions[i].Type != Approve) {
			theirs.Actions[i].Result, theirs.Actions[i].Description = nil, "" // Frameworks quote the result there.
		}
	}
	if !released { // A replacement is often most of the result.
		theirs.Decisions, theirs.Votes = slices.Clone(a.Decisions), slices.Clone(a.Votes)
		for i := range theirs.Decisions {
			theirs.Decisions[i].EditedResult = nil
		}
		for i := range theirs.Votes {
			theirs.Votes[i].EditedResult = nil
		}
	}
	return &theirs
}

// releasesResults reports decisions that the agent has claimed, or could claim now.
func (a *Approval) releasesResults() bool {
	return a.Status == Decided && a.Claimed() || a.Claimable() && !a.Frozen
}
