package policy

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/budget"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const budgeted = `rules:
- name: small
  tools: refund
  when: args.cents < 1000
  effect: allow
  budget: {within: 1h, calls: 20, sum: args.cents, max: 5000, per: args.customer}
- {name: unbounded, tools: refund, agents: trusted, effect: allow}
- {name: never, tools: refund, effect: deny}
- {name: finance, tools: refund, effect: review, reviewers: finance, expires_in: 1h, on_timeout: allow, grants: 8h, redact: /card}
`

func withBudgetOf(keys string) string {
	return "rules: [{name: r, tools: t, effect: allow, budget: {" + keys + "}}]"
}

func requirementOf(p *Policy, call Call) approval.Requirement {
	return RequirementsOf([]Match{p.Match(call)})[0]
}

func TestRefusedBudgets(t *testing.T) {
	for _, c := range []struct{ keys, pointer, words string }{
		{"calls: 1", "/within", "the budget needs within, such as 1h"},
		{"within: 91d, calls: 1", "/within", "1s to 90d"},
		{"within: 1h", "", "budget needs a limit: calls, or sum and max"},
		{"within: 1h, per: args.a", "", "needs a limit"},
		{"within: 1h, calls: 0", "/calls", "a whole number from 1"},
		{"within: 1h, calls: 1.5", "/calls", "a whole number from 1"},
		{"within: 1h, call: 1", "/call", `did you mean "calls"?`},
		{"within: 1h, sum: args.a", "/sum", "sum needs max"},
		{"within: 1h, calls: 1, max: 5", "/max", "max needs sum"},
		{"within: 1h, sum: cents, max: 5", "/sum", `there is no variable "cents" (an argument is args.cents`},
		{"within: 1h, sum: tool, max: 5", "/sum", "it must give a number"},
		{"within: 1h, calls: 1, per: args", "/per", "it must give text or a number"},
		{"within: 1h, calls: 1, per: []", "/per", "empty list"},
		{"within: 1h, calls: 1, per: [agent, url(args.u)]", "/per/1", "must be followed directly"},
		{"within: 1h, sum: args.a, max: 5,000", "/000", "unknown key"},
	} {
		expectFault(t, withBudgetOf(c.keys), "/rules/0/budget"+c.pointer, 1, c.words)
	}
	for _, most := range []string{"0", "-5", "0.0", "$50", "010", "1/3", ".inf", "0x10", "1e99", "1e-99", "[5]"} {
		expectFault(t, withBudgetOf("within: 1h, sum: args.a, max: "+most), "/rules/0/budget/max", 1, "must be a number above 0")
	}
	expectFault(t, "rules: [{name: r, effect: allow, budget: 20}]", "/rules/0/budget", 1, "must be keys and values")
	expectFault(t, "rules: [{name: r, effect: review, budget: {within: 1h, calls: 1}}]", "/rules/0/budget", 1, "only for a rule whose effect is allow")
}

func TestABudgetSurvivesJSON(t *testing.T) {
	for keys, want := range map[string]string{
		"within: 90m, calls: 3":                                 `{"within":"1h30m","calls":3}`,
		"within: 90d, sum: args.a, max: 5_000, per: args.b":     `{"within":"90d","sum":"args.a","max":5000,"per":["args.b"]}`,
		"within: 1h, sum: args.a, max: 49.90":                   `{"within":"1h","sum":"args.a","max":49.9}`,
		"within: 1h, sum: 2, max: 1e21":                         `{"within":"1h","sum":"2","max":1000000000000000000000}`,
		"within: 1h, calls: 1, per: [agent, args.b, agent]":     `{"within":"1h","calls":1,"per":["agent","args.b"]}`,
		"within: 1h, sum: args.a, max: 18446744073709551617.01": `{"within":"1h","sum":"args.a","max":18446744073709551617.01}`,
	} {
		first := mustParse(t, withBudgetOf(keys))
		second := mustParse(t, string(first.JSON()))
		call := Call{Tool: "t", Args: rawjson.Value(`{"a":1,"b":2}`)}
		if !strings.Contains(string(second.JSON()), `"budget":`+want) || first.Match(call).Charge.Key != second.Match(call).Charge.Key {
			t.Errorf("%s became %s, or charges another budget", keys, second.JSON())
		}
	}
}

func TestPastItsBudgetACallGoesToTheNextReviewRule(t *testing.T) {
	got := requirementOf(mustParse(t, budgeted), Call{Tool: "refund", Agent: "trusted", Args: rawjson.Value(`{"cents":0.1,"customer":"c"}`)})
	if got.Effect != approval.Allowed || got.Budgeted == nil {
		t.Fatalf("got %+v", got)
	}
	if usage := got.Budgeted.Charge.Usage; usage.Calls != 1 || budget.Decimal(usage.Amount) != "0.1" {
		t.Errorf("it is charged %+v", usage)
	}
	past := got.Budgeted.Otherwise
	if past.Rule != "finance" || !slices.Equal(past.Reviewers, []string{"finance"}) || past.AllowOnTimeout || past.Grants != nil ||
		!slices.Equal(past.Redact, []string{"/card"}) || past.Note != `The rule "small" allows this only within its budget.` {
		t.Errorf("past the budget it gets %+v", past)
	}
}

func TestWithNoReviewRuleAnybodyReviewsPastABudget(t *testing.T) {
	policy := mustParse(t, "rules: [{name: a, effect: allow, budget: {within: 1h, calls: 1}}, {name: b, effect: allow, budget: {within: 1h, calls: 9}}]")
	if past := requirementOf(policy, Call{}).Budgeted.Otherwise; past.Effect != approval.Reviewed || past.Rule != "" || past.Quorum != 1 || past.Budgeted != nil {
		t.Errorf("got %+v", past)
	}
}

func TestAChargeThatIsNotKnownGoesToAPerson(t *testing.T) {
	policy := mustParse(t, withBudgetOf(`within: 1h, sum: args.n, max: 9, per: [args.who, 'url(args.?u.orValue("https://a.test")).host == "" || true']`))
	for args, cause := range map[string]string{
		`{"n":-1,"who":1}`:        "the amount is negative",
		`{"n":-0.001,"who":1}`:    "the amount is negative",
		`{"who":1}`:               "missing key",
		`{"n":"5","who":1}`:       "wrong type",
		`{"n":null,"who":1}`:      "wrong type",
		`{"n":[1],"who":1}`:       "wrong type",
		`{"n":1e999,"who":1}`:     "number out of range",
		`{"n":1}`:                 "missing key",
		`{"n":1,"who":null}`:      "wrong type",
		`{"n":1,"who":["a"]}`:     "wrong type",
		`{"n":1,"who":1,"u":"x"}`: "the URL does not start with a scheme and two slashes",
	} {
		got := requirementOf(policy, Call{Tool: "t", Args: rawjson.Value(args)})
		if got.Effect != approval.Reviewed || got.Budgeted != nil || !strings.HasSuffix(got.Note, "is not known: "+cause+".") {
			t.Errorf("%s gave %+v", args, got)
		}
	}
}

func TestSpellingsOfOneValueShareABudget(t *testing.T) {
	policy := mustParse(t, withBudgetOf("within: 1h, calls: 1, per: [args.a, args.b]"))
	groups := map[budget.Key]int{}
	for group, spellings := range [][]string{
		{`42`, `42.0`, `4.2e1`, `"42"`, `"042"`, `" 42\n"`, `"+42"`, `"42.0"`, `"42.00"`},
		{`420`, `"420"`},
		{`4.2`, `"4.20"`},
		{`0`, `-0`, `-0.0`, `"000"`, `"0.0"`},
		{`-42`, `"-042"`},
		{`"Zoë"`, `" zoe\u0308"`, `"ZOË"`},
		{`"v1.0"`},
		{`"v1"`},
		{`true`, `"True"`},
	} {
		keys := map[budget.Key]bool{}
		for i, spelling := range spellings {
			key := policy.Match(Call{Tool: "t", Agent: fmt.Sprint("agent", i), Args: rawjson.Value(`{"b":"x","a":` + spelling + `}`)}).Charge.Key
			keys[key] = true
			if other, taken := groups[key]; taken && other != group {
				t.Errorf("%s shares a budget with group %d", spelling, other)
			}
			groups[key] = group
		}
		if len(keys) != 1 {
			t.Errorf("%s have %d budgets", spellings, len(keys))
		}
	}
	keyOf := func(args string) budget.Key {
		return policy.Match(Call{Tool: "t", Args: rawjson.Value(args)}).Charge.Key
	}
	if keyOf(`{"a":"ab","b":"c"}`) == keyOf(`{"a":"a","b":"bc"}`) {
		t.Error("two values ran together")
	}
}

func TestABudgetIsKnownByItsRuleAndAgent(t *testing.T) {
	keyOf := func(rule, agent string) budget.Key {
		return mustParse(t, "rules: [{effect: allow, "+rule+"}]").Match(Call{Agent: agent}).Charge.Key
	}
	const rule = "name: a, budget: {within: 1h, calls: 1}"
	key := keyOf(rule, "bot")
	if key != keyOf("name: A, when: 'true', budget: {within: 2d, sum: 1, max: 9}", "BOT") {
		t.Error("new limits started a new budget")
	}
	if key == keyOf(rule, "other") || key == keyOf("name: b, budget: {within: 1h, calls: 1}", "bot") {
		t.Error("another agent or rule shares the budget")
	}
}

func TestTheSumOfAMaskedArgumentIsMasked(t *testing.T) {
	for _, c := range []struct {
		sum, redact string
		masked      bool
	}{
		{"args.pay.n", "/pay/n", true},
		{"args.pay.n", "/pay", true},
		{"args.pay.n", `"/*/n"`, true},
		{`'args["pay"].n'`, "/pay/n", true},
		{"args.pay.n", "/card", false},
	} {
		policy := mustParse(t, fmt.Sprintf("rules:\n- {name: a, tools: t, effect: allow, budget: {within: 1h, sum: %s, max: 9}}\n"+
			"- {name: b, tools: other, effect: review, redact: %s}", c.sum, c.redact))
		got := policy.Match(Call{Tool: "t", Args: rawjson.Value(`{"pay":{"n":777}}`)}).FirstRequirement()
		if got.Effect != approval.Reviewed || strings.Contains(got.Spent, "777") == c.masked {
			t.Errorf("%+v gave %+v", c, got)
		}
	}
}

func TestWarningsKnowOfBudgets(t *testing.T) {
	const first = "- {name: a, tools: x, when: args.n < 9, effect: allow, budget: {within: 1h, calls: 1}}\n"
	for rules, want := range map[string]string{
		"- {name: a, effect: allow, budget: {within: 1h, calls: 1}}\n- {name: b, effect: review}": "",
		first + "- {name: b, tools: x, when: args.n < 9, effect: review}":                         "",
		first + "- {name: b, tools: x, effect: deny}\n- {name: c, tools: x, effect: review}":      "",
		first + "- {name: b, tools: y, effect: deny}\n- {name: c, tools: y, effect: review}":      `"c" is never reached`,
		first + "- {name: b, tools: x, effect: review}\n- {name: c, tools: x, effect: review}":    `"c" is never reached`,
		first + "- {name: b, tools: x, when: args.n < 9, effect: deny}":                           `"b" is never reached, since "a" on line 2 matches all its calls first; past a budget, only review rules count`,
	} {
		if got := mustParse(t, "rules:\n"+rules).Warnings(); len(got) != min(len(want), 1) || !strings.Contains(strings.Join(got, ""), want) {
			t.Errorf("%s\ngave %q", rules, got)
		}
	}
}
