package suggest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/policy"
)

// maxRulesPerQueue keeps a policy readable.
const maxRulesPerQueue = 8

// queue is the calls of one tool that the current policy sends to people in one way.
//
// A rule for a queue stands directly ahead of the review rule that makes it, and repeats that rule's
// `when`. So it can take calls from that rule alone, and no deny, quorum or budget loses any.
type queue struct {
	tool *tool
	// before is the position of the review rule, or the number of rules for calls that match none.
	before int
	// upstream is the MCP server that the calls were for, if they came through the gate.
	upstream string
	// approved is in order of time.
	approved, refused []*call
}

// queueKey pools the agents whose calls nobody has objected to. Each of the others has a queue of its own.
type queueKey struct {
	before          int
	agent, upstream string
}

// search returns the tool's rules, or else why it has none. There is no reason where people have nothing left to decide.
func (t *tool) search(rules *policy.Policy) (found []candidate, reason string) {
	if !isPrintable(t.name) {
		return nil, "Its name holds hidden characters, so a rule for it could mislead its reader."
	}
	t.arguments.assignRoles(t.name)
	queues, reason := t.queues(rules)
	for i, q := range queues {
		candidates, why := q.search()
		found = append(found, candidates...)
		if i == 0 && (reason == "" || enough(q.approved)) {
			reason = why
		}
	}
	return found, cmp.Or(reason, t.setAside)
}

// queues come with the longest first. reason is why some calls are in none.
func (t *tool) queues(rules *policy.Policy) (queues []*queue, reason string) {
	slices.SortStableFunc(t.approved, func(a, b *call) int { return a.asked.Compare(b.asked) })
	refused := byAgent(t.refused)
	positions := map[*policy.Rule]int{nil: len(rules.Rules)}
	obstacles := map[*policy.Rule]string{}
	byKey := map[queueKey]*queue{}
	for agent, calls := range byAgent(t.approved) {
		blocked := cmp.Or(t.unchecked[agent], t.budgetObstacle(calls))
		for _, c := range calls {
			if _, known := positions[c.rule]; !known {
				positions[c.rule] = slices.IndexFunc(rules.Rules, func(r policy.Rule) bool { return r.Name == c.rule.Name })
				obstacles[c.rule] = t.obstacle(rules, positions[c.rule])
			}
			if c.rule != nil && c.rule.Effect == policy.Allow && c.rule.Budget == nil {
				continue
			}
			if why := cmp.Or(obstacles[c.rule], blocked); why != "" {
				reason = max(reason, why) // Any would do, but it must be the same each time.
				continue
			}
			key := queueKey{before: positions[c.rule], upstream: c.upstream}
			if refused[agent] != nil {
				key.agent = agent
			}
			if byKey[key] == nil {
				sameUpstream := func(other *call) bool { return other.upstream == key.upstream }
				byKey[key] = &queue{tool: t, before: key.before, upstream: key.upstream, refused: filter(refused[agent], sameUpstream)}
			}
			byKey[key].approved = append(byKey[key].approved, c)
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(byKey), func(a, b queueKey) int {
		return cmp.Or(cmp.Compare(len(byKey[b].approved), len(byKey[a].approved)), cmp.Compare(a.before, b.before),
			cmp.Compare(a.agent, b.agent), cmp.Compare(a.upstream, b.upstream))
	}) {
		sortByTime(byKey[key].approved)
		queues = append(queues, byKey[key])
	}
	return queues, reason
}

// upstreamCondition keeps a rule to the queue's server. It is empty for a tool that never came through the gate.
func (q *queue) upstreamCondition() string {
	label := "labels." + upstreamLabel
	hasUpstream := func(c *call) bool { return c.upstream != "" }
	switch {
	case q.upstream != "":
		return "has(" + label + ") && " + label + " == " + quote(q.upstream)
	case slices.ContainsFunc(q.tool.approved, hasUpstream) || slices.ContainsFunc(q.tool.refused, hasUpstream):
		return "!has(" + label + ")"
	}
	return ""
}

// obstacle says why no rule may stand ahead of one that decides some of the tool's calls.
func (t *tool) obstacle(rules *policy.Policy, position int) string {
	rule := rules.Rules[position]
	switch {
	case rule.Effect == policy.Deny:
		return fmt.Sprintf("The rule %s denies it.", problem.Quote(rule.Name))
	case rule.Quorum > 1:
		return fmt.Sprintf("The rule %s asks for %d people, and no proposal weakens a quorum.", problem.Quote(rule.Name), rule.Quorum)
	case rule.AllowedDecisions != nil && !slices.Contains(rule.AllowedDecisions, "approve"):
		return fmt.Sprintf("The rule %s does not let it be approved unchanged.", problem.Quote(rule.Name))
	case rule.Budget != nil:
		return keepsItsBudget(rule)
	case rule.Effect == policy.Allow || rules.NamesTool(position, t.name, ""):
		return ""
	}
	// The review rule knows the tool only by its bare name, which an agent can leave out. Such a call
	// would get past it to the later rules, and a proposal would catch that too.
	for later := position + 1; later < len(rules.Rules); later++ {
		if isGuard(rules.Rules[later]) && mayName(rules, later, t.name) {
			return fmt.Sprintf("A rule for it could take calls from the rule %s.", problem.Quote(rules.Rules[later].Name))
		}
	}
	return ""
}

// budgetObstacle keeps money from getting a second budget beside the one that it has.
func (t *tool) budgetObstacle(calls []*call) string {
	at := slices.IndexFunc(calls, func(c *call) bool { return c.rule != nil && c.rule.Budget != nil })
	if at < 0 || !t.arguments.movesMoney && t.arguments.has(command, file, address, query) {
		return ""
	}
	return keepsItsBudget(*calls[at].rule)
}

func keepsItsBudget(rule policy.Rule) string {
	return fmt.Sprintf("The rule %s gives it a budget, which another rule would get around.", problem.Quote(rule.Name))
}

func isGuard(rule policy.Rule) bool {
	return rule.Effect == policy.Deny || rule.Quorum > 1 || rule.Budget != nil
}

// mayName tries every bare name that an agent could give a tool.
func mayName(rules *policy.Policy, position int, tool string) bool {
	for bare, more := tool, true; more; _, bare, more = strings.Cut(bare, ".") {
		if rules.NamesTool(position, tool, bare) {
			return true
		}
	}
	return false
}

func byAgent(calls []*call) map[string][]*call {
	grouped := map[string][]*call{}
	for _, c := range calls {
		grouped[c.agent] = append(grouped[c.agent], c)
	}
	return grouped
}

func sortByTime(calls []*call) {
	slices.SortStableFunc(calls, func(a, b *call) int { return cmp.Or(a.asked.Compare(b.asked), cmp.Compare(a.agent, b.agent)) })
}
