package approval

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// matchEdits puts each edit under the rule that it now matches, as well as those it was under.
func (a *Approval) matchEdits(votes []Vote, reviews []Review, decisionContext DecisionContext) error {
	var edits []*Vote
	var edited []Action
	for i := range votes {
		vote := &votes[i]
		review := reviews[votes[i].Action]
		switch {
		case vote.Type != Edit || a.PolicyVersion == 0:
		case review.rewrittenBy(vote.Decision):
			if vote.EditedAction != nil { // No rule looks at a result.
				review.Action.Args = vote.EditedAction.Args
				edits = append(edits, vote)
				edited = append(edited, review.Action)
			}
		case review.EditedBy != "": // It repeats the edit under review, which is to agree with it.
			vote.Decision = Decision{Type: Approve, Goto: vote.Goto}
		default: // It changes nothing. But it may be spelt differently, and the spelling that the rules matched is the one to run.
			vote.Decision = review.asEdit(vote.Goto)
			if review.masked != nil {
				vote.Typed = review.masked.editable()
			}
		}
	}
	if len(edits) == 0 {
		return nil
	}
	var faults problem.Faults
	for i, requirement := range decisionContext.MatchEdits(edited) {
		requirement = requirement.withoutBudget() // An edit is never charged.
		pointer := decisionPointer(edits[i].Action) + "/edited_action/args"
		for _, matched := range requirement.all() {
			switch {
			case matched.Effect == Denied && matched.Note != "":
				faults.Add(pointer, "the rule %s denies these arguments. %s", problem.Quote(matched.Rule), strings.TrimSuffix(matched.Note, "."))
			case matched.Effect == Denied:
				faults.Add(pointer, "the rule %s denies these arguments", problem.Quote(matched.Rule))
			case !matched.permits(Edit):
				faults.Add(pointer, "these arguments fall under the rule %s, which does not permit edits", problem.Quote(matched.Rule))
			}
		}
		edits[i].Matched = reviews[edits[i].Action].addedBy(requirement)
	}
	return faults.Err()
}

// addedBy returns what an edit's requirement adds to those that the action is under, or nil.
func (r Review) addedBy(requirement Requirement) *Requirement {
	var added []Requirement
	masks := r.maskPointers()
	for _, matched := range requirement.all() {
		// What was stored by 0.1.0 has only the masks of the rule that it matched.
		matched.Redact = slices.DeleteFunc(slices.Clone(matched.Redact), func(pointer string) bool { return slices.Contains(masks, pointer) })
		if len(matched.Redact) > 0 || !slices.ContainsFunc(r.Requirements, func(under Requirement) bool { return under.covers(matched) }) {
			added = append(added, matched.beyond(r.Requirements))
		}
	}
	if added == nil {
		return nil
	}
	first := added[0]
	first.Note = requirement.Note
	if len(added) > 1 {
		first.Also = added[1:]
	}
	return &first
}

// rewrittenBy reports whether a decision is an edit that changes what is under review.
func (r Review) rewrittenBy(decision Decision) bool {
	return r.retypedBy(decision) || decision.Type == Edit &&
		(decision.EditedAction != nil && !rawjson.Equal(decision.EditedAction.Args, r.Args) ||
			decision.EditedResult != nil && !rawjson.Equal(decision.EditedResult, r.Result))
}

// retypedBy reports an edit that differs from what its editor was shown. That counts as a change
// even where it comes to the same thing, which it does only for a right guess.
func (r Review) retypedBy(decision Decision) bool {
	return decision.Typed != nil && !rawjson.Equal(decision.Typed, r.masked.editable())
}

// applyAddedRequirements records the requirements that edits added, tells their channels, and takes on their deadlines.
func (c Change) applyAddedRequirements(votes []Vote, reviews []Review) {
	var added []map[string]any
	var unmet []Requirement
	for _, vote := range votes {
		if vote.Matched == nil {
			continue
		}
		facts := vote.Matched.facts()
		facts["action"] = vote.Action
		added = append(added, facts)
		c.Details["rules"] = added
		if reviews[vote.Action].Open() {
			unmet = append(unmet, vote.Matched.all()...)
		}
	}
	for _, requirement := range unmet {
		if deadline := c.From.AsOf.Add(requirement.lifetime()); requirement.ExpiresIn != 0 && deadline.Before(c.To.ExpiresAt) {
			c.To.ExpiresAt = deadline
		}
	}
	if channels := channelsOf(unmet); channels != nil {
		c.Details[notifyDetail] = channels
	}
}
