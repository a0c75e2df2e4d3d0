package client

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/budget"
	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/policy"
	approvald "github.com/approvald/approvald/sdk/go"
)

// sampleMatch is what the service would require of a call, before the agent's own limits and any freeze.
type sampleMatch struct {
	approval.Requirement
	Line int `json:"line,omitempty"`
	// Budget is the matching rule's. The call is taken to be the first that is charged to it.
	Budget *sampleBudget `json:"budget,omitempty"`
	// PastBudget is what an allowed call gets once that is spent.
	PastBudget *sampleMatch `json:"past_budget,omitempty"`
}

type sampleBudget struct {
	Within string      `json:"within"`
	Calls  int64       `json:"calls,omitempty"`
	Sum    string      `json:"sum,omitempty"`
	Max    json.Number `json:"max,omitempty"`
	Per    []string    `json:"per,omitempty"`
	// Amount is what this call adds to the sum.
	Amount json.Number `json:"amount,omitempty"`
}

func matchSample(cmd *cobra.Command, rules *policy.Policy, call policy.Call) *sampleMatch {
	if call.Agent == "" && slices.ContainsFunc(rules.Rules, func(rule policy.Rule) bool { return rule.Agents != nil }) {
		note(cmd, "Some rules are only for certain agents. Add --agent to try those too.")
	}
	match := rules.Match(call)
	sample := newSampleMatch(rules, match.FirstRequirement())
	if match.PastBudget != nil {
		sample.Budget = newSampleBudget(match.Rule.Budget, match.Charge)
	}
	if sample.Budgeted != nil {
		sample.PastBudget = newSampleMatch(rules, sample.Budgeted.Otherwise)
	}
	return sample
}

func newSampleMatch(rules *policy.Policy, requirement approval.Requirement) *sampleMatch {
	sample := &sampleMatch{Requirement: requirement}
	if rule := rules.RuleNamed(requirement.Rule); rule != nil {
		sample.Line = rule.Line
	}
	if sample.Effect != approval.Reviewed {
		sample.Quorum = 0
	}
	return sample
}

func newSampleBudget(b *policy.Budget, charge *budget.Charge) *sampleBudget {
	sample := &sampleBudget{Within: duration.Format(b.Within), Calls: b.Calls, Sum: b.Sum, Per: b.Per}
	if b.Max != nil {
		sample.Max = json.Number(budget.Decimal(b.Max))
	}
	if b.Max != nil && charge != nil {
		sample.Amount = json.Number(budget.Decimal(charge.Usage.Amount))
	}
	return sample
}

func (b *sampleBudget) describe(page *sheet) {
	var limits []string
	if b.Calls > 0 {
		limits = append(limits, count(int(b.Calls), "call"))
	}
	if b.Sum != "" {
		limits = append(limits, fmt.Sprintf("%s of %s", b.Max, b.Sum))
	}
	page.field("Budget", fmt.Sprintf("%s within %s, per %s", strings.Join(limits, " and "), b.Within, cmp.Or(strings.Join(b.Per, " and "), "agent")))
	page.field("Amount", b.Amount.String())
}

func (m *sampleMatch) describe(page *sheet) {
	page.line("")
	page.field("Rule", m.ruleAndLine())
	page.field("Effect", string(m.Effect))
	describeRequirement(page, m.Requirement)
	if m.Budget != nil {
		m.Budget.describe(page)
	}
	page.field("Redacts", join(m.Redact))
	page.field("Note", strings.TrimSpace(m.Note+" "+m.Spent))
	m.describeOtherRules(page)
	if past := m.PastBudget; past != nil {
		page.line("")
		page.field("Past budget", past.ruleAndLine())
		describeRequirement(page, past.Requirement)
		past.describeOtherRules(page)
	}
}

func (m *sampleMatch) ruleAndLine() string {
	if m.Rule == "" {
		return "none matched"
	}
	return fmt.Sprintf("%s (line %d)", m.Rule, m.Line)
}

func (m *sampleMatch) describeOtherRules(page *sheet) {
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
	if r.Grants != nil {
		page.field("Grants", "for up to "+duration.Format(time.Duration(r.Grants.Seconds)*time.Second))
	}
	if r.SelfReview {
		page.field("Self-review", "allowed")
	}
	if r.AllowOnTimeout {
		page.field("On timeout", "allow")
	}
}
