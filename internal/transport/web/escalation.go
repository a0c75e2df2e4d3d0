package web

import (
	"time"

	"github.com/approvald/approvald/internal/approval"
)

// escalation is one that is still to come. It has no Groups if it only tells more people.
type escalation struct {
	At     time.Time
	Groups []string
}

// nextEscalation plays the escalation schedules forward on a copy, so that it cannot disagree with them. It is
// nil if the deadline comes first.
func nextEscalation(a approval.Approval) *escalation {
	for at := a.NextStepAt(); at != nil && at.Before(a.ExpiresAt); at = a.NextStepAt() {
		a.AsOf = *at
		change := a.TakeDueSteps()
		if change.Event == approval.EventEscalated {
			groups, _ := change.Details["reviewers"].([]string)
			return &escalation{*at, groups}
		}
		a = *change.To
	}
	return nil
}
