package policy

import (
	"strings"
	"testing"
)

func TestWarnings(t *testing.T) {
	const shadowed = `is never reached, since "a" on line 2`
	for _, c := range []struct{ first, second, want string }{
		{"", "effect: deny, tools: x", shadowed},
		{`tools: "*"`, "effect: deny", shadowed},
		{"tools: [x*, y]", "effect: deny, tools: [xy*z, y], when: args.a", shadowed},
		{"agents: BOT, when: args.a", "effect: deny, agents: bot, when: args.a", shadowed},
		{"when: args.a", "effect: deny", ""},
		{"tools: x", "effect: review, expires_in: 1h, remind: [30m, 1h]", "never reminds or escalates after 1h"},
		{"tools: x", "effect: review, escalate: {after: 1h, reviewers: y}", "anybody may decide from the start"},
		{"tools: x", "effect: review, notify: 'ops, pager'", "as one entry"},
		{"agents: bot", "effect: deny", ""},
		{"tools: x", "effect: deny, tools: x*", ""},
		{`tools: ["x?"]`, "effect: deny, tools: xy*", ""},
		{"tools: x", "effect: allow, when: labels.env == 'dev'", "labels, which is the agent's own word"},
		{"tools: x", "effect: review, self_review: true, when: requested_for == 'a'", "requested_for, which"},
		{"tools: x", "effect: allow, when: thread_id == 't'", "thread_id, which is the agent's own word"},
		{"tools: x", "effect: allow, when: owner == 'ann' && now.getHours() < 9", ""},
		{"tools: x", "effect: deny, when: labels.env == 'prod'", ""},
		{"tools: x", "effect: allow, when: args.labels == 'a'", ""},
		{"tools: x", `effect: deny, when: 'url(args.u).host == "Evil.test"'`, `"Evil.test", which it can never equal`},
		{"tools: x", `effect: deny, when: '"evil.test:80" != url(args.u).host'`, "never equal"},
		{"tools: x", `effect: deny, when: 'url(args.u).host in ["a.test", "*.evil.test"]'`, "never equal"},
		{"tools: x", `effect: deny, when: 'url(args.u).host in ["a.test", "::1", "10.0.0.1", args.h]'`, ""},
		{"tools: x", "effect: allow", "allows every call"},
		{"tools: x", "effect: review, quorum: 2, expires_in: 1h, on_timeout: allow", "if nobody answers"},
		{"tools: x", "effect: review, allowed_decisions: approve", "leaves reject out"},
		{"tools: x", "effect: review, reviewers: 'fin*'", "groups are not globs"},
		{"tools: x", "effect: deny, tools: 'y, z'", "as one entry"},
		{"tools: x", "effect: deny, tools: 'y|z'", "only * and ?"},
		{"tools: x", "effect: deny, tools: 'drop_.*'", "like a regular expression"},
		{"tools: x", "effect: deny, tools: '.*_db'", "like a regular expression"},
		{"tools: x", "effect: deny, tools: 'get.*data'", "like a regular expression"},
		{"tools: x", "effect: deny, tools: 'drop.+'", "like a regular expression"},
		{"tools: x", "effect: deny, tools: '(drop)_db'", "like a regular expression"},
		{"tools: x", "effect: deny, agents: 'bot-.*'", "like a regular expression"},
		{"tools: x", "effect: deny, tools: ['github.*', '*.*', fs.read, 'Write?report']", ""},
		{"tools: x", "effect: deny, tools: [drop_db wipe]", "a list with no comma"},
		{"tools: x", "effect: deny, tools: [drop_db\n  wipe]", "a list with no comma"},
		{"tools: x", "effect: deny, tools: drop_db;wipe", "a list with no comma"},
		{"tools: x", "effect: deny, agents: [one，two]", "a list with no comma"},
		{"tools: x", "effect: deny, tools: 'y '", "space around"},
		{"tools: x", "effect: deny, redact: /args/card", "relative to args"},
		{"tools: x", "effect: deny, redact: /card/", "key that is empty"},
		{"tools: x", "effect: deny, redact: /card_*", "whole segment"},
	} {
		got := mustParse(t, "rules:\n- {name: a, effect: review, "+c.first+"}\n- {name: b, "+c.second+"}").Warnings()
		right := len(got) == 0
		if c.want != "" {
			right = len(got) == 1 && strings.HasPrefix(got[0], `line 3: rule "b" `) && strings.Contains(got[0], c.want)
		}
		if !right {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}

func TestARuleForResultsIsReachedPastAnAllowRule(t *testing.T) {
	const document = "rules:\n- {name: a, tools: x, effect: allow}\n- {name: b, tools: x, when: stage == 'after', effect: review}"
	if got := mustParse(t, document).Warnings(); got != nil {
		t.Errorf("got %q", got)
	}
}
