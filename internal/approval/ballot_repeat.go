package approval

import (
	"slices"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// isRepeat reports whether the ballot says only what this person has said already, and that still stands.
func (a *Approval) isRepeat(person Person, ballot Ballot, reviews []Review) bool {
	if a.Status != Pending && a.Status != Decided || a.ErasedAt != nil || len(ballot.Decisions) != len(reviews) {
		return false
	}
	if a.PolicyVersion == 0 {
		return slices.Contains(a.DecidedBy, person.Name) && (ballot.Version == 0 || ballot.Version == a.Version) &&
			slices.EqualFunc(a.Decisions, ballot.Decisions, Decision.equal)
	}
	repeated := false
	for i, decision := range ballot.Decisions {
		review := reviews[i]
		vote, voted := review.voteBy(person)
		switch {
		case voted && decision.given() && a.CanDecide(person, review) && !slices.Equal(vote.Counts, a.eligibility(person, review.Requirements)):
			return false // They have joined or left a group, so it would now count for something else.
		case voted && decision.given() && review.restates(decision, vote.Decision) && slices.Contains([]int{0, vote.Version, a.Version}, ballot.Version):
			repeated = true
		case !decision.given() && (voted || !a.CanDecide(person, review)): // There is nothing for them to say.
		case decision.given() && !voted && review.settledAs(decision): // It would add nothing.
		default:
			return false
		}
	}
	return repeated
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
