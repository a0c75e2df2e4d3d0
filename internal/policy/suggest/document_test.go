package suggest_test

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/policy"
)

// In each document, @ marks where the rule must go. The rule follows it.
func layouts() map[string][2]string {
	const (
		block    = "- name: allow-get\n  tools: [get]\n  agents: [bot]\n  effect: allow\n"
		indented = "  - name: allow-get\n    tools: [get]\n    agents: [bot]\n    effect: allow\n"
		flow     = `{"name":"allow-get","tools":["get"],"agents":["bot"],"effect":"allow"}`
	)
	return map[string][2]string{
		"comments stay with their rule": {
			"# Ours\nrules:\n  # No drops\n  - name: a # why\n    tools: drop\n    effect: deny\n\n@  # The rest\n  - name: b\n    effect: review\n", indented + "\n",
		},
		"no indent":        {"rules:\n@- name: b\n  effect: review\n", block},
		"a dash alone":     {"rules:\n@-\n  # inside\n  name: b\n  effect: review\n", block},
		"a later key":      {"---\nrules:\n- {name: a, tools: x, effect: deny}\n@\n# Throttle\nrepeats:\n  max_rejections: 3\n...\n", block},
		"no last newline":  {"rules:\n- {name: a, tools: x, effect: deny}@", "\n" + block},
		"a block of text":  {"rules:\n- name: a\n  tools: x\n  effect: deny\n  reason: |\n    No.\n\n    # Really\n    - never\n@", block},
		"CRLF":             {"rules:\r\n@  - name: b\r\n    effect: review\r\n", strings.ReplaceAll(indented, "\n", "\r\n")},
		"anchors":          {"rules: &all\n- &base\n  name: a\n  tools: x\n  effect: review\n@- <<: *base\n  name: b\n  tools: get\n", block},
		"flow, ahead":      {"rules: [{name: é, tools: x, effect: deny}, @&b {name: b, effect: review}]\n", flow + ", "},
		"flow, at the end": {"rules: [\n  {name: it's, tools: \"]\", effect: deny}@, # ]\n  ]\n", ",\n  " + flow},
		"flow, empty":      {"{rules: [@]}", flow},
		"JSON, empty":      {`{"repeats":{"max_rejections":3},"rules":[@]}`, flow},
		"JSON, ahead":      {"{\n\t\"rules\": [\n\t\t@{\"name\": \"a\\/b\", \"effect\": \"review\"}\n\t]\n}\n", flow + ",\n\t\t"},
		"JSON, at the end": {`{"rules":[{"name":"a","tools":["x"],"effect":"deny"}@]}`, ", " + flow},
	}
}

func approvedGets(t *testing.T) *past {
	p := newPast(t)
	p.approve(12, "get", `{}`)
	return p
}

func TestTheDocumentIsKeptAsWritten(t *testing.T) {
	p := approvedGets(t)
	for name, c := range layouts() {
		got := p.suggest(strings.Replace(c[0], "@", "", 1))
		if want := strings.Replace(c[0], "@", c[1], 1); got.Document != want {
			t.Errorf("%s: got %v and\n%q, want\n%q", name, got.Skipped, got.Document, want)
		}
	}
	if got := p.suggest("rules: [] # none yet\nrepeats: {max_rejections: 3}").Document; !strings.HasPrefix(got, "rules: # none yet\n  - name: allow-get\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestADocumentThatCannotBeAddedToIsLeftAlone(t *testing.T) {
	approvedGets(t).suggest("<<: {rules: []}").wantNone("write it out under the key rules")
}

func TestOneProposalAtATime(t *testing.T) {
	p := approvedGets(t)
	p.approve(20, "GET", `{}`)
	got := p.suggest("rules:\n- {name: Allow-Get, tools: x, effect: allow}\n")
	if len(got.Proposals) != 2 {
		t.Fatalf("got\n%s", got.Document)
	}
	for _, proposal := range got.Proposals {
		document, err := got.DocumentWith(proposal.Name)
		if want := "rules:\n- {name: Allow-Get, tools: x, effect: allow}\n" + proposal.YAML; err != nil || document != want {
			t.Errorf("got %v and\n%s", err, document)
		}
	}
	if _, err := got.DocumentWith("other"); !problem.Is(err, problem.NotFound) {
		t.Errorf("got %v", err)
	}
}

// Whatever the document, the result is a policy with its rules in their order, and the proposals.
func FuzzDocument(f *testing.F) {
	for _, c := range layouts() {
		f.Add(strings.Replace(c[0], "@", "", 1))
	}
	f.Fuzz(func(t *testing.T, document string) {
		source, _ := policy.Decode([]byte(document))
		rules, err := policy.Parse([]byte(source))
		if err != nil {
			return
		}
		result := approvedGets(t).run(source)
		if got := parse(t, result.Document); len(got.Rules) != len(rules.Rules)+len(result.Proposals) {
			t.Errorf("got\n%s", result.Document)
		}
	})
}

func TestAProposalThatBreaksAnExampleIsDropped(t *testing.T) {
	p := approvedGets(t)
	p.approve(12, "list", `{}`)
	got := p.suggest("rules: []\nexamples:\n  - {tool: get, agent: bot, effect: review}\n")
	if len(got.Proposals) != 1 || len(got.Skipped) != 1 || !strings.Contains(got.Skipped[0].Reason, "example") {
		t.Errorf("got %v and\n%s", got.Skipped, got.Document)
	}
}
