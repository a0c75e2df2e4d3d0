package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/policy/expr"
)

// maxExamplesCost is what all of a document's examples may cost: as much as four batches of calls.
const maxExamplesCost = 20_000_000

// ParseDraft is Parse for a document that is not stored yet. It also runs the examples, and refuses names
// that are reserved. A stored version must open even if a later release would judge it otherwise, so Parse
// does neither.
func ParseDraft(document []byte) (*Policy, error) {
	policy, err := Parse(document)
	if err != nil {
		return nil, err
	}
	var r reader
	for i, rule := range policy.Rules {
		if strings.HasPrefix("rule:"+ids.Fold(rule.Name), grant.DeciderPrefix) {
			r.fault(rule.Line, fmt.Sprintf("/rules/%d/name", i),
				"the name %s must not begin with grant:, since that is how the use of a grant is recorded", problem.Quote(rule.Name))
		}
	}
	r.runExamples(policy)
	if err := r.err(); err != nil {
		return nil, err
	}
	return policy, nil
}

func (r *reader) runExamples(p *Policy) {
	var cost int64
	for i := range p.Examples {
		example := &p.Examples[i]
		meter := expr.NewMeter()
		if fault := p.faultOf(example, p.match(example.call(), meter)); fault != "" {
			r.fault(example.line, example.pointer, "%s", fault)
		}
		if cost += meter.Spent(); cost > maxExamplesCost {
			r.fault(example.line, example.pointer, "the examples up to here cost more than %d units to run; remove or shorten some", maxExamplesCost)
			return
		}
		if r.faults.Full() {
			return
		}
	}
}

// faultOf is empty if the example holds.
func (p *Policy) faultOf(example *Example, match Match) string {
	expected := string(example.Effect)
	var named *Rule
	if example.Rule != "" {
		if named = p.RuleNamed(example.Rule); named == nil {
			return fmt.Sprintf("the example names the rule %s, and there is none; %s", problem.Quote(example.Rule), problem.Suggest(example.Rule, p.ruleNames()))
		}
		expected += " from " + problem.Quote(named.Name)
	}
	if rule := p.failedForTime(match); rule != "" && example.Now.IsZero() {
		return fmt.Sprintf("the example needs now, such as 2026-03-02T09:30:00Z, since the rule %s reads the time", problem.Quote(rule))
	}
	got := match.FirstRequirement()
	if got.Effect == approval.Effect(example.Effect) && (named == nil || named.Name == got.Rule) {
		return ""
	}
	source := "because no rule matches"
	switch rule := p.RuleNamed(got.Rule); {
	case rule != nil:
		source = fmt.Sprintf("from %s on line %d", problem.Quote(rule.Name), rule.Line)
	case got.Note != "":
		source = "by default"
	}
	fault := fmt.Sprintf("the example expects %s, but gets %s %s", expected, got.Effect, source)
	if got.Note != "" {
		fault = strings.TrimSpace(fmt.Sprintf("%s. %s %s", fault, got.Note, got.Spent))
	}
	return fault
}

// failedForTime names a rule that reads the time and failed, if there is one.
func (p *Policy) failedForTime(match Match) string {
	for i, rule := range p.Rules {
		if p.selectors[i].reads(expr.VarNow) && slices.ContainsFunc(match.Failures, func(f Failure) bool { return f.Rule == rule.Name }) {
			return rule.Name
		}
	}
	return ""
}

// RuleNamed returns nil if there is no such rule.
func (p *Policy) RuleNamed(name string) *Rule {
	at := slices.IndexFunc(p.Rules, func(rule Rule) bool { return rule.Name == name })
	if at < 0 {
		return nil
	}
	return &p.Rules[at]
}

func (p *Policy) ruleNames() (names []string) {
	for _, rule := range p.Rules {
		names = append(names, rule.Name)
	}
	return names
}
