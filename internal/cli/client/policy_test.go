package client

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	approvald "github.com/approvald/approvald/sdk/go"
)

const refundPolicy = `# Ours
rules:
  - {name: small, tools: [refund], when: args.cents < 1000, effect: allow}
  - {name: large, tools: [refund], effect: review, reviewers: [finance], quorum: 2, expires_in: 4h, redact: [/card]}
  - {name: never, tools: [drop], effect: deny, reason: Ask a DBA.}
repeats: {max_rejections: 1}
`

func TestPolicyCheckNeedsNoServer(t *testing.T) {
	t.Parallel()
	check := func(document string, args ...string) result {
		return execute(t.Context(), t, document, nil, append([]string{"policy", "check", "-"}, args...)...)
	}
	check("\ufeff"+strings.ReplaceAll(refundPolicy, "\n", "\r\n")).want(0, "valid, with 3 rules")
	check("").want(exitFailure, "stdin:1: the document is empty")
	check(strings.Replace(refundPolicy, "quorum", "quorom", 1), "--json").want(exitFailure, `stdin:4: unknown key "quorom"`, `"line": 4`)
	const shadowed = "rules:\n- {name: a, effect: review}\n- {name: b, effect: deny}"
	check(shadowed).want(0, "stdin:3: warning: ")
	check(shadowed, "--strict").want(exitFailure, "--strict")

	check(refundPolicy, "--tool", "refund", "--args", `{"cents":5}`).want(0, "small (line 3)", "allow")
	check(refundPolicy, "--tool", "refund").want(0, "2 people from finance", "4h", `"small" failed: missing key`)
	const tiers = "rules: [{name: low, when: args.cents < 9, effect: review}, {name: high, effect: review, reviewers: [finance], quorum: 2}]"
	check(tiers, "--tool", "refund").want(0, "low (line 1)", "And the rule   high\nReview         2 people from finance")
	check(refundPolicy, "--tool", "drop", "--json").want(0, `"effect": "deny"`)
	check(refundPolicy, "--tool", "drop", "--namespace", "tables", "--json").want(0, `"effect": "deny"`)
	check(refundPolicy, "--tool", "other").want(0, "none matched")
	check(refundPolicy, "--args", "{}").want(exitFailure, "needs --tool")
	execute(t.Context(), t, "", nil, "policy", "chek").want(exitFailure, "unknown command")
}

func TestPolicyApplyAndShow(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	ws.admin(ws.admin("", "policy", "show").want(0, "No policy").stdout, "policy", "apply", "-", "--dry-run").want(0, "are the same")
	ws.admin(refundPolicy, "policy", "apply", "-", "--dry-run").want(0, "Added rule small", "Nothing was applied")
	ws.admin(refundPolicy, "policy", "apply", "-", "--if-version", "0").want(0, "Applied version 1", "stdin:4: warning: ")
	ws.admin(refundPolicy, "policy", "apply", "-").want(0, "Nothing changed")

	stricter := strings.Replace(refundPolicy, "quorum: 2", "quorum: 3", 1)
	ws.admin(stricter, "policy", "apply", "-", "--if-version", "0").want(exitFailure, "stale_version")
	ws.admin("rules:\n\t- name: a", "policy", "apply", "-").want(exitFailure, "stdin:2: ", "tab")
	ws.admin(stricter, "policy", "apply", "-").want(0, "Changed rule large\n  - quorum: 2\n  + quorum: 3\n\nApplied version 2")
	if got := ws.admin("", "policy", "show", "--version", "1").want(0, "applied by root").stdout; got != refundPolicy {
		t.Errorf("got %q", got)
	}
	ws.admin("", "policy", "show", "--json").want(0, `"version": 2`)
}

func TestPolicyApplyShowsAnExampleThatIsDropped(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	ws.ApplyPolicy(refundPolicy + "examples: [{tool: drop, effect: deny}]")
	ws.admin(refundPolicy, "policy", "apply", "-").want(0, "Changed examples\n"+`  - {"tool": "drop"`)
}

func TestPolicyChangesIncludeRemovalsAndOrder(t *testing.T) {
	t.Parallel()
	var old, updated policyDocument
	_ = json.Unmarshal([]byte(`{"rules":[{"name":"a"},{"name":"x","quorum":2},{"name":"b"},{"name":"c"},{"name":"d"}]}`), &old)
	_ = json.Unmarshal([]byte(`{"rules":[{"name":"a"},{"name":"c"},{"name":"b"},{"name":"d"}]}`), &updated)
	want := []string{"Removed rule x", "  - quorum: 2", "Changed the order", "  - b, c", "  + c, b"}
	if got := policyChanges(old, updated); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestPolicyTestAndReportReadThePast(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	ws.admin(refundPolicy, "policy", "test", "-").want(0, "no closed approvals")
	ws.admin("", "report").want(0, "nothing is pending", "0 actions")
	rejected := ws.create("1", `{"cents":5}`, "refund")
	ws.review("", "reject", rejected).want(0)
	withoutCents := ws.create("2", `{}`, "refund")
	ws.review("", "approve", withoutCents).want(0)
	ws.create("3", `{}`, "refund")

	ws.admin(refundPolicy, "policy", "test", "-").want(0, "1 (50%)", "small      allow   1        1", rejected+"  1       small  rejected  dana",
		"reviewed  allowed   1\n", "denied    allowed   0\n", "Calls that were reviewed, and would be allowed", "1      (no rule)  small         "+rejected,
		"small  missing key  1      "+withoutCents)
	ws.admin(refundPolicy, "policy", "test", "-", "--limit", "1", "--json").want(0, `"has_more": true`)
	ws.admin("", "report", "--since", "1d", "--daily").want(0, "Backlog: 1 pending", "refund  2        0      0     50%", "\ndana ", "\nDAY ")
	ws.admin("", "report", "--until", "2020-01-31", "--json").want(0, `"since": "2020-01-02"`)
}

func TestReportBeginsWithItsFindingsAndDisarmsNames(t *testing.T) {
	t.Parallel()
	var stats approvald.Stats
	stats.Findings = []approvald.Finding{{Name: "a\x1b", Detail: "Look at a\x1b."}}
	stats.Total = approvald.Tally{Actions: 1000, Approved: 999, Rejected: 1, ApproveRate: 0.999, RejectRate: 0.001}
	var out strings.Builder
	err := printReport(newSheet(&out), &stats, false)
	if got := out.String(); err != nil || !strings.HasPrefix(got, "Findings\n  a<U+001B>: ") || strings.Contains(got, "\x1b") ||
		!strings.Contains(got, ">99%") || !strings.Contains(got, "<1%") {
		t.Errorf("got %v and\n%s", err, got)
	}
}
