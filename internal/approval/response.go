package approval

import (
	"cmp"
	"slices"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// ResponseContent is all the content that was added after the request. Each Change stores only its own part,
// and With joins the parts again.
type ResponseContent struct {
	Decisions        []Decision        `json:"decisions,omitempty"`
	CancelReason     rawjson.Text      `json:"cancel_reason,omitempty"`
	RevokeReason     rawjson.Text      `json:"revoke_reason,omitempty"`
	Reports          []Report          `json:"outcomes,omitempty"`
	Votes            []Vote            `json:"votes,omitempty"`
	EscalationsTaken []EscalationTaken `json:"climbs,omitempty"`
	GrantsGiven      []grant.Given     `json:"grants_given,omitempty"`
	GrantUses        []grant.Use       `json:"grant_uses,omitempty"`
}

// With returns the content with a later part added.
func (r ResponseContent) With(part ResponseContent) ResponseContent {
	if part.Decisions != nil {
		r.Decisions = part.Decisions
	}
	r.CancelReason = cmp.Or(part.CancelReason, r.CancelReason)
	r.RevokeReason = cmp.Or(part.RevokeReason, r.RevokeReason)
	r.Reports = slices.Concat(r.Reports, part.Reports)
	r.Votes = slices.Concat(r.Votes, part.Votes)
	r.EscalationsTaken = slices.Concat(r.EscalationsTaken, part.EscalationsTaken)
	r.GrantsGiven = slices.Concat(r.GrantsGiven, part.GrantsGiven)
	r.GrantUses = slices.Concat(r.GrantUses, part.GrantUses)
	return r
}

// Empty reports that there is nothing to store.
func (r ResponseContent) Empty() bool {
	return r.Decisions == nil && r.CancelReason == "" && r.RevokeReason == "" && r.Reports == nil && r.Votes == nil && r.EscalationsTaken == nil &&
		r.GrantsGiven == nil && r.GrantUses == nil
}

// DecisionTypes lists the type of each decision, or is nil if there are none.
func (r ResponseContent) DecisionTypes() []string {
	var types []string
	for _, decision := range r.Decisions {
		types = append(types, string(decision.Type))
	}
	return types
}
