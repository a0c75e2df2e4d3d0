package replay

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/policy"
)

// Treatment is what a policy does with a call when it is asked, whatever people or a deadline do later.
// It can differ from the effect of the call's rule, since the agent's allowed decisions count too.
type Treatment string

// The treatments.
const (
	Allowed  Treatment = "allowed"
	Reviewed Treatment = "reviewed"
	Denied   Treatment = "denied"
)

type verdict struct {
	treatment Treatment
	rule      string
}

// treat asks a past request anew under some requirements, and returns a verdict for each action.
func treat(past *approval.Approval, requirements []approval.Requirement) []verdict {
	again := &approval.Approval{Request: past.Request, Agent: past.Agent, Status: approval.Pending}
	again.ApplyPolicy(approval.PolicyResult{PolicyVersion: 1, Requirements: requirements}, 0)
	settled := again.SettleByRules()
	cancelled := settled != nil && settled.To.Status == approval.Cancelled

	verdicts := make([]verdict, len(again.Actions))
	for i, requirement := range again.Requirements {
		switch {
		case requirement.Effect == approval.Denied:
			verdicts[i] = verdict{Denied, requirement.Rule}
		case cancelled: // Nothing in the batch runs, and nobody is asked.
			verdicts[i] = verdict{Denied, strings.TrimPrefix(settled.By, ids.RulePrefix)}
		case requirement.Effect == approval.Allowed:
			verdicts[i] = verdict{Allowed, requirement.Rule}
		default:
			verdicts[i] = verdict{Reviewed, requirement.Rule}
		}
	}
	return verdicts
}

// requirementsWithoutFreeze returns what an approval's own policy said of it. A freeze turns an allow
// rule's requirement into a review before it is stored, and no draft should get the credit for undoing that.
func requirementsWithoutFreeze(past *approval.Approval, ruledBy *policy.Policy) []approval.Requirement {
	if past.PolicyVersion == 0 {
		return slices.Repeat([]approval.Requirement{approval.DefaultRequirement()}, len(past.Actions))
	}
	requirements := slices.Clone(past.Requirements)
	for i, requirement := range requirements {
		allows := func(rule policy.Rule) bool { return rule.Name == requirement.Rule && rule.Effect == policy.Allow }
		if requirement.Effect == approval.Reviewed && requirement.Note != "" && slices.ContainsFunc(ruledBy.Rules, allows) {
			requirements[i].Effect = approval.Allowed
		}
	}
	return requirements
}
