package suggest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/approvald/approvald/internal/platform/wordlist"
	"github.com/approvald/approvald/internal/policy"
)

// search takes the best rule, and looks again at the calls that are left, until it finds none. That is
// what a later run would do, so one run after applying proposes nothing. A call on which a rule fails is
// not left, since no later rule can allow it.
func (q *queue) search() (found []candidate, reason string) {
	switch {
	case !enough(q.approved) && len(q.refused) == 0:
		return nil, shortfall(q.approved)
	case q.tool.arguments.obstacle != "":
		return nil, q.tool.arguments.obstacle
	case len(q.approved) < q.tool.fewestApprovals() && len(q.refused) == 0:
		return nil, fmt.Sprintf("It seems to change something or to move money, so a rule needs %d approvals.", minForChanges)
	}
	for left := q.approved; len(found) < maxRulesPerQueue; {
		best, ok := q.best(left)
		if !ok {
			break
		}
		found = append(found, best)
		left = filter(without(left, best.covered), func(c *call) bool { return len(q.match(best.compiled, c).Failures) == 0 })
	}
	return found, q.whyNone()
}

func (q *queue) best(approved []*call) (candidate, bool) {
	groups := merge(q.groups(approved))
	slices.SortStableFunc(groups, func(a, b group) int {
		return cmp.Or(cmp.Compare(len(b.approved), len(a.approved)), cmp.Compare(len(a.terms), len(b.terms)))
	})
	for _, g := range groups {
		if found, ok := q.check(g); ok {
			return found, true
		}
	}
	return candidate{}, false
}

// groups returns those that nobody objected to. It splits first by every argument that a rule must
// bound. Where objections are left, it tries the other arguments. Amounts are bounded last.
func (q *queue) groups(approved []*call) (clean []group) {
	arguments := &q.tool.arguments
	groups := []group{{approved: approved, refused: q.refused, tries: 1}}
	for _, arg := range arguments.bounded {
		groups = splitEach(groups, arg)
	}
	for len(groups) > 0 {
		g := groups[0]
		groups = groups[1:]
		whole := []group{g}
		for _, arg := range arguments.amounts {
			whole = splitEach(whole, arg)
		}
		for _, each := range whole {
			if len(each.refused) == 0 && !each.lucky && each.conditions() <= maxConditions && enough(each.approved) {
				clean = append(clean, each)
			}
		}
		if len(g.refused) > 0 && g.conditions()+len(arguments.amounts) < maxConditions {
			groups = append(groups, g.splitByAny(arguments.free)...)
		}
	}
	return clean
}

// check compiles a group's rule, and runs it on history. The search only guesses what a condition
// allows, so this is what every guarantee and every number rests on.
func (q *queue) check(g group) (candidate, bool) {
	var agents []string
	for agent, calls := range byAgent(g.approved) {
		if len(calls) >= minPerAgent && isPrintable(agent) {
			agents = append(agents, agent)
		}
	}
	slices.Sort(agents)
	if len(agents) == 0 {
		return candidate{}, false
	}
	when := and(q.upstreamCondition(), spell(g.terms), q.tool.arguments.noOtherArguments(g.approved))
	found := candidate{tool: q.tool.name, agents: agents, before: q.before, rule: newRule(q.tool.name, agents, when)}
	alone, err := found.rule.compile()
	if err != nil {
		return candidate{}, false
	}
	found.compiled = alone
	allows := func(c *call) bool { return q.match(alone, c).Rule != nil }
	if slices.ContainsFunc(q.tool.refused, allows) {
		return candidate{}, false
	}
	found.covered = filter(g.approved, allows)
	if !enough(found.covered) || len(found.covered) < q.tool.fewestApprovals() {
		return candidate{}, false
	}
	found.evidence = measure(found.covered)
	found.evidence.Refused = q.tool.refusedCount
	learnedUntil := g.learnedUntil()
	found.evidence.Later = len(filter(found.covered, func(c *call) bool { return c.asked.After(learnedUntil) }))
	if q.tool.arguments.movesMoney {
		found.rule.Budget = newBudget(found.covered, q.tool.arguments.amounts, g.terms)
	}
	return found, found.evidence.Later >= minLater
}

func (q *queue) match(rules *policy.Policy, c *call) policy.Match {
	asked := policy.Call{Tool: q.tool.name, BareTool: c.bareName, Agent: c.agent, Args: c.args}
	if c.upstream != "" {
		asked.Labels = map[string]string{upstreamLabel: c.upstream}
	}
	return rules.Match(asked)
}

func (q *queue) whyNone() string {
	arguments := &q.tool.arguments
	needs := slices.Concat(arguments.bounded, arguments.amounts)
	switch {
	case len(q.refused) > 0:
		return fmt.Sprintf("People refused or changed %s, and no condition with enough approvals behind it sets those apart.", count(len(q.refused), "call"))
	case len(needs) > 0:
		roles := map[string]bool{}
		for _, arg := range needs {
			roles[string(arg.role)] = true
		}
		return fmt.Sprintf("It takes %s, so it is never allowed whole, and no safe condition has enough approvals behind it.",
			wordlist.Join(slices.Sorted(maps.Keys(roles)), "and"))
	}
	return "No agent has enough approvals of its own, over enough time, that a rule could allow."
}

func filter(calls []*call, keep func(*call) bool) (kept []*call) {
	for _, c := range calls {
		if keep(c) {
			kept = append(kept, c)
		}
	}
	return kept
}

func without(calls, others []*call) []*call {
	gone := make(map[*call]bool, len(others))
	for _, c := range others {
		gone[c] = true
	}
	return filter(calls, func(c *call) bool { return !gone[c] })
}
