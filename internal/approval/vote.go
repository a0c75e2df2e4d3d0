package approval

import (
	"slices"
	"time"
)

// Vote is one person's decision on one action, once it has been accepted. Under a policy an action may
// need several, and Review adds them up.
//
// Votes are only ever added. Each one records what followed from it at the time: which requirements it
// counted for, whose earlier votes it voided, and whether it settled the action. So reading them back gives
// the same result whatever has since become of the policy, the groups or the people.
//
// With no policy, one person decides everything at once, and only the decisions are stored.
type Vote struct {
	Action int    `json:"action"`
	By     string `json:"by"`
	Decision
	// Version is the one that the person saw.
	Version int       `json:"version"`
	At      time.Time `json:"at"`
	// Matched is set for an edit whose new arguments came under a further rule.
	Matched *Requirement `json:"matched,omitempty"`
	// Counts lists the positions, among the action's requirements, of those that the vote counts for.
	Counts []int `json:"counts,omitempty"`
	// Voids names the people whose earlier votes no longer stand.
	Voids []string `json:"voids,omitempty"`
	// Settles marks the vote that gave the action its final decision.
	Settles bool `json:"settles,omitempty"`
}

// Voters names everybody who has voted.
func (a *Approval) Voters() (names []string) {
	for _, vote := range a.Votes {
		names = appendNew(names, vote.By)
	}
	return names
}

// cast adds checked votes to the reviews, and makes the change that follows.
func (a *Approval) cast(person Person, votes []Vote, reviews []Review, decisionContext DecisionContext) Change {
	types := make([]*DecisionType, len(reviews))
	changesContent := false
	for i := range votes {
		vote := &votes[i]
		review := &reviews[votes[i].Action]
		rewrites := review.rewrittenBy(vote.Decision)
		a.countVote(person, vote, *review, decisionContext)
		review.add(*vote)
		types[vote.Action] = &vote.Type
		changesContent = changesContent || rewrites
	}

	var change Change
	if slices.ContainsFunc(reviews, Review.Open) {
		change = a.change(EventVoted, ResponseContent{Votes: votes})
		change.Details["version"] = a.Version
		if changesContent {
			change.To.Version++
		}
	} else {
		change = a.closeAsDecided(reviews, votes)
	}
	if a.PolicyVersion != 0 {
		change.Details["votes"] = types
		change.applyAddedRequirements(votes, reviews)
	}
	if a.checkIndependent(person) != nil {
		change.Details["self_review"] = true
	}
	return change
}

// countVote works out what a vote counts for, which earlier ones it ends, and whether it settles its action.
func (a *Approval) countVote(person Person, vote *Vote, review Review, decisionContext DecisionContext) {
	for _, earlier := range review.Votes {
		voter, known := decisionContext.Voters[earlier.By]
		eligible := a.eligibility(voter, review.Requirements)
		lost := slices.ContainsFunc(earlier.Counts, func(requirement int) bool { return !slices.Contains(eligible, requirement) })
		if !known || lost || voter.isSame(person) || review.rewrittenBy(vote.Decision) {
			vote.Voids = append(vote.Voids, earlier.By)
		}
	}
	review.add(*vote)
	vote.Counts = a.eligibility(person, review.Requirements)
	review.Votes[len(review.Votes)-1].Counts = vote.Counts
	vote.Settles = review.settledBy(vote.Decision)
}
