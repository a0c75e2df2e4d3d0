package approval

import (
	"cmp"
	"slices"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// ResponseContent is what was said after the request. Each change stores its own part, in this JSON form.
type ResponseContent struct {
	Decisions        []Decision        `json:"decisions,omitempty"`
	CancelReason     rawjson.Text      `json:"cancel_reason,omitempty"`
	RevokeReason     rawjson.Text      `json:"revoke_reason,omitempty"`
	Reports          []Report          `json:"outcomes,omitempty"`
	Votes            []Vote            `json:"votes,omitempty"`
	EscalationsTaken []EscalationTaken `json:"climbs,omitempty"`
}

// With returns the answer with a later part added.
func (a ResponseContent) With(part ResponseContent) ResponseContent {
	if part.Decisions != nil {
		a.Decisions = part.Decisions
	}
	a.CancelReason, a.RevokeReason = cmp.Or(part.CancelReason, a.CancelReason), cmp.Or(part.RevokeReason, a.RevokeReason)
	a.Reports, a.Votes = slices.Concat(a.Reports, part.Reports), slices.Concat(a.Votes, part.Votes)
	a.EscalationsTaken = slices.Concat(a.EscalationsTaken, part.EscalationsTaken)
	return a
}

// Empty reports that there is nothing to store.
func (a ResponseContent) Empty() bool {
	return a.Decisions == nil && a.CancelReason == "" && a.RevokeReason == "" && a.Reports == nil && a.Votes == nil && a.EscalationsTaken == nil
}

// DecisionTypes lists the type of each decision, or is nil if there are none.
func (a ResponseContent) DecisionTypes() []string {
	var types []string
	for _, decision := range a.Decisions {
		types = append(types, string(decision.Type))
	}
	return types
}
