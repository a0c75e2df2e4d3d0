package policy

import (
	"slices"
	"time"

	"github.com/approvald/approvald/internal/approval/budget"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/policy/expr"
)

// Call is one action that an agent wants to take.
type Call struct {
	Tool, Agent, RequestedFor string
	Kind, Stage               string
	ThreadID                  string
	Labels                    map[string]string
	Args                      rawjson.Value
	// BareTool is Tool without its namespace, if it has one.
	BareTool string
	// Owner is the agent's, if it has one.
	Owner string
	// Now is when the agent asked.
	Now time.Time
}

func (c Call) variables() expr.Variables {
	return expr.Variables{
		Tool: c.Tool, Agent: c.Agent, RequestedFor: c.RequestedFor, Kind: c.Kind, Stage: c.Stage, Labels: c.Labels, Args: c.Args,
		ThreadID: c.ThreadID, Owner: c.Owner, Now: c.Now,
	}
}

// Failure is an expression that gave no answer, or none that may be relied on.
type Failure struct {
	Rule string
	// Cause is one of expr's Cause constants, or an inspect.Unclear. It never holds any of the call, as it is logged for good.
	Cause string
	// Unclear means the latter: the call has a command, path, URL or query that could not be understood for certain.
	Unclear bool
}

// Match is what a policy says about a call. Where an expression fails, nobody knows whether its
// rule matches, so the call must satisfy that rule and all that follow, up to one that surely does.
type Match struct {
	// Rule gives the effect. It is nil where no rule has anything to require.
	Rule *Rule
	// Also holds the later review rules that must be satisfied too, because an expression failed.
	Also []*Rule
	// Failures are those on the way. With any, nothing allows.
	Failures []Failure
	// Redact is that of every rule for the tool and agent, whichever decides.
	Redact []string

	// PastBudget is set where Rule has a budget. It is the review that the call gets if that does not pay for it.
	PastBudget *Match
	// Charge is what the call takes from that budget. If it cannot be worked out, ChargeFailure is the cause.
	Charge        *budget.Charge
	ChargeFailure string
}

// Match finds the first rule that matches a call. A nil policy matches nothing.
func (p *Policy) Match(call Call) Match {
	return p.match(call, expr.NewMeter())
}

// MatchAll matches each call of a batch. They share one limit on cost, and once that is spent every
// expression fails.
func (p *Policy) MatchAll(calls []Call) []Match {
	matches := make([]Match, len(calls))
	shared := expr.NewMeter()
	for i, call := range calls {
		matches[i] = p.match(call, shared)
	}
	return matches
}

func (p *Policy) match(call Call, meter *expr.Meter) (match Match) {
	if p == nil {
		return match
	}
	m := matcher{
		policy: p, call: call,
		who:   callNames{tool: call.Tool, bareTool: call.BareTool, agent: call.Agent},
		scope: expr.NewScope(call.variables(), meter),
	}
	match = m.from(0, false)
	match.Redact = p.masksFor(&m.who)
	return match
}

// matcher takes one call through the rules.
type matcher struct {
	policy *Policy
	call   Call
	who    callNames
	scope  *expr.Scope
}

// from matches the rules from one position on. A call that only allow rules could have matched cannot be
// denied. After a failure, or past a budget, it still needs people: then only reviews are left, to say which.
func (m *matcher) from(first int, onlyReviewsLeft bool) (match Match) {
	for i := first; i < len(m.policy.Rules); i++ {
		rule := &m.policy.Rules[i]
		selector := &m.policy.selectors[i]
		if onlyReviewsLeft && rule.Effect != Review || !selector.covers(&m.who, rule.Effect != Allow) || rule.Effect == Allow && !selector.mayAllow(m.call) {
			continue
		}
		holds, failure := m.holds(rule, selector)
		if failure != nil {
			match.Failures = append(match.Failures, *failure)
		} else if !holds {
			continue
		}
		match.require(rule)
		if match.Rule == rule && rule.Budget != nil {
			match.Charge, match.ChargeFailure = rule.Budget.charge(rule.Name, m.call, m.scope)
			match.PastBudget = new(m.from(i+1, true))
		}
		if holds && match.Rule == nil {
			onlyReviewsLeft = true
		} else if holds || rule.Effect == Deny {
			break
		}
	}
	return match
}

// holds evaluates when. A tool in a namespace has two names: either is enough to restrict it, and
// allowing it takes both, so that no namespace slips past tool != "delete".
func (m *matcher) holds(rule *Rule, s *selector) (bool, *Failure) {
	if s.when == nil {
		return true, nil
	}
	holds, failure := m.evaluate(rule, s.when)
	if m.call.BareTool == "" || !s.reads(expr.VarTool) || failure != nil || holds != (rule.Effect == Allow) {
		return holds, failure
	}
	m.scope.SetTool(m.call.BareTool)
	defer m.scope.SetTool(m.call.Tool)
	return m.evaluate(rule, s.when)
}

// evaluate lets nothing be gained by an expression that met unclear text and came out true, as one with
// an || can. An allow rule then does not hold. A review rule holds, and the failure takes its opt-outs.
func (m *matcher) evaluate(rule *Rule, when *expr.Expression) (bool, *Failure) {
	holds, cause := when.Evaluate(m.scope)
	unclear := m.scope.Unclear()
	switch {
	case cause != "":
		return false, &Failure{Rule: rule.Name, Cause: cause, Unclear: cause == unclear}
	case holds && unclear != "" && rule.Effect != Deny:
		return rule.Effect == Review, &Failure{Rule: rule.Name, Cause: unclear, Unclear: true}
	}
	return holds, nil
}

// require adds a rule that matched, or that might have.
func (m *Match) require(rule *Rule) {
	switch {
	case rule.Effect == Allow && len(m.Failures) > 0:
	case rule.Effect == Review && m.Rule != nil:
		m.Also = append(m.Also, rule)
	default:
		m.Rule = rule
		m.Also = nil
	}
}

// mayAllow keeps a rule that was written for a tool's calls from releasing whatever else has its name.
func (s *selector) mayAllow(call Call) bool {
	switch {
	case call.Kind == "node" || call.Kind == "question":
		return s.reads(expr.VarKind)
	case call.Stage == "after":
		return s.reads(expr.VarStage)
	}
	return true
}

func (s *selector) reads(variable string) bool { return s.when != nil && s.when.Reads(variable) }

func (p *Policy) masksFor(who *callNames) (pointers []string) {
	for i := range p.Rules {
		if len(p.Rules[i].Redact) > 0 && p.selectors[i].covers(who, true) {
			pointers = append(pointers, p.Rules[i].Redact...)
		}
	}
	return distinct(pointers)
}

// distinct drops repeats in place, and keeps the order.
func distinct(words []string) []string {
	if len(words) < 2 {
		return words
	}
	seen := make(map[string]bool, len(words))
	return slices.DeleteFunc(words, func(word string) bool {
		repeated := seen[word]
		seen[word] = true
		return repeated
	})
}
