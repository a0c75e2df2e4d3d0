package policy

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/problem"
)

const exampleRules = `rules:
- {name: status, tools: bash, when: 'shell(args.command).only(["git status"])', effect: allow}
- {name: refunds, tools: refund, effect: allow, budget: {within: 1h, sum: args.cents, max: 100}}
- {name: by-day, tools: deploy, when: 'now.getHours("Asia/Tokyo") == 9', effect: allow}
- {name: no-wipes, tools: wipe, effect: deny}
- name: whole
  tools: "ops.*"
  when: >-
    [agent, owner, thread_id, requested_for, labels.n, kind, stage] == ["bot", "ann", "t1", "bo", "007", "task", "after"]
  effect: deny
examples:
`

const passingExamples = exampleRules + `- {tool: bash, args: {command: git status}, effect: allow, rule: status}
- {tool: bash, args: {command: git status && rm x}, effect: review}
- {tool: refund, args: {cents: 100}, effect: allow}
- {tool: refund, args: {cents: 100}, effect: allow}
- {tool: refund, args: {cents: 101}, effect: review}
- {tool: deploy, now: 2026-03-02 01:30:00+01:00, effect: allow}
- {tool: wipe, namespace: db, effect: deny}
- {tool: x, namespace: ops, agent: bot, owner: ann, thread_id: t1, requested_for: bo, labels: {n: 007}, kind: task, stage: after, effect: deny}
`

func draftFaults(document string) (details []string) {
	_, err := ParseDraft([]byte(document))
	if known, ok := errors.AsType[*problem.Error](err); ok {
		for _, field := range known.Fields {
			details = append(details, field.Detail)
		}
	}
	return details
}

func TestExamplesThatHoldSurviveJSON(t *testing.T) {
	written := string(mustParse(t, passingExamples).JSON())
	for _, document := range []string{passingExamples, written} {
		policy, err := ParseDraft([]byte(document))
		if err != nil || len(policy.Examples) != 8 || string(policy.JSON()) != written {
			t.Errorf("%s gave %v", document, err)
		}
	}
}

func TestAFailingExampleRefusesOnlyADraft(t *testing.T) {
	for example, want := range map[string]string{
		`{tool: bash, args: {command: git push}, effect: allow}`: `the example expects allow, but gets review because no rule matches`,
		`{tool: wipe, effect: review}`:                           `the example expects review, but gets deny from "no-wipes" on line 5`,
		`{tool: wipe, effect: deny, rule: whole}`:                `the example expects deny from "whole", but gets deny from "no-wipes" on line 5`,
		`{tool: wipe, effect: deny, rule: no-wipe}`:              `the example names the rule "no-wipe", and there is none; did you mean "no-wipes"?`,
		`{tool: deploy, effect: review}`:                         `the example needs now, such as 2026-03-02T09:30:00Z, since the rule "by-day" reads the time`,
		`{tool: bash, effect: allow}`:                            `the example expects allow, but gets review by default. The expression of "status" failed: missing key.`,
		`{tool: bash, args: {command: "ls '"}, effect: allow}`: `the example expects allow, but gets review by default. ` +
			`The rule "status" cannot tell for certain what this call does: the command is not valid shell syntax.`,
		`{tool: refund, args: {cents: 101}, effect: allow}`: `the example expects allow, but gets review by default. The rule "refunds" allows this only ` +
			`within its budget. In the last 1h it has spent 0 calls, and 0 of its 100; this call would add 101.`,
	} {
		document := exampleRules + "- " + example
		if got := draftFaults(document); len(got) != 1 || got[0] != "line 12: "+want {
			t.Errorf("%s\n got %q\nwant %s", example, got, want)
		}
		mustParse(t, document)
	}
}

func TestAnExampleKeepsItsArgumentsExactly(t *testing.T) {
	for args, want := range map[string]string{
		`{a: 18446744073709551617, b: 0.10, c: -1e400}`:       `{"a":18446744073709551617,"b":0.10,"c":-1e400}`,
		`{a: 007, b: 0x10, c: 2026-01-01, d: no, e: "5"}`:     `{"a":"007","b":"0x10","c":"2026-01-01","d":"no","e":"5"}`,
		`{a: True, b: "true", c: ~, d: "null", e: "", f: []}`: `{"a":true,"b":"true","c":null,"d":"null","e":"","f":[]}`,
		`{a: &x {b: [1, {c: "\0\n"}]}, d: {<<: *x, 5: e}}`:    `{"a":{"b":[1,{"c":"\u0000\n"}]},"d":{"5":"e","b":[1,{"c":"\u0000\n"}]}}`,
		`{}`: `{}`,
	} {
		policy := mustParse(t, "rules: []\nexamples: [{tool: t, effect: review, args: "+args+"}]")
		for _, policy := range []*Policy{policy, mustParse(t, string(policy.JSON()))} {
			if got := string(policy.Examples[0].Args); got != want {
				t.Errorf("%s\n got %s\nwant %s", args, got, want)
			}
		}
	}
}

func TestRefusedExamples(t *testing.T) {
	const first = "/examples/0/"
	deep := strings.Repeat("[", 33) + strings.Repeat("]", 33)
	for _, c := range []struct{ examples, pointer, words string }{
		{"", "/examples", "has no value"},
		{"{tool: t}", "/examples", "a dash before each example"},
		{"[" + strings.Repeat("{},", MaxExamples+1) + "]", "/examples", "the limit is 500"},
		{"[git status]", "/examples/0", "must be keys and values"},
		{"[{effect: allow}]", first + "tool", "needs a tool"},
		{"[{tool: t}]", first + "effect", "needs the effect that it expects"},
		{"[{tool: t, effect: allowed}]", first + "effect", `did you mean "allow"?`},
		{"[{tool: t, effect: allow, arg: {}}]", first + "arg", `did you mean "args"?`},
		{"[{tool: t, effect: allow, args: [1]}]", first + "args", "not a list"},
		{"[{tool: t, effect: allow, args: {a: 1, a: 2}}]", first + "args/a", "twice"},
		{"[{tool: t, effect: allow, args: {a: ! ls}}]", first + "args/a", "takes for a tag"},
		{"[{tool: t, effect: allow, args: {a: " + deep + "}}]", first + "args/a" + strings.Repeat("/0", 32), "more than 32 deep"},
		{"[{tool: t, effect: allow, labels: {a: [b]}}]", first + "labels/a", "must be text"},
		{"[{tool: t, effect: allow, now: 2026-03-02 09:30}]", first + "now", "a time with its zone"},
		{"[{tool: t, effect: allow, stage: during}]", first + "stage", "before, after"},
	} {
		expectFault(t, "rules: []\nexamples: "+c.examples, c.pointer, 2, c.words)
	}
}

func TestExamplesShareALimitOnCost(t *testing.T) {
	document := fmt.Sprintf("rules: [{name: r, effect: allow, when: 'args.a.indexOf(args.a) == 0'}]\nexamples:\n- &e {tool: t, effect: allow, args: {a: %s}}\n%s",
		strings.Repeat("a", 3000), strings.Repeat("- *e\n", 100))
	if got := draftFaults(document); len(got) != 1 || !strings.Contains(got[0], "cost more than 20000000 units") {
		t.Errorf("got %q", got)
	}
}

func TestOnlyAStoredRuleMayBeNamedLikeAGrant(t *testing.T) {
	for name, refused := range map[string]bool{"grant:1": true, "GRANT:x": true, "grants": false, "no-grant:1": false} {
		document := fmt.Sprintf("rules: [{name: %q, effect: deny}]", name)
		mustParse(t, document)
		if got := draftFaults(document); (len(got) == 1 && strings.Contains(got[0], "must not begin with grant:")) != refused {
			t.Errorf("%s gave %q", name, got)
		}
	}
}
