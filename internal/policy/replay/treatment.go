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

// treat asks a past request anew under some rulings, and returns a verdict for each action.
func treat(past *approval.Approval, rulings []approval.Ruling) []verdict {
	again := &approval.Approval{Request: past.Request, Agent: past.Agent, Status: approval.Pending}
	again.Govern(approval.Governance{PolicyVersion: 1, Rulings: rulings}, 0)
	settled := again.SettleByRules()
	cancelled := settled != nil && settled.To.Status == approval.Cancelled

	verdicts := make([]verdict, len(again.Actions))
	for i, ruling := range again.Rulings {
		switch {
		case ruling.Effect == approval.Denied:
			verdicts[i] = verdict{Denied, ruling.Rule}
		case cancelled: // Nothing in the batch runs, and nobody is asked.
			verdicts[i] = verdict{Denied, strings.TrimPrefix(settled.By, ids.RulePrefix)}
		case ruling.Effect == approval.Allowed:
			verdicts[i] = verdict{Allowed, ruling.Rule}
		default:
			verdicts[i] = verdict{Reviewed, ruling.Rule}
		}
	}
	return verdicts
}

// rulingsWithoutFreeze returns what an approval's own policy said of it. A freeze turns an allow
// rule's ruling into a review before it is stored, and no draft should get the credit for undoing that.
func rulingsWithoutFreeze(past *approval.Approval, ruledBy *policy.Policy) []approval.Ruling {
	if past.PolicyVersion == 0 {
		return slices.Repeat([]approval.Ruling{approval.Unruled()}, len(past.Actions))
	}
	rulings := slices.Clone(past.Rulings)
	for i, ruling := range rulings {
		allows := func(rule policy.Rule) bool { return rule.Name == ruling.Rule && rule.Effect == policy.Allow }
		if ruling.Effect == approval.Reviewed && ruling.Note != "" && slices.ContainsFunc(ruledBy.Rules, allows) {
			rulings[i].Effect = approval.Allowed
		}
	}
	return rulings
}

func needsPeople(verdicts []verdict) bool {
	return slices.ContainsFunc(verdicts, func(v verdict) bool { return v.treatment == Reviewed })
}
