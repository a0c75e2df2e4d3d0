package slack

import (
	"testing"

	"github.com/approvald/approvald/internal/approval"
)

func TestAnApprovalThatNobodyClaimedMayHaveRun(t *testing.T) {
	a := &approval.Approval{Status: approval.Revoked, RevokedBy: "lee"}
	a.Actions = []approval.Action{{Name: "pay"}}
	for decision, want := range map[approval.DecisionType]struct{ ending, earlier string }{
		approval.Approve: {"was approved, and then revoked by lee; an agent that does not claim may still have run it", "revoked and may have run"},
		approval.Reject:  {"was rejected, and then revoked by lee", "rejected"},
	} {
		a.Decisions = []approval.Decision{{Type: decision}}
		a.Earlier = []approval.EarlierAsk{{Status: approval.Revoked, Type: decision}}
		if ending, earlier := endingOf(a.ForOthers()), earlierOf(a.ForOthers(), 0); ending != want.ending || earlier != want.earlier {
			t.Errorf("got %q and %q, want %q", ending, earlier, want)
		}
	}
}
