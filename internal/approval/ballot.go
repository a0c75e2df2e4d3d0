package approval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/approval/argschema"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// readVotes checks a ballot, and returns a vote for each open action that it speaks on. It is
// strict because LangGraph cannot recover from one bad resume.
func (a *Approval) readVotes(person Person, ballot Ballot, reviews []Review) ([]Vote, error) {
	if len(ballot.Decisions) != len(reviews) {
		return nil, problem.At("/decisions", "has %d for %d actions; send exactly one decision for each action, in order",
			len(ballot.Decisions), len(reviews))
	}
	var faults problem.Faults
	var schemas argschema.Checker
	var votes []Vote
	needsVersion := false
	for i := 0; i < len(reviews) && !faults.Full(); i++ {
		decision, review, pointer := ballot.Decisions[i], reviews[i], decisionPointer(i)
		switch _, voted := review.voteBy(person); {
		case !decision.given():
			if !voted && a.CanDecide(person, review) {
				faults.Add(pointer, "is required, since this action is yours to decide")
			}
		case review.ByRule:
			faults.Add(pointer, "the rule %s has settled this action; send null here", problem.Quote(review.Requirements[0].Rule))
		case review.settledAs(decision): // Others got there first, and to the same end.
		case !review.Open():
			return nil, a.conflict(problem.AlreadySettled, "%s has been settled by %s, as %q; send null for it, or cancel the approval",
				problem.Quote(review.Action.Name), problem.List(review.DecidedBy), review.Decision.Type)
		default:
			if err := a.CheckEligibility(person, review); err != nil {
				return nil, err
			}
			decisionCheck{decision, review, pointer, &schemas, &faults}.run()
			votes = append(votes, Vote{Action: i, By: person.Name, Decision: decision, Version: a.Version, At: a.AsOf.UTC()})
			needsVersion = needsVersion || decision.Type != Reject && review.takesSeveral()
		}
	}
	switch {
	case needsVersion && ballot.Version == 0:
		faults.Add("/version", "is required where several people decide; send the version that you saw")
	case len(votes) == 0 && !faults.Any():
		return nil, a.explainNoVotes(person, reviews)
	}
	return votes, faults.Err()
}

func (a *Approval) explainNoVotes(person Person, reviews []Review) error {
	if err := a.checkAnyEligibility(person, slices.DeleteFunc(slices.Clone(reviews), func(r Review) bool { return !r.Open() })); err != nil {
		return err
	}
	return problem.At("/decisions", "has no decision for any action that is still open")
}

// judgeEdits puts each edit under the rule that it now matches, as well as those it was under.
func (a *Approval) judgeEdits(votes []Vote, reviews []Review, decisionContext DecisionContext) error {
	var edits []*Vote
	var edited []Action
	for i := range votes {
		vote, review := &votes[i], reviews[votes[i].Action]
		switch {
		case vote.Type != Edit || a.PolicyVersion == 0:
		case review.rewrittenBy(vote.Decision):
			if vote.EditedAction != nil { // No rule looks at a result.
				review.Action.Args = vote.EditedAction.Args
				edits, edited = append(edits, vote), append(edited, review.Action)
			}
		case review.EditedBy != "":
			vote.Decision = Decision{Type: Approve, Goto: vote.Goto}
		default: // It may be spelt differently, and the spelling that was judged is the one to run.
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
		edits[i].Matched = reviews[edits[i].Action].added(requirement)
	}
	return faults.Err()
}

// added returns what an edit's requirement adds to those that the action is under, or nil.
func (r Review) added(requirement Requirement) *Requirement {
	var added []Requirement
	masks := r.redacted()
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

func decisionPointer(action int) string { return fmt.Sprintf("/decisions/%d", action) }

func (r Review) voteBy(person Person) (Vote, bool) {
	if at := slices.IndexFunc(r.Votes, func(vote Vote) bool { return vote.By == person.Name }); at >= 0 {
		return r.Votes[at], true
	}
	return Vote{}, false
}

// takesSeveral reports whether the arguments can change between one person's reading and their vote.
func (r Review) takesSeveral() bool {
	return r.EditedBy != "" || slices.ContainsFunc(r.Requirements, func(requirement Requirement) bool { return requirement.Quorum > 1 })
}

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

// restates reports whether a decision says the same as its sender's own vote, which stands.
func (r Review) restates(decision, vote Decision) bool {
	if r.retypedBy(decision) && !rawjson.Equal(decision.Typed, vote.Typed) {
		return false
	}
	if vote.Type == Approve && r.EditedBy != "" && decision.Type == Edit {
		vote = r.asEdit(vote.Goto)
	}
	return decision.equal(vote)
}

// settledAs reports whether people have settled the action as this decision would.
func (r Review) settledAs(decision Decision) bool {
	return !r.Open() && !r.ByRule && !r.retypedBy(decision) &&
		(decision.equal(*r.Decision) || decision.Type == Reject && r.Decision.Type == Reject)
}
