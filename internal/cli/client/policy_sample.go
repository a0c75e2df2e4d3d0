package client

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/policy"
	approvald "github.com/approvald/approvald/sdk/go"
)

// sampleMatch is what the service would require of a call, before the agent's own limits and any freeze.
type sampleMatch struct {
	approval.Requirement
	Line int `json:"line,omitempty"`
}

func matchSample(cmd *cobra.Command, rules *policy.Policy, call policy.Call) *sampleMatch {
	if call.Agent == "" && slices.ContainsFunc(rules.Rules, func(rule policy.Rule) bool { return rule.Agents != nil }) {
		note(cmd, "Some rules are only for certain agents. Add --agent to try those too.")
	}
	match := rules.Match(call)
	sample := &sampleMatch{Requirement: policy.RequirementsOf([]policy.Match{match})[0]}
	if match.Rule != nil {
		sample.Line = match.Rule.Line
	}
	if sample.Effect != approval.Reviewed {
		sample.Quorum = 0
	}
	return sample
}

func (m *sampleMatch) describe(page *sheet) {
	rule := "none matched"
	if m.Rule != "" {
		rule = fmt.Sprintf("%s (line %d)", m.Rule, m.Line)
	}
	page.line("")
	page.field("Rule", rule)
	page.field("Effect", string(m.Effect))
	describeRequirement(page, m.Requirement)
	page.field("Redacts", join(m.Redact))
	page.field("Note", m.Note)
	for _, also := range m.Also {
		page.line("")
		page.field("And the rule", also.Rule)
		describeRequirement(page, also)
	}
}

func describeRequirement(page *sheet, r approval.Requirement) {
	if r.Quorum > 0 {
		page.field("Review", describeDemand(approvald.ReviewRule{Effect: string(r.Effect), Quorum: r.Quorum, Reviewers: r.Reviewers}))
	}
	page.field("Reason", r.Reason)
	page.field("Allows", join(r.Decisions))
	page.field("Notifies", join(r.Notify))
	for _, step := range r.EscalationSchedule {
		label := "Reminds"
		if step.Escalates {
			label = "Escalates"
		}
		page.field(label, "after "+duration.Format(time.Duration(step.After)*time.Second)+describeAudience(step.Reviewers, step.Notify))
	}
	if r.DecideInSlack {
		page.field("In Slack", "may be shown and decided")
	}
	if r.ExpiresIn > 0 {
		page.field("Expires in", duration.Format(time.Duration(r.ExpiresIn)*time.Second))
	}
	if r.SelfReview {
		page.field("Self-review", "allowed")
	}
	if r.AllowOnTimeout {
		page.field("On timeout", "allow")
	}
}
