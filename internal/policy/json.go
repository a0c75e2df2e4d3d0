package policy

import (
	"github.com/approvald/approvald/internal/approval/budget"
	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

type documentJSON struct {
	Rules    []ruleJSON  `json:"rules"`
	Repeats  repeatsJSON `json:"repeats,omitzero"`
	Examples []Example   `json:"examples,omitempty"`
}

type ruleJSON struct {
	Name             string      `json:"name"`
	Tools            []string    `json:"tools,omitempty"`
	Agents           []string    `json:"agents,omitempty"`
	When             string      `json:"when,omitempty"`
	Effect           Effect      `json:"effect"`
	Reason           string      `json:"reason,omitempty"`
	Budget           *budgetJSON `json:"budget,omitempty"`
	Reviewers        []string    `json:"reviewers,omitempty"`
	Quorum           int         `json:"quorum,omitempty"`
	AllowedDecisions []string    `json:"allowed_decisions,omitempty"`
	ExpiresIn        string      `json:"expires_in,omitempty"`
	Redact           []string    `json:"redact,omitempty"`
	SelfReview       bool        `json:"self_review,omitempty"`
	OnTimeout        string      `json:"on_timeout,omitempty"`

	Notify        []string         `json:"notify,omitempty"`
	Remind        []string         `json:"remind,omitempty"`
	Escalate      []escalationJSON `json:"escalate,omitempty"`
	DecideInSlack bool             `json:"decide_in_slack,omitempty"`
	Grants        string           `json:"grants,omitempty"`
}

type budgetJSON struct {
	Within string        `json:"within"`
	Calls  int64         `json:"calls,omitempty"`
	Sum    string        `json:"sum,omitempty"`
	Max    rawjson.Value `json:"max,omitempty"`
	Per    []string      `json:"per,omitempty"`
}

type escalationJSON struct {
	After     string   `json:"after"`
	Reviewers []string `json:"reviewers,omitempty"`
	Notify    []string `json:"notify,omitempty"`
}

type repeatsJSON struct {
	MaxRejections int    `json:"max_rejections"`
	Within        string `json:"within"`
}

// JSON writes the policy as a document that Parse accepts, with a rule's defaults left out.
func (p *Policy) JSON() rawjson.Value {
	document := documentJSON{Rules: []ruleJSON{}}
	if p != nil {
		if p.Repeats != (Repeats{}) {
			document.Repeats = repeatsJSON{p.Repeats.MaxRejections, duration.Format(p.Repeats.Within)}
		}
		document.Examples = p.Examples
		for _, rule := range p.Rules {
			document.Rules = append(document.Rules, newRuleJSON(rule))
		}
	}
	value, _ := rawjson.Marshal(document) // The reader lets through nothing that could fail.
	return value
}

func newRuleJSON(rule Rule) ruleJSON {
	out := ruleJSON{
		Name: rule.Name, Tools: rule.Tools, Agents: rule.Agents, When: rule.When,
		Effect: rule.Effect, Reason: rule.Reason, Reviewers: rule.Reviewers,
		AllowedDecisions: rule.AllowedDecisions,
		Redact:           rule.Redact, SelfReview: rule.SelfReview, Notify: rule.Notify, DecideInSlack: rule.DecideInSlack,
	}
	for _, step := range rule.EscalationSchedule {
		if step.Escalates {
			out.Escalate = append(out.Escalate, escalationJSON{duration.Format(step.After), step.Reviewers, step.Notify})
		} else {
			out.Remind = append(out.Remind, duration.Format(step.After))
		}
	}
	if rule.ExpiresIn > 0 {
		out.ExpiresIn = duration.Format(rule.ExpiresIn)
	}
	if rule.Grants > 0 {
		out.Grants = duration.Format(rule.Grants)
	}
	if b := rule.Budget; b != nil {
		out.Budget = &budgetJSON{Within: duration.Format(b.Within), Calls: b.Calls, Sum: b.Sum, Per: b.Per}
		if b.Max != nil {
			out.Budget.Max = rawjson.Value(budget.Decimal(b.Max))
		}
	}
	if rule.Quorum > 1 {
		out.Quorum = rule.Quorum
	}
	if rule.AllowOnTimeout {
		out.OnTimeout = "allow"
	}
	return out
}
