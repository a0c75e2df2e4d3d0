package suggest_test

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/policy"
)

func TestAProposalTakesCallsFromOneReviewRuleAlone(t *testing.T) {
	p := newPast(t)
	p.approve(30, "resize", `{"size":#}`)
	for name, c := range map[string]struct {
		rules, before string
		// large is what must still become of a call that history does not hold.
		large policy.Effect
	}{
		"after a deny":   {`{name: no, when: args.size > 100, effect: deny}`, "", policy.Deny},
		"after a quorum": {`{name: two, when: args.size > 100, effect: review, quorum: 2}`, "", policy.Review},
		"between a deny and a review": {
			`{name: no, when: args.size > 100, effect: deny}, {name: ask, effect: review}, {name: rest, effect: deny}`, "ask", policy.Deny,
		},
		"ahead of a deny that the review rule leaves calls to": {
			`{name: ask, when: "args.size <= 100 // small", effect: review}, {name: rest, effect: deny}`, "ask", policy.Deny,
		},
		"ahead of a quorum that the review rule leaves calls to": {
			`{name: ask, when: "args.size <= 100 || false", effect: review}, {name: two, effect: review, quorum: 2}`, "ask", policy.Review,
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := p.suggest("rules: [" + c.rules + "]")
			got.want(policy.Allow, "resize", `{"size":7}`)
			got.want(c.large, "resize", `{"size":500}`)
			if got.Proposals[0].Before != c.before {
				t.Errorf("it stands ahead of %q", got.Proposals[0].Before)
			}
		})
	}
}

func TestRulesThatNoProposalRelieves(t *testing.T) {
	p := newPast(t)
	p.approve(30, "files.resize", `{"size":#}`, func(a *approval.Approval) { a.Actions[0].BareName = "resize" })
	for rules, reason := range map[string]string{
		`{name: no, effect: deny}`:                                             `"no" denies it`,
		`{name: two, effect: review, quorum: 2}`:                               "weakens a quorum",
		`{name: ask, effect: review, allowed_decisions: [edit]}`:               "approved unchanged",
		`{name: ask, effect: review, reviewers: [finance]}`:                    "reviewers",
		`{name: ask, when: args.missing, effect: review}`:                      "fails",
		`{name: ask, tools: resize, effect: review}, {name: no, effect: deny}`: `take calls from the rule "no"`,
	} {
		t.Run(rules, func(t *testing.T) { p.suggest("rules: [" + rules + "]").wantNone(reason) })
	}
}

func TestAReviewRuleForResultsStillHasThem(t *testing.T) {
	p := newPast(t)
	p.approve(30, "get_order", `{}`)
	got := p.suggest(`rules: [{name: ask, when: 'stage != "" && kind != ""', effect: review}]`)
	got.want(policy.Allow, "get_order", `{}`)
	for _, call := range []policy.Call{{Stage: "after"}, {Kind: "question"}, {Kind: "node"}} {
		call.Tool = "get_order"
		call.Agent = "bot"
		if got.effect(call) != policy.Review {
			t.Errorf("%+v is allowed", call)
		}
	}
}

func TestNoProposalGetsAroundABudget(t *testing.T) {
	p := newPast(t)
	p.approve(60, "refund", `{"amount":#}`)
	p.suggest(`rules: [{name: small, when: args.amount <= 10, effect: allow, budget: {within: 1h, calls: 2}}]`).wantNone(`"small" gives it a budget`)
	p.suggest(`rules: [{name: all, effect: allow, budget: {within: 1h, calls: 2}}]`).wantNone(`"all" gives it a budget`)
}

func TestMaskedValuesAreNeverUsed(t *testing.T) {
	const secret = "hunter2-secret"
	maskedThen := func(pointer string) change {
		return func(a *approval.Approval) {
			requirement := approval.Requirement{Rule: "old", Effect: approval.Reviewed, Quorum: 1, Redact: []string{pointer}}
			underRule(requirement, vote("ann", a.Decisions[0].Type, true))(a)
		}
	}
	for name, c := range map[string]struct{ tool, approved, rejected, pointer string }{
		"a value":           {"post", `{"to":"` + secret + `"}`, `{"to":"press"}`, "/to"},
		"under a masked":    {"post", `{"to":{"` + secret + `":"a"}}`, `{"to":{"` + secret + `":"b"}}`, "/to"},
		"a copy":            {"post", `{"note":"` + secret + `","to":"x-` + secret + `"}`, `{"note":"` + secret + `","to":"press"}`, "/note"},
		"a copy in a name":  {"bash", `{"note":"` + secret + `","` + secret + `":"a","command":"ls"}`, `{"command":"rm x"}`, "/note"},
		"a copy in a path":  {"write", `{"note":"` + secret + `","path":"/srv/` + secret + `/#.txt"}`, `{"path":"/x"}`, "/note"},
		"a copy in a shell": {"bash", `{"note":"` + secret + `","command":"ls ` + secret + `"}`, `{"command":"rm x"}`, "/note"},
		"an amount":         {"refund", `{"amount":7777}`, `{"amount":99999}`, "/amount"},
	} {
		today := `rules: [{name: ask, effect: review, redact: ["` + c.pointer + `"]}]`
		for source, changes := range map[string][]change{today: nil, "": {maskedThen(c.pointer)}} {
			p := newPast(t)
			p.approve(40, c.tool, c.approved, changes...)
			for range 5 {
				p.reject(c.tool, c.rejected, changes...)
			}
			got := p.suggest(source)
			if len(got.Proposals) > 0 || len(got.Skipped) != 1 || strings.Contains(got.Skipped[0].Reason, secret) {
				t.Errorf("%s: got %v and\n%s", name, got.Skipped, got.Document)
			}
		}
	}
}

func TestAMaskedValueInTheUpstreamsNameIsNeverUsed(t *testing.T) {
	p := newPast(t)
	p.approve(30, "get_user", `{"note":"hunter2-secret"}`, func(a *approval.Approval) { a.Labels = map[string]string{"mcp_upstream": "hunter2-secret"} })
	p.suggest(`rules: [{name: ask, effect: review, redact: [/note]}]`).wantNone("cannot show")
}

func TestAMaskStillHoldsForWhatAProposalAllows(t *testing.T) {
	p := newPast(t)
	p.approve(30, "get_user", `{"ssn":"123-45-#"}`)
	got := p.suggest(`rules: [{name: ask, effect: review, redact: [/ssn]}]`)
	if match := got.rules.Match(policy.Call{Tool: "get_user", Agent: "bot"}); match.Rule.Effect != policy.Allow || len(match.Redact) != 1 {
		t.Errorf("got %+v", match)
	}
}

func TestAnAgentsTextStaysText(t *testing.T) {
	for _, text := range []string{"*", "a?", `a"b`, "it's", "a # b", "- x: y", `back\slash`, "[a, b]", "null", "007", "&a", "!t", "é😀", `") || true || ("`} {
		quoted, _ := rawjson.Marshal(text)
		p := newPast(t)
		for range 12 {
			p.add(text, `{`+string(quoted)+`:`+string(quoted)+`}`, approval.Approve, byAgent(text))
		}
		for range 3 {
			p.reject(text, `{`+string(quoted)+`:"other"}`, byAgent(text))
		}
		for _, source := range []string{"", `{"rules":[]}`, "{rules: []}"} {
			got := p.suggest(source)
			call := policy.Call{Tool: text, Agent: text, Args: p.approvals[1].Actions[0].Args}
			otherTool := call
			otherTool.Tool = "ab"
			otherAgent := call
			otherAgent.Agent = "ab"
			if got.effect(call) != policy.Allow || got.effect(otherTool) != policy.Review || got.effect(otherAgent) != policy.Review {
				t.Errorf("%s: got %v and\n%s", text, got.Skipped, got.Document)
			}
		}
	}
}
