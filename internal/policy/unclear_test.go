package policy

import (
	"fmt"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

func TestUnclearTextIsNeverAllowed(t *testing.T) {
	const (
		ls   = `shell(args.command).only(["ls"])`
		note = `The rule "a" cannot tell for certain what this call does: the command is not valid shell syntax.`
	)
	for _, c := range []struct {
		when, effect, later string
		want                approval.Effect
		reason              string
	}{
		{ls, "allow", "effect: allow", approval.Reviewed, ""},
		{ls, "allow", "effect: allow, when: '!" + ls + "'", approval.Reviewed, ""},
		{ls + " || true", "allow", "effect: allow", approval.Reviewed, ""},
		{"!(" + ls + " && false)", "allow", "effect: review, grants: 1h", approval.Reviewed, ""},
		{`[args.command, "ls"].exists(c, shell(c).only(["ls"]))`, "allow", "effect: allow", approval.Reviewed, ""},
		{ls + " || true", "review, self_review: true, grants: 1h, expires_in: 1h, on_timeout: allow", "effect: deny", approval.Reviewed, ""},
		{ls, "review", "effect: allow", approval.Reviewed, ""},
		{ls, "deny", "effect: allow", approval.Denied, "The rule's expression could not be evaluated for this call: the command is not valid shell syntax."},
	} {
		policy := mustParse(t, fmt.Sprintf("rules: [{name: a, when: %q, effect: %s}, {name: b, %s}]", c.when, c.effect, c.later))
		got := requirementOf(policy, Call{Args: rawjson.Value(`{"command":"ls '"}`)})
		if got.Effect != c.want || got.Note != note || got.Reason != c.reason || got.SelfReview || got.AllowOnTimeout || got.Grants != nil {
			t.Errorf("%+v gave %+v", c, got)
		}
	}
}

func TestUnclearTextThatCannotMatterChangesNothing(t *testing.T) {
	call := Call{Args: rawjson.Value(`{"command":"ls '"}`)}
	policy := mustParse(t, `rules: [{name: a, when: 'shell(args.command).runs(["rm"]) && agent == "ci"', effect: deny}, {name: b, when: "true", effect: allow}]`)
	if got := requirementOf(policy, call); got.Effect != approval.Allowed {
		t.Errorf("a rule for another agent gave %+v", got)
	}
	policy = mustParse(t, `rules: [{name: a, when: 'shell(args.command).runs(["rm"]) || true', effect: deny, reason: No.}]`)
	if got := requirementOf(policy, call); got.Effect != approval.Denied || got.Reason != "No." {
		t.Errorf("a rule that denies either way gave %+v", got)
	}
}

func TestBothNamesOfAToolAreTriedForOneRuleOnly(t *testing.T) {
	policy := mustParse(t, `rules: [{name: a, when: tool == "none", effect: deny}, {name: b, when: tool == "db.get", effect: review}]`)
	if got := requirementOf(policy, Call{Tool: "get"}.In("db")); got.Rule != "b" {
		t.Errorf("got %+v", got)
	}
}

func TestRulesSeeTheThreadTheOwnerAndTheTime(t *testing.T) {
	policy := mustParse(t, `rules:
- name: a
  when: thread_id == "t1" && owner == "ann" && now.getHours() == 23 && now.getHours("Europe/Berlin") == 1 && now.getDayOfWeek("+02:00") == 4
  effect: deny`)
	asked := &approval.Approval{AgentOwner: "ann", CreatedAt: time.Date(2026, 7, 1, 18, 30, 0, 0, time.FixedZone("", -5*3600))}
	asked.ThreadID = "t1"
	if match := MatchActions(policy, asked, []approval.Action{{}})[0]; match.Rule == nil || match.Failures != nil {
		t.Errorf("got %+v", match)
	}
	asked.CreatedAt = time.Time{}
	if match := MatchActions(policy, asked, []approval.Action{{}})[0]; match.Failures == nil {
		t.Errorf("with no time, got %+v", match)
	}
}
