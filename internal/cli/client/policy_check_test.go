package client

import "testing"

func checkPolicy(t *testing.T, document string, args ...string) result {
	t.Helper()
	return execute(t.Context(), t, document, nil, append([]string{"policy", "check", "-"}, args...)...)
}

func TestPolicyCheckShowsBudgetsAndGrants(t *testing.T) {
	t.Parallel()
	const document = `rules:
- {name: small, tools: refund, effect: allow, budget: {within: 1h, calls: 20, sum: args.cents, max: 5000, per: args.customer}}
- {name: rest, effect: review, reviewers: finance, grants: 8h}`
	refund := func(args string, more ...string) result {
		return checkPolicy(t, document, append([]string{"--tool", "refund", "--args", args}, more...)...)
	}
	refund(`{"cents":999,"customer":"c"}`).want(0, `Rule           small (line 2)
Effect         allow
Budget         20 calls and 5000 of args.cents within 1h, per args.customer
Amount         999

Past budget    rest (line 3)
`)
	refund(`{"cents":999,"customer":"c"}`, "--json").want(0, `"max": 5000`, `"amount": 999`, `"past_budget": {`)
	refund(`{"cents":5001,"customer":"c"}`).want(0, "Rule           rest (line 3)\nEffect         review", "this call would add 5001")
	refund(`{"cents":-1,"customer":"c"}`).want(0, "Rule           rest (line 3)\nEffect         review", "the amount is negative")
	checkPolicy(t, document, "--tool", "deploy").want(0, "Grants         for up to 8h")
}

func TestPolicyCheckTakesTheThreadTheOwnerAndTheTime(t *testing.T) {
	t.Parallel()
	const document = `rules:
- {name: all, when: 'thread_id == "t" && owner == "ann" && now.getFullYear() == 2001', effect: deny}
- {name: present, when: now.getFullYear() > 2001, effect: review}`
	checkPolicy(t, document, "--tool", "t", "--thread-id", "t", "--owner", "ann", "--now", "2001-02-03T04:05:06Z").want(0, "all (line 2)")
	checkPolicy(t, document, "--tool", "t", "--thread-id", "t", "--owner", "ann").want(0, "present (line 3)")
	checkPolicy(t, document, "--tool", "t", "--now", "noon").want(exitFailure, "--now", "use a time such as")
	checkPolicy(t, document, "--owner", "ann").want(exitFailure, "needs --tool")
}

func TestPolicyCheckRunsTheExamples(t *testing.T) {
	t.Parallel()
	const document = "rules: [{name: a, tools: read, effect: allow}]\nexamples:\n- {tool: read, effect: allow}\n"
	checkPolicy(t, document).want(0, "1 example passed.")
	checkPolicy(t, document+"- {tool: write, effect: allow}").want(exitFailure, "stdin:4: the example expects allow, but gets review because no rule matches")
}
