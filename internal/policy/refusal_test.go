package policy

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/problem"
)

func faultsOf(t *testing.T, document string) []problem.Field {
	t.Helper()
	policy, err := Parse([]byte(document))
	known, ok := errors.AsType[*problem.Error](err)
	if !ok || policy != nil || known.Code != problem.InvalidBody {
		t.Errorf("%.200q gave %v", document, err)
		return []problem.Field{{}}
	}
	return known.Fields
}

func expectFault(t *testing.T, document, pointer string, line int, words string) {
	t.Helper()
	got := faultsOf(t, document)[0]
	if got.Pointer != pointer || !strings.HasPrefix(got.Detail, fmt.Sprintf("line %d: ", line)) || !strings.Contains(got.Detail, words) {
		t.Errorf("%.200q\n got %+v\nwant %s, line %d, %q", document, got, pointer, line, words)
	}
}

func TestRefusedLineOfARule(t *testing.T) {
	const rule = "/rules/1/"
	for _, c := range []struct{ effect, line, pointer, words string }{
		{"review", "qourum: 2", rule + "qourum", `did you mean "quorum"?`},
		{"review", "effect: allow", rule + "effect", "twice, first on line 4"},
		{"review", "tools:", rule + "tools", "has no value"},
		{"review", "when: ~", rule + "when", "has no value"},
		{"review", "when: ' '", rule + "when", "must not be empty"},
		{"review", "agents: []", rule + "agents", "empty list"},
		{"review", "reviewers: [a, null]", rule + "reviewers/1", "has no value"},
		{"review", "tools: [[a]]", rule + "tools/0", "not a list"},
		{"review", `tools: "a\tb"`, rule + "tools", "control characters"},
		{"review", "quorum: 0", rule + "quorum", "from 1 to 20"},
		{"review", "quorum: 21", rule + "quorum", "from 1 to 20"},
		{"review", "quorum: 010", rule + "quorum", "from 1 to 20"},
		{"review", "quorum: 1.5", rule + "quorum", "whole number"},
		{"review", "allowed_decisions: [aprove]", rule + "allowed_decisions/0", `"approve"?`},
		{"review", "expires_in: 91d", rule + "expires_in", "1s to 90d"},
		{"review", "notify: []", rule + "notify", "empty list"},
		{"review", "remind: []", rule + "remind", "empty list"},
		{"review", "remind: soon", rule + "remind", "1s to 90d"},
		{"review", "remind: [1h, 10m]", rule + "remind/1", "later than the one before"},
		{"review", "remind: [" + strings.Repeat("1h, ", 21) + "]", rule + "remind", "limit is 20"},
		{"review", "escalate: [1h]", rule + "escalate/0", "keys and values"},
		{"review", "escalate: [{notify: a}]", rule + "escalate/0/after", "needs an after"},
		{"review", "escalate: [{after: 1h}]", rule + "escalate/0", "needs reviewers, notify or both"},
		{"review", "escalate: {after: 1h, reviewer: a}", rule + "escalate/reviewer", `"reviewers"?`},
		{"allow", "notify: ops", rule + "notify", "only for a rule whose effect is review"},
		{"review", "self_review: yes", rule + "self_review", "true or false"},
		{"review", "on_timeout: deny", rule + "on_timeout", "expire, allow"},
		{"review", "on_timeout: allow", rule + "on_timeout", "needs its own expires_in"},
		{"review", "on_timeout: allow\n  expires_in: 1h\n  allowed_decisions: edit", rule + "on_timeout", "include approve"},
		{"review", "reason: no", rule + "reason", "effect is deny"},
		{"deny", `reason: "a\0"`, rule + "reason", "NUL"},
		{"allow", "quorum: 1", rule + "quorum", "effect is review"},
		{"deny", "self_review: false", rule + "self_review", "effect is review"},
		{"allow", "redact: [card]", rule + "redact/0", `"/card"?`},
		{"allow", "redact: args.cards[*].cvv", rule + "redact", `"/cards/*/cvv"?`},
		{"allow", "redact: /a~b", rule + "redact", "stray ~"},
		{"allow", "when: args.a >", rule + "when", "column 9"},
		{"allow", "when: arg.a > 1", rule + "when", `did you mean "args"?`},
		{"allow", "when: args[key] > 1", rule + "when", `column 6, there is no variable "key"`},
		{"allow", "when: tool.starts('a')", rule + "when", `no function "starts"`},
		{"allow", "when: tool > 1", rule + "when", "no matching overload"},
		{"allow", "when: tool", rule + "when", "true or false"},
		{"allow", "when: tool.matches('(')", rule + "when", "missing closing )"},
		{"allow", "when: tool.matches('" + strings.Repeat("a{1000}", 201) + "')", rule + "when", "200000 steps"},
		{"allow", "when: tool.matches('(?i)" + strings.Repeat("[B-\U0001E942]", 201) + "')", rule + "when", "200000 steps"},
		{"allow", "when: duration('soon') > duration('1s')", rule + "when", "duration"},
		{"allow", "when: " + strings.Repeat("a", maxWhenBytes+1), rule + "when", "limit is 16384"},
		{"allow", "when: args.room == 'a #1'", rule + "when", "if the # is part of it"},
		{"allow", "when: ! has(args.a)", rule + "when", "in quotes"},
		{"allow", "when: ! 'true'", rule + "when", "in quotes"},
		{"allow", "when: &a ! has(args.a)", rule + "when", "in quotes"},
		{"allow", "when: &a # why\n    ! has(args.a)", rule + "when", "in quotes"},
		{"allow", "when: !\n    has(args.a)", rule + "when", "in quotes"},
		{"allow", "when: !has(args.a)", rule + "when", "in quotes"},
		{"allow", "when: !args.a || true", "", "in quotes"},
		{"allow", "when: !!args.a", rule + "when", "in quotes"},
		{"allow", "tools: [é, ! a]", rule + "tools/1", "in quotes"},
		{"allow", "tools: !not [a]", rule + "tools", "in quotes"},
		{"allow", "tools: ! [a]", rule + "tools", "in quotes"},
		{"allow", "tools: !\n    - a", rule + "tools", "in quotes"},
		{"allow", "when: [true]", rule + "when", "in quotes"},
		{"allow", "when: args.a ? true : false", "", "in quotes"},
		{"allow", `when: "a" in args`, "", "in quotes"},
		{"allow", `when: !("a" in args)`, "", "in quotes"},
		{"allow", "when: [1].all(x, x > 0)", "", "in quotes"},
		{"allow", "tools: *", "", "glob in quotes"},
		{"allow", "tools: [a, *_order]", "", "glob in quotes"},
		{"allow", "tools: [*.read]", "", "glob in quotes"},
		{"allow", "tools: [a, *_order,\n    b]", "", "glob in quotes"},
		{"allow", "\ttools: a", "", "indented with a tab"},
		{"allow", "tools: [a", "", "not valid YAML"},
		{"allow", "tools: a\x1b", "", "U+001B"},
		{"allow", "tools: a\x00", "", "NUL"},
		{"allow", "tools: caf\xe9", "", "save the document as UTF-8"},
	} {
		document := "rules:\n- {name: a, effect: deny}\n- name: b\n  effect: " + c.effect + "\n  " + c.line + "\n- name: c\n  effect: deny\n"
		expectFault(t, document, c.pointer, 5, c.words)
		expectFault(t, strings.ReplaceAll(document, "\n", "\r\n"), c.pointer, 5, c.words)
	}
}

func TestRefusedDocuments(t *testing.T) {
	bomb := "a0: &a0 [x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	for _, c := range []struct {
		document, pointer string
		line              int
		words             string
	}{
		{"", "", 1, "`rules: []`"},
		{"# nothing\n---\n", "", 1, "`rules: []`"},
		{"null", "", 1, "`rules: []`"},
		{"{}", "/rules", 1, "`rules: []`"},
		{"rules:", "/rules", 1, "`rules: []`"},
		{"rule: []", "/rule", 1, `"rules"?`},
		{"- name: a", "", 1, "`rules` at its top"},
		{"rules:\n  name: a", "/rules", 1, "a dash before each"},
		{"rules: [a]", "/rules/0", 1, "keys and values"},
		{"```yaml\nrules: []\n```", "", 1, "code fence"},
		{"rules:\n- name:\u00a0a\n  effect: deny", "", 2, "no-break"},
		{"{\n// note\n\"rules\": [],\n\"repeats\": {}\n// a: b: c\n}", "", 2, "no comments"},
		{"rules: []\n---\nrules: []", "", 2, "second document"},
		{"rules:\n\t- name: a", "", 2, "indented with a tab"},
		{"rules:\n- name: a\n\teffect: deny", "", 3, "indented with a tab"},
		{"rules:\n- name: a\n  effect: deny\n   when: true\n", "", 4, "check the indentation"},
		{"rules:\n- effect: deny", "/rules/0/name", 2, "needs a name"},
		{"rules:\n- name: a", "/rules/0/effect", 2, "needs an effect"},
		{"rules:\n- {name: a, effect: Allow}", "/rules/0/effect", 2, `"allow"?`},
		{"rules:\n- {name: a, effect: deny}\n- {name: A, effect: deny}", "/rules/1/name", 3, "rule on line 2"},
		{"rules:\n- {effect: deny, name: " + strings.Repeat("n", 101) + "}", "/rules/0/name", 2, "limit is 100"},
		{"rules: []\nrepeats: {within: 1h}", "/repeats/max_rejections", 2, "needs max_rejections"},
		{"rules: []\nrepeats:", "/repeats", 2, "has no value"},
		{"{\n\"rules\": [],\n\"rules\": []}", "/rules", 3, "twice"},
		{"{\n\t\"rules\": []\n\t\"repeats\": {}}", "", 3, "not valid JSON"},
		{`{"rules":[{"name":"\ud800","effect":"deny"}]}`, "/rules/0/name", 1, "lone surrogate"},
		{`{"rules":[{"name":"a","effect":"allow","when":null}]}`, "/rules/0/when", 1, "has no value"},
		{"rules: [" + strings.Repeat("{},", MaxRules+1) + "]", "/rules", 1, "limit is 1000"},
		{"rules: []\n" + strings.Repeat("#", MaxDocumentBytes), "", 1, "1 MiB"},
		{"r\x00u\x00", "", 1, "save the document as UTF-8"},
		{"\xFF\xFEr\x00\x00\xD8", "", 1, "save the document as UTF-8"},
		{bomb, "", 18, "aliases"},
		{"rules: &a [*a]", "", 1, "aliases"},
		{"rules:\n- &a {<<: *a}", "", 2, "aliases"},
	} {
		expectFault(t, c.document, c.pointer, c.line, c.words)
	}
}

func TestSeveralFaultsAreReportedAtOnce(t *testing.T) {
	if faults := faultsOf(t, "rules:\n- {name: a, effect: review, quorum: 0, when: x}\n- {nmae: b, effect: deny}"); len(faults) != 4 {
		t.Errorf("got %+v", faults)
	}
}
