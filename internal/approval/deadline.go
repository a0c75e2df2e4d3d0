package approval

import (
	"cmp"
	"slices"
)

// Overdue reports an approval that is due to expire or go stale. That must be written before
// anyone sees it.
func (a *Approval) Overdue() bool {
	return a.Status == Pending && !a.AsOf.Before(a.ExpiresAt) ||
		a.Status == Decided && a.StaleAt != nil && !a.AsOf.Before(*a.StaleAt)
}

// AllowsAtDeadline reports whether rules will approve all that is open when the deadline comes.
func (a *Approval) AllowsAtDeadline() bool {
	return a.Status == Pending && a.PolicyVersion != 0 && !slices.ContainsFunc(a.Reviews(), func(review Review) bool {
		return review.Open() && !a.allowsOnTimeout(review)
	})
}

// Any deadline but the rule's own expires the batch, so that an agent cannot hurry the approval.
func (a *Approval) allowsOnTimeout(review Review) bool {
	requirement := review.Requirements[0]
	return requirement.AllowOnTimeout && a.ExpiresAt.Sub(a.CreatedAt) >= requirement.lifetime() &&
		slices.Contains(review.Allowed(), Approve) && !review.disputed
}

// AllowAtDeadline approves all that is open. AllowsAtDeadline must hold.
func (a *Approval) AllowAtDeadline() Change {
	reviews := a.Reviews()
	var by string
	for i, review := range reviews {
		if review.Open() {
			reviews[i].allowByRule()
			by = cmp.Or(by, reviews[i].DecidedBy[0])
		}
	}
	change := a.closeAsDecided(reviews, nil)
	change.By = by
	change.AtDeadline = true
	change.Releases = true
	change.Details["on_timeout"] = Allowed
	return change
}
