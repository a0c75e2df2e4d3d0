package client

import "testing"

func TestPolicySuggestPrintsWhatCanBeApplied(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	wantPolicy := func(r result, want string) {
		t.Helper()
		if r.stdout != want {
			t.Errorf("got %q, want %q", r.stdout, want)
		}
	}
	wantPolicy(ws.admin("", "policy", "suggest").want(0, "No rules to propose from 0 approvals"), "rules: []\n")
	ws.ApplyPolicy(refundPolicy)
	wantPolicy(ws.admin("", "policy", "suggest").want(0, "unchanged"), refundPolicy)
	ws.review("", "policy", "suggest").want(exitFailure, "forbidden")

	for _, decision := range []string{"approve", "approve", "approve", "approve", "reject"} {
		ws.review("", decision, ws.AskFor("wipe\u202e", `{}`)).want(0)
	}
	for range 20 {
		ws.Approve(ws.AskFor("lookup", `{}`))
	}
	suggested := ws.admin("", "policy", "suggest").want(0, "Proposed 1 rule", "approved 20 such calls", "No rule for    wipe<U+202E>", "--if-version 1")
	ws.admin("", "policy", "suggest", "--json").want(0, `"tool": "lookup"`, `"policy_version": 1`)
	ws.admin(suggested.stdout, "policy", "apply", "-", "--if-version", "1").want(0, "Added rule", "Applied version 2")
	ws.ask(t.Context(), "lookup").want(0, "Approved by the rule")
}
