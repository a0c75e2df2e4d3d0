package wording

import (
	"testing"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/ids"
)

func TestAGrantIsNamedAfterItsGiver(t *testing.T) {
	t.Parallel()
	uses := []grant.Use{{GrantID: ids.Grant.New(), GivenBy: "dana"}, {GrantID: ids.Grant.New(), GivenBy: "dana"}, {GrantID: ids.Grant.New(), GivenBy: "eli"}}
	decider := func(use int) string { return grant.Decider(uses[use].GrantID) }
	for want, deciders := range map[string][]string{
		"under dana’s grant":                               {decider(0), decider(1)},
		"under dana’s grant and eli’s grant":               {decider(0), decider(2)},
		"by the rule reads and fay, and under eli’s grant": {"rule:reads", decider(2), "fay"},
		"under a grant":                                    {grant.Decider(ids.Grant.New())},
		"by the rule grant:access":                         {"rule:grant:access"},
	} {
		if got := By(deciders, uses); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := Names("fay", decider(0)); got != "fay and a grant" {
		t.Errorf("got %q", got)
	}
}
