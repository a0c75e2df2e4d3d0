package policy

import (
	"slices"
	"testing"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

func TestRefusedGrants(t *testing.T) {
	for rule, words := range map[string]string{
		"effect: review, grants: 25h":                           "from 1s to 24h",
		"effect: review, grants: true":                          `grants must be the longest that a grant may last, from 1s to 24h, such as 8h, not "true"`,
		"effect: review, grants: 0":                             "from 1s to 24h",
		"effect: review, grants: 100d":                          "from 1s to 24h",
		"effect: review, grants: 8h, quorum: 2":                 "cannot go with a quorum",
		"effect: review, grants: 8h, allowed_decisions: reject": "needs approve among allowed_decisions",
		"effect: allow, grants: 8h":                             "only for a rule whose effect is review",
	} {
		expectFault(t, "rules: [{name: r, "+rule+"}]", "/rules/0/grants", 1, words)
	}
}

func TestARuleChangesOnlyWithWhatItSays(t *testing.T) {
	const rule = "{name: r, tools: t, effect: review, grants: 8h}"
	original := mustParse(t, "rules: ["+rule+"]")
	for document, same := range map[string]bool{
		string(original.JSON()): true,
		"# Moved.\nrules:\n- {name: a, tools: a, effect: deny}\n- {grants: 480m, effect: review, tools: [t], name: r}": true,
		"rules: [{name: r, tools: t, effect: review, grants: 7h}]":                                                     false,
		"rules: [{name: r, tools: t*, effect: review, grants: 8h}]":                                                    false,
		"rules: [{name: r, tools: t, effect: review, grants: 8h, reviewers: ops}]":                                     false,
		"rules: [{name: r, tools: t, effect: review}]":                                                                 false,
	} {
		if slices.Equal(mustParse(t, document).GrantingRules(), original.GrantingRules()) != same {
			t.Errorf("%s: want the same hash to be %v", document, same)
		}
	}
	limit := requirementOf(original, Call{Tool: "t"}).Grants
	if limit == nil || limit.Seconds != 8*3600 || limit.RuleHash != original.GrantingRules()[0] {
		t.Errorf("got %+v", limit)
	}
}

func TestAFailedExpressionLeavesNoGrants(t *testing.T) {
	policy := mustParse(t, "rules: [{name: a, when: args.n < 1, effect: allow}, {name: b, effect: review, grants: 24h}]")
	for args, offered := range map[string]bool{`{"n":1}`: true, `{}`: false} {
		if got := requirementOf(policy, Call{Args: rawjson.Value(args)}); got.Rule != "b" || (got.Grants != nil) != offered {
			t.Errorf("%s gave %+v", args, got)
		}
	}
}
