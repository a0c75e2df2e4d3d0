package stats

import "fmt"

// The kinds of finding.
const (
	KindNearlyAlwaysApproved = "nearly_always_approved"
	KindTooQuick             = "too_quick"
)

const (
	leastReviews         = 50
	leastApprovedPercent = 98
	// A reviewer who was expecting a call can be quick now and then.
	leastQuick        = 5
	leastQuickPercent = 10
)

// Finding is something that an operator should look into. Name is a tool's or a reviewer's.
type Finding struct {
	Kind, Name, Detail string
}

// Cancelling a call and letting it expire are ways of refusing it, so both count against a tool.
func nearlyAlwaysApproved(tools []Row) (findings []Finding) {
	for _, tool := range tools {
		approved := tool.Tally[Approved]
		reviews := tool.decidedByPeople() + tool.Tally[Cancelled] + tool.Tally[Expired]
		if reviews >= leastReviews && 100*approved >= leastApprovedPercent*reviews {
			findings = append(findings, Finding{KindNearlyAlwaysApproved, tool.Name, fmt.Sprintf(
				"People approved %d of %d calls unchanged. Either a rule could allow the routine ones, or they are not being read.",
				approved, reviews)})
		}
	}
	return findings
}

func tooQuick(reviewers []Row) (findings []Finding) {
	for _, reviewer := range reviewers {
		quick := reviewer.Tally[TooQuick]
		approved := reviewer.Tally[Approved]
		if quick >= leastQuick && 100*quick >= leastQuickPercent*approved {
			findings = append(findings, Finding{KindTooQuick, reviewer.Name, fmt.Sprintf(
				"%d of their %d approvals came within %.0f seconds of the ask, its last edit or their previous approval.",
				quick, approved, QuickWithin.Seconds())})
		}
	}
	return findings
}
