package approval

import (
	"slices"
	"time"
)

// Vote is one person's word on one action, with all that followed from it. Its JSON form is what
// is stored, so reading it back depends on neither the policy nor the directory of the day.
type Vote struct {
	Action int    `json:"action"`
	By     string `json:"by"`
	Decision
	// Version is the one that the person saw.
	Version int       `json:"version"`
	At      time.Time `json:"at"`
	// Matched is the requirement that an edit added.
	Matched *Requirement `json:"matched,omitempty"`
	// Counts lists the positions, among the action's requirements, of those that the vote counts for.
	Counts []int `json:"counts,omitempty"`
	// Voids names the people whose earlier votes no longer stand.
	Voids   []string `json:"voids,omitempty"`
	Settles bool     `json:"settles,omitempty"`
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
	said := make([]*DecisionType, len(reviews))
	changesContent := false
	for i := range votes {
		vote, review := &votes[i], &reviews[votes[i].Action]
		rewrites := review.rewrittenBy(vote.Decision)
		a.weigh(person, vote, *review, decisionContext)
		review.add(*vote)
		said[vote.Action], changesContent = &vote.Type, changesContent || rewrites
	}

	var change Change
	if slices.ContainsFunc(reviews, Review.Open) {
		change = a.change(EventVoted, ResponseContent{Votes: votes})
		change.Details["version"] = a.Version
		if changesContent {
			change.To.Version++
		}
	} else {
		change = a.conclude(reviews, votes)
	}
	if a.PolicyVersion != 0 {
		change.Details["votes"] = said
		change.noteRequirements(votes, reviews)
	}
	if a.checkIndependent(person) != nil {
		change.Details["self_review"] = true
	}
	return change
}

// weigh works out what a vote counts for, which earlier ones it ends, and whether it settles its action.
func (a *Approval) weigh(person Person, vote *Vote, review Review, decisionContext DecisionContext) {
	for _, earlier := range review.Votes {
		voter, known := decisionContext.Voters[earlier.By]
		standing := a.eligibility(voter, review.Requirements)
		lost := slices.ContainsFunc(earlier.Counts, func(requirement int) bool { return !slices.Contains(standing, requirement) })
		if !known || lost || voter.isSame(person) || review.rewrittenBy(vote.Decision) {
			vote.Voids = append(vote.Voids, earlier.By)
		}
	}
	review.add(*vote)
	vote.Counts = a.eligibility(person, review.Requirements)
	review.Votes[len(review.Votes)-1].Counts = vote.Counts
	vote.Settles = review.settledBy(vote.Decision)
}
