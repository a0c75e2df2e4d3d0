package web_test

import (
	"strings"
	"testing"
)

const adminDraft = "\n# Refunds, é\nrules:\n  - name: refunds\n    tools: [refund]\n    effect: allow  \n"

func TestAdminAppliesExactlyTheTestedPolicy(t *testing.T) {
	root, api := signInAdmin(t)
	api.Post("/v1/approvals/"+root.AskFor("refund", `{}`)+"/decisions", `{"decisions":[{"type":"reject"}]}`).Want(200)
	editor := root.get("/admin/policy").want(200, "There is none yet").wantNo("/admin/policy/apply")

	tested := adminPress(root, editor, "Test", "source", strings.ReplaceAll(adminDraft, "\n", "\r\n")).
		want(200, "Added: rules:", "1 closed request", "allowed 1 call that a person stopped", "rejected by root", "Apply as version 1").wantNo("<textarea")
	api.Get("/v1/policy").Want(200).WantJSON("version", "0")
	if got := adminPress(root, tested, "Keep editing").find(`(?s)<textarea[^>]*>\n(.*)</textarea>`); got != adminDraft {
		t.Errorf("the editor has %q", got)
	}

	root.post("/admin/policy/apply", "source", adminDraft, "version", "0").want(422, "test the policy first")
	applied := adminPress(root, tested, "Apply", "source", "rules: [{name: other, effect: deny}]").want(200, "applied", "Version 1", "by root")
	if got := api.Get("/v1/policy").Text("source"); got != adminDraft {
		t.Errorf("the policy is %q", got)
	}
	adminPress(root, applied, "Test", "source", adminDraft).want(200, "this is the policy in force").wantNo("/admin/policy/apply")
}

func TestAdminSeesAPolicysFaultsWithTheirLines(t *testing.T) {
	root, _ := signInAdmin(t)
	adminPress(root, root.get("/admin/policy"), "Test", "source", strings.Replace(adminDraft, "allow", "alow", 1)).
		want(422, "Line 6", "effect: alow", "# Refunds, é").wantNo("/admin/policy/apply")
}

func TestAdminCannotUnknowinglyUndoAnothersPolicy(t *testing.T) {
	root, api := signInAdmin(t)
	editor := root.get("/admin/policy")
	tested := adminPress(root, editor, "Test", "source", adminDraft).wantNo("while you were editing")
	root.ApplyPolicy("rules:\n  - name: theirs\n    effect: deny\n")

	refused := adminPress(root, tested, "Apply").want(409, "yours was not applied", "# Refunds, é")
	api.Get("/v1/policy").Want(200).WantJSON("version", "1")
	again := adminPress(root, refused, "Test", "source", adminDraft).want(200, "while you were editing", "Removed: - name: theirs")
	adminPress(root, again, "Apply").want(200, "Version 2")
}

func TestAdminSeesOnlyTheLinesAroundAPolicysChanges(t *testing.T) {
	root, _ := signInAdmin(t)
	before := "# first\n# far\n" + strings.Repeat("#\n", 5) + "rules:\n  - name: a\n    tools: [x]\n    effect: allow\n"
	root.ApplyPolicy(before)
	adminPress(root, root.get("/admin/policy"), "Test", "source", strings.NewReplacer("name: a", "name: b", "allow", "deny").Replace(before)).
		want(200, "unchanged lines", "Removed: - name: a", "9+Added: - name: b", "10 tools: [x]", "Removed: effect: allow", "11+Added: effect: deny").wantNo("# far")
}

func TestAdminSeesEachChangeAndFailureWithAnExample(t *testing.T) {
	root, _ := signInAdmin(t)
	root.ApplyPolicy("rules: [{name: reads, tools: [read], effect: allow}, {name: rest, effect: deny}]")
	root.AskFor("read", `{}`)
	root.AskFor("read", `{}`)
	root.AskFor("wipe", `{}`)
	const draft = "rules: [{name: wipes, tools: [wipe], effect: allow}, {name: secret, when: args.secret, effect: deny}]"
	adminPress(root, root.get("/admin/policy"), "Test", "source", draft).want(200,
		"Was allowed, would be denied2 calls", "Was reviewed, would be denied0 calls", "Was denied, would be allowed1 call",
		"was under the rule reads, would be under the rule secret", "latest of 2 calls", "was under the rule rest, would be under the rule wipes",
		"The expression of secret failed on 2 calls", "missing key")
}

func TestAdminSeesEachRulesBudgetOrGrants(t *testing.T) {
	root, _ := signInAdmin(t)
	root.Approve(root.AskFor("read", `{}`))
	const draft = `rules:
  - {name: reads, tools: [read], effect: allow, budget: {within: 1d, calls: 1}}
  - {name: small, tools: [refund], effect: allow, budget: {within: 1h, calls: 20, sum: args.cents, max: 50.5, per: args.customer}}
  - {name: rest, effect: review, grants: 8h}`
	adminPress(root, root.get("/admin/policy"), "Test", "source", draft).want(200, "A budget of 1 call within 1d, for each agent",
		"A budget of 20 calls and 50.5 of args.cents within 1h, for each args.customer", "Grants of up to 8h")
}

func TestThePolicyPagesExampleIsAValidPolicy(t *testing.T) {
	root, _ := signInAdmin(t)
	editor := root.get("/admin/policy")
	adminPress(root, editor, "Test", "source", editor.find(`(?s)<pre><code>(.*?)</code>`)).want(200, "Apply as version 1")
}
