package approval

import (
	"slices"

	"github.com/approvald/approvald/internal/platform/ids"
)

// Audience is who a pending approval is waiting for, in a form that a query can test. It may take
// in a few people too many, and never too few. The zero Audience is every independent reviewer.
type Audience struct {
	// Groups is nil when any reviewer will do.
	Groups []string
	// Except holds the folded names and emails of those with nothing to do here.
	Except   []string
	OwnerToo bool
}

// Audience is zero once the approval is closed.
func (a *Approval) Audience() (audience Audience) {
	if a.Status != Pending || a.PolicyVersion == 0 && a.RequestedFor == "" {
		return audience
	}
	anybody := false
	done := a.Voters()
	for _, review := range a.Reviews() {
		if !review.Open() {
			continue
		}
		done = slices.DeleteFunc(done, func(name string) bool { return !review.HasVoted(name) })
		for _, requirement := range review.Requirements {
			if requirement.Quorum > 0 {
				anybody = anybody || requirement.Reviewers == nil
				audience.OwnerToo = audience.OwnerToo || requirement.SelfReview
				audience.Groups = appendNew(audience.Groups, requirement.Reviewers...)
			}
		}
	}
	if anybody {
		audience.Groups = nil
	}
	for _, name := range done {
		audience.Except = append(audience.Except, ids.Fold(name))
	}
	if !audience.OwnerToo {
		audience.Except = append(audience.Except, spellingsOf(a.RequestedFor)...)
	}
	return audience
}

// Awaits reports whether some action is open to this person, and has no vote of theirs.
func (a *Approval) Awaits(person Person) bool {
	return slices.ContainsFunc(a.Reviews(), func(review Review) bool { return a.CanDecide(person, review) && !review.HasVoted(person.Name) })
}

// QueueViewer selects the approvals whose Audience has a person in it, or those whose Audience does not.
type QueueViewer struct {
	Person
	// OwnedAgents are the ids of the agents that they own. The service fills it in.
	OwnedAgents []int64
	Others      bool
}
