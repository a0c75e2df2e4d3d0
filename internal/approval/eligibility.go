package approval

import (
	"errors"
	"slices"

	"github.com/approvald/approvald/internal/platform/problem"
)

// CanDecide reports whether an action is open to this person's vote.
func (a *Approval) CanDecide(person Person, review Review) bool {
	return a.Status == Pending && review.Open() && a.eligibility(person, review.Requirements) != nil
}

// DependsOnPeople reports whether deciding needs to know people's groups, or who may still vote.
func (a *Approval) DependsOnPeople() bool {
	return a.Votes != nil || slices.ContainsFunc(a.allRequirements(), func(r Requirement) bool { return r.Reviewers != nil })
}

// eligibility lists the positions of the requirements under which a person may vote.
func (a *Approval) eligibility(person Person, requirements []Requirement) (positions []int) {
	for i, requirement := range requirements {
		if requirement.Quorum > 0 && person.IsAmong(requirement.Reviewers) && (requirement.SelfReview || a.checkIndependent(person) == nil) {
			positions = append(positions, i)
		}
	}
	return positions
}

// CheckEligibility says why a person may not vote on an action, in words that suit a page as well as an API.
func (a *Approval) CheckEligibility(person Person, review Review) error {
	if a.eligibility(person, review.Requirements) != nil {
		return nil
	}
	var groups []string
	for _, requirement := range review.Requirements {
		switch {
		case requirement.Quorum == 0:
		case person.IsAmong(requirement.Reviewers):
			return a.checkIndependent(person)
		default:
			groups = append(groups, requirement.Reviewers...)
		}
	}
	return problem.New(problem.NotEligible, "only members of %s may decide %s",
		problem.List(slices.Compact(slices.Sorted(slices.Values(groups)))), problem.Quote(review.Action.Name))
}

// checkMayVote is CheckEligibility for a ballot, so it also says how to mend one.
func (a *Approval) checkMayVote(person Person, review Review) error {
	err := a.CheckEligibility(person, review)
	if refusal, ok := errors.AsType[*problem.Error](err); ok && refusal.Code == problem.NotEligible {
		refusal.Detail += "; send null for an action that is not yours to decide"
	}
	return err
}

// checkAnyEligibility passes if the person may vote on at least one of these actions.
func (a *Approval) checkAnyEligibility(person Person, reviews []Review) (err error) {
	for _, review := range reviews {
		if err = a.checkMayVote(person, review); err == nil {
			break
		}
	}
	return err
}
