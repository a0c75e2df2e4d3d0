package web_test

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

func TestAdminAddsOneSuggestedRuleAtATime(t *testing.T) {
	root, api := signInAdmin(t)
	const policy = "# Ours\nrules:\n  - name: rest\n    effect: review\n"
	root.ApplyPolicy(policy)
	suggest := func() screen { return adminPress(root, root.get("/admin/policy"), "Suggest rules") }
	suggest().want(200, "No rule to suggest")

	root.Approve(root.AskFor("<b>wipe", `{}`))
	for range 4 {
		root.Decide(root.AskFor("<b>wipe", `{}`), `{"type":"reject"}`).Want(200)
	}
	for range 20 {
		root.Approve(root.AskFor("lookup", `{}`))
		root.Approve(root.AskFor("weather", `{}`))
	}
	suggestions := suggest().want(200, "lookup", "Would have allowed 20 calls", "effect: allow", "approved 20 such calls unchanged", "just ahead of the rule rest",
		"weather", "got no rule", "<b>wipe", "1 approved, 4 refused").wantNo("<b>")

	tested := adminPress(root, suggestions, "Test with this rule").want(200, "Check the draft", "Added:", "lookup", "20 reviews saved", "Apply as version 2")
	api.Get("/v1/policy").WantJSON("version", "1")
	root.post("/admin/policy/suggestions/test", "version", "1", "rule", "- name: anything\n").want(409, "it no longer is", "lookup")

	adminPress(root, tested, "Apply").want(200, "Version 2")
	if source := api.Get("/v1/policy").Text("source"); !strings.HasPrefix(source, "# Ours\n") || !strings.Contains(source, "lookup") || strings.Contains(source, "weather") {
		t.Errorf("the policy is %q", source)
	}
	adminPress(root, suggestions, "Test with this rule").want(409, "The policy has changed", "weather").wantNo("/admin/policy/apply")

	val := signIn(root.Workspace, auth.Principal{Role: auth.Viewer, Name: "val"})
	val.get("/admin/policy").want(200).wantNo("Suggest rules")
	val.post("/admin/policy/suggestions").want(403)
	val.post("/admin/policy/suggestions/test").want(403)
}
