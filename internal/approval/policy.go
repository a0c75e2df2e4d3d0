package approval

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// ApplyPolicy puts a new approval under the policy's requirements, which can only narrow what the agent
// allowed. lifetime is the agent's, or 0 if it gave none. The deadline counts from CreatedAt.
func (a *Approval) ApplyPolicy(policyResult PolicyResult, lifetime time.Duration) {
	policyResult.Requirements = slices.Clone(policyResult.Requirements)
	var shortest time.Duration
	for i := range policyResult.Requirements {
		requirement := &policyResult.Requirements[i]
		switch {
		case requirement.Effect != Allowed:
		case !a.Actions[i].Allows(Approve):
			*requirement = requirement.leftToPeople("the agent does not accept a plain approval")
		case a.Frozen:
			*requirement = requirement.leftToPeople("it was asked during a freeze")
		}
	}
	for _, requirement := range policyResult.allRequirements() {
		if requirement.Effect == Reviewed {
			own := cmp.Or(requirement.lifetime(), lifetime, DefaultLifetime)
			shortest = min(own, cmp.Or(shortest, own))
		}
	}
	shortest = cmp.Or(shortest, lifetime, DefaultLifetime)
	a.PolicyResult = policyResult
	a.ExpiresAt = a.CreatedAt.Add(min(shortest, cmp.Or(lifetime, shortest)))
}

// leftToPeople is the requirement for an action that its rule would allow, but for a reason.
func (r Requirement) leftToPeople(reason string) Requirement {
	if r.Budgeted != nil {
		r = r.withoutBudget()
		r.Note += " It was not charged, since " + reason + "."
		return r
	}
	r.Effect = Reviewed
	r.Note = "The rule allows this, but " + reason + "."
	return r
}

// CreationDetails are the facts for a new approval's event. settling is the change that is written with it, if any.
func (a *Approval) CreationDetails(settling *Change) map[string]any {
	details := map[string]any{}
	if settling != nil && settling.Content.GrantUses != nil {
		details[notifyDetail] = []string{}
	} else if channels := channelsOf(a.allRequirements()); slices.ContainsFunc(channels, func(name string) bool { return name != DefaultChannels }) {
		details[notifyDetail] = channels
	}
	if a.PolicyVersion == 0 {
		return details
	}
	rules := make([]map[string]any, len(a.Requirements))
	for i, requirement := range a.Requirements {
		rules[i] = requirement.facts()
	}
	details["policy_version"] = a.PolicyVersion
	details["rules"] = rules
	return details
}

// AllowsAnything reports whether a rule has approved any action.
func (a *Approval) AllowsAnything() bool {
	return slices.ContainsFunc(a.Requirements, func(r Requirement) bool { return r.Effect == Allowed })
}

// SettleByRules closes a new approval that needs no person, or that nobody could answer. It returns
// nil for any other.
func (a *Approval) SettleByRules() *Change {
	if a.PolicyVersion == 0 {
		return nil
	}
	reviews := a.Reviews()
	for _, review := range reviews {
		switch requirement := review.Requirements[0]; {
		case requirement.Effect == Denied && !review.Action.Allows(Reject):
			return new(a.cancelByRule(requirement, requirement.denial(review.Action)))
		case requirement.Effect == Reviewed && len(review.Allowed()) == 0:
			requirement = review.lastToForbid()
			return new(a.cancelByRule(requirement,
				rawjson.Text(fmt.Sprintf("The policy rule %q permits none of the decisions that the agent allows.", requirement.Rule))))
		}
	}
	if slices.ContainsFunc(reviews, Review.Open) {
		return nil
	}
	change := a.closeAsDecided(reviews, nil)
	change.By = reviews[0].DecidedBy[0]
	return &change
}

// lastToForbid finds the requirement that takes away the last of an action's decisions.
func (r Review) lastToForbid() Requirement {
	last := 0
	for len(Review{Action: r.Action, Requirements: r.Requirements[:last+1]}.Allowed()) > 0 {
		last++
	}
	return r.Requirements[last]
}

func (a *Approval) cancelByRule(requirement Requirement, reason rawjson.Text) Change {
	change := a.change(EventCancelled, ResponseContent{CancelReason: reason})
	change.To.Status = Cancelled
	change.To.CancelledBy = requirement.Decider()
	change.By = requirement.Decider()
	return change
}
