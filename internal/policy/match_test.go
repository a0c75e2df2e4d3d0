package policy

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/policy/expr"
)

const layered = `rules:
- {name: staff, agents: "Équipe-?", tools: "fs/*", effect: allow}
- {name: small, tools: pay, when: args.n < 10, effect: allow, redact: /a}
- {name: unmet, tools: pay, when: "false", effect: allow, redact: /never}
- {name: banned, tools: pay, when: args.to == "x", effect: deny}
- {name: trusted, tools: pay, agents: bot, effect: allow, redact: [/a, /b]}
- {name: risky, tools: pay, when: args.risky, effect: review, redact: /c}
`

func denyWhen(t testing.TB, when string) *Policy {
	t.Helper()
	return mustParse(t, fmt.Sprintf("rules: [{name: r, effect: deny, when: %q}]", when))
}

// outcome is "true", "false" or the cause of the failure.
func outcome(policy *Policy, args string) string {
	match := policy.Match(Call{Args: rawjson.Value(args)})
	if len(match.Failures) > 0 {
		return match.Failures[0].Cause
	}
	return strconv.FormatBool(match.Rule != nil)
}

func TestAnExpressionSeesTheWholeCall(t *testing.T) {
	policy := denyWhen(t, `[tool, agent, requested_for, kind, stage, labels.env, args.to] == ["pay", "Bot", "ann", "node", "after", "prod", "x"]`)
	match := policy.Match(Call{
		Tool: "pay", Agent: "Bot", RequestedFor: "ann", Kind: "node", Stage: "after",
		Labels: map[string]string{"env": "prod"}, Args: rawjson.Value(`{"to":"x"}`),
	})
	if match.Rule == nil || match.Failures != nil {
		t.Errorf("got %+v", match)
	}
}

func TestMatch(t *testing.T) {
	policy := mustParse(t, layered)
	for _, c := range []struct{ tool, agent, args, want string }{
		{"fs/a/b.c:d", "E\u0301QUIPE-é", `{}`, "[staff] [] []"},
		{"FS/a", "équipe-1", `{}`, "[] [] []"},
		{"fs/a", "équipe-12", `{}`, "[] [] []"},
		{"pay", "bot", `{"n":1}`, "[small] [] [/a /never /b /c]"},
		{"pay", "bot", `{"n":10,"to":"x"}`, "[banned] [] [/a /never /b /c]"},
		{"pay", "bot", `{"n":10,"to":"y"}`, "[trusted] [] [/a /never /b /c]"},
		{"pay", "other", `{"n":10,"to":"y","risky":false}`, "[] [] [/a /never /c]"},
		{"pay", "bot", `{"n":10,"to":["x"]}`, "[banned] [{banned wrong type}] [/a /never /b /c]"},
		{"pay", "bot", `{"n":"1","to":"y","risky":true}`, "[risky] [{small wrong type}] [/a /never /b /c]"},
		{"pay", "other", `{"to":"y","risky":true}`, "[risky] [{small missing key}] [/a /never /c]"},
		{"pay", "other", `{"to":"y"}`, "[risky] [{small missing key} {risky missing key}] [/a /never /c]"},
	} {
		match := policy.Match(Call{Tool: c.tool, Agent: c.agent, Args: rawjson.Value(c.args)})
		var failures []string
		for _, failure := range match.Failures {
			failures = append(failures, "{"+failure.Rule+" "+failure.Cause+"}")
		}
		if got := fmt.Sprint(namesOf(match), failures, match.Redact); got != c.want {
			t.Errorf("%+v gave %s", c, got)
		}
	}
}

func namesOf(match Match) (names []string) {
	if match.Rule != nil {
		names = append(names, match.Rule.Name)
	}
	for _, rule := range match.Also {
		names = append(names, rule.Name)
	}
	return names
}

// However the failed expressions would have come out, the call gets at least what that outcome asks for.
func TestAFailureNeverAsksLessThanAnyAnswerWouldHave(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		document, broken, whole := "rules:\n", rawjson.Value("{}"), rawjson.Value("{}")
		for i := range rapid.IntRange(1, 5).Draw(t, "rules") {
			key := fmt.Sprint("r", i)
			effect := rapid.SampledFrom([]Effect{Allow, Review, Review, Deny}).Draw(t, "effect")
			document += fmt.Sprintf("- {name: %s, when: args.%[1]s, effect: %s}\n", key, effect)
			answer := rawjson.Value(fmt.Sprint(rapid.Bool().Draw(t, "holds")))
			whole = whole.With(key, answer)
			if rapid.Bool().Draw(t, "evaluates") {
				broken = broken.With(key, answer)
			}
		}
		policy, err := Parse([]byte(document))
		if err != nil {
			t.Fatal(err)
		}
		got, due := policy.Match(Call{Args: broken}), policy.Match(Call{Args: whole}).Rule
		switch {
		case got.Failures == nil:
			if got.Rule != due || got.Also != nil {
				t.Fatalf("with no failure, got %v", namesOf(got))
			}
		case got.Rule != nil && got.Rule.Effect == Allow:
			t.Fatal("a failure was allowed")
		case got.Rule != nil && got.Rule.Effect == Deny, due == nil, due.Effect == Allow:
		case !slices.Contains(namesOf(got), due.Name):
			t.Fatalf("got %v, which lacks %s", namesOf(got), due.Name)
		}
	})
}

func TestAnAllowRuleCoversOtherPausesOnlyByName(t *testing.T) {
	calls := []Call{{}, {Kind: "task"}, {Stage: "after"}, {Kind: "agent", Stage: "after"}, {Kind: "node"}, {Kind: "node", Stage: "after"}, {Kind: "question"}}
	for when, want := range map[string]string{
		`true`:                         "YY-----",
		`stage != ""`:                  "YYYY---",
		`kind != ""`:                   "YY--YYY",
		`stage + kind != ""`:           "YYYYYYY",
		`!has(args.stage)`:             "YY-----",
		`"kind" != "stage"`:            "YY-----",
		`["a"].all(kind, kind == "a")`: "YY-----",
		`[stage].all(stage, true)`:     "YYYY---",
	} {
		policy, got := mustParse(t, fmt.Sprintf("rules: [{name: r, effect: allow, when: %q}]", when)), ""
		for _, match := range policy.MatchAll(calls) {
			got += map[bool]string{true: "Y", false: "-"}[match.Rule != nil]
		}
		if got != want {
			t.Errorf("%s allows %s, want %s", when, got, want)
		}
	}
}

func TestNothingToMatch(t *testing.T) {
	var none *Policy
	if !reflect.DeepEqual(none.MatchAll([]Call{{}}), []Match{{}}) || none.Warnings() != nil || string(none.JSON()) != `{"rules":[]}` {
		t.Error("a nil policy must act as one with no rules")
	}
	if match := denyWhen(t, "size(args) + size(labels) == 0").Match(Call{}); match.Rule == nil || match.Failures != nil {
		t.Errorf("absent arguments and labels gave %+v", match)
	}
}

func TestGlobsAgreeWithRegularExpressions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		glob := rapid.StringOfN(rapid.RuneFrom([]rune("aé/*?")), 1, 6, -1).Draw(t, "glob")
		name := rapid.StringOfN(rapid.RuneFrom([]rune("aéè/*")), 0, 6, -1).Draw(t, "name")
		want := regexp.MustCompile("^" + strings.NewReplacer("*", ".*", "?", ".").Replace(glob) + "$").MatchString(name)
		if compileGlobs([]string{glob}).match(name) != want {
			t.Fatalf("want %v", want)
		}
	})
}

func TestABatchSharesOneBudget(t *testing.T) {
	policy := denyWhen(t, `args.huge.contains("b")`)
	calls := slices.Repeat([]Call{{Args: rawjson.Value(`{"huge":"` + strings.Repeat("a", 4<<20) + `"}`)}}, 21)
	matches := policy.MatchAll(calls)
	if matches[0].Rule != nil || !slices.Equal(matches[20].Failures, []Failure{{Rule: "r", Cause: expr.CauseCostLimit}}) {
		t.Errorf("got %+v", matches)
	}
}

func TestTheLargestPlainBatchFitsTheBudget(t *testing.T) {
	for _, match := range unmetRules(t, MaxRules).MatchAll(slices.Repeat([]Call{refundCall()}, 256)) {
		if match.Rule != nil || match.Failures != nil {
			t.Fatalf("got %+v", match)
		}
	}
}

func TestConcurrentMatches(t *testing.T) {
	policy := denyWhen(t, `args.l.all(x, x.matches("^a") && x in ["a", "ab"]) && args.n > 1`)
	var group sync.WaitGroup
	for n, want := range map[string]string{"1": "false", "2": "true", `"2"`: expr.CauseWrongType, "1e999": expr.CauseOutOfRange} {
		group.Go(func() {
			for range 200 {
				if got := outcome(policy, `{"l":["a","ab"],"n":`+n+`}`); got != want {
					t.Errorf("%s gave %s", n, got)
				}
			}
		})
	}
	group.Wait()
}

// unmetRules all match refundCall's tool, and need both comparisons to turn it down.
func unmetRules(t testing.TB, count int) *Policy {
	document := "rules:\n"
	for i := range count {
		document += fmt.Sprintf("- {name: r%d, tools: refund_*, when: args.cents > 0 && args.cents < %[1]d, effect: allow}\n", i)
	}
	return mustParse(t, document)
}

func refundCall() Call {
	return Call{Tool: "refund_order", Agent: "bot", Args: rawjson.Value(`{"order":"o_1","cents":5000,"note":"damaged"}`)}
}

func BenchmarkMatch100Rules(b *testing.B) {
	policy, call := unmetRules(b, 100), refundCall()
	for b.Loop() {
		policy.Match(call)
	}
}

func BenchmarkMatchAll256By1000(b *testing.B) {
	policy, calls := unmetRules(b, MaxRules), slices.Repeat([]Call{refundCall()}, 256)
	for b.Loop() {
		policy.MatchAll(calls)
	}
}

func BenchmarkSpendingTheWholeBudget(b *testing.B) {
	calls := slices.Repeat([]Call{{Args: rawjson.Value(`{"s":"` + strings.Repeat("a", 1000) + `","l":[` + strings.Repeat("0,", 2000) + `0]}`)}}, 8)
	for name, when := range map[string]string{
		"loops":    `args.l.all(x, args.l.all(y, x == y))`,
		"lists":    `args.l.all(x, args.l == args.l)`,
		"patterns": `args.l.all(x, !args.s.matches("(a|b)*a.{20}c"))`,
	} {
		b.Run(name, func(b *testing.B) {
			policy := denyWhen(b, when)
			for b.Loop() {
				policy.MatchAll(calls)
			}
		})
	}
}

func BenchmarkParse100Rules(b *testing.B) {
	document := unmetRules(b, 100).JSON()
	for b.Loop() {
		mustParse(b, string(document))
	}
}
