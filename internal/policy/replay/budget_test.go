package replay_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/policy"
	"github.com/approvald/approvald/internal/policy/replay"
)

// refunds is one approval, with a call for each amount, on all of which a person made one decision.
func refunds(minute int, decision approval.DecisionType, amounts ...int) *approval.Approval {
	a := &approval.Approval{
		ID: fmt.Sprint(minute), Agent: "bot", Status: approval.Decided, DecidedBy: []string{"ann"},
		CreatedAt: time.Date(2026, 1, 1, 0, minute, 0, 0, time.UTC),
	}
	for _, amount := range amounts {
		args := rawjson.Value(fmt.Sprintf(`{"amount":%d}`, amount))
		a.Actions = append(a.Actions, approval.Action{Name: "refund", Args: args, Allowed: approval.DecisionTypes()})
		a.Decisions = append(a.Decisions, approval.Decision{Type: decision})
	}
	return a
}

func run(t *testing.T, rule string, oldestFirst ...*approval.Approval) *replay.Report {
	t.Helper()
	draft, err := policy.Parse([]byte("rules: [{name: r, " + rule + "}]"))
	if err != nil {
		t.Fatal(err)
	}
	report := replay.New(draft)
	for _, past := range slices.Backward(oldestFirst) {
		report.Add(past, new(policy.Policy))
	}
	report.Finish()
	return report
}

func TestABudgetIsSpentInOrderOfTime(t *testing.T) {
	report := run(t, "effect: allow, budget: {within: 1h, sum: args.amount, max: 100}",
		refunds(0, approval.Reject, 60),
		refunds(10, approval.Reject, 60),     // This does not fit,
		refunds(20, approval.Approve, 40),    // and so took nothing.
		refunds(30, approval.Reject, -1),     // A negative amount is never allowed.
		refunds(60, approval.Reject, 60, 10), // The first has left the window, which makes room for one of these.
	)
	var allowed []string
	for _, call := range report.Overruled {
		allowed = append(allowed, fmt.Sprint(call.ApprovalID, "/", call.Action))
	}
	if report.ReviewsSaved != 2 || !slices.Equal(allowed, []string{"60/0", "0/0"}) {
		t.Errorf("%d reviews were saved, and these rejected calls were allowed: %v", report.ReviewsSaved, allowed)
	}
}

func TestWhatAGrantApprovedIsSavedOnlyIfTheDraftAllowsIt(t *testing.T) {
	granted := refunds(0, approval.Approve, 1)
	granted.GrantUses = []grant.Use{{GrantID: "grt_1"}}
	for effect, saved := range map[string]int{"allow": 1, "review": 0, "deny": 0} {
		if report := run(t, "effect: "+effect, granted); report.ReviewsSaved != saved || report.ReviewsAdded != 0 {
			t.Errorf("%s: %d saved and %d added", effect, report.ReviewsSaved, report.ReviewsAdded)
		}
	}
}
