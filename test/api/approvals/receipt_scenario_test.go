package approvals

import (
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

// Each test here is something that went wrong after the decision for users of another system.

func TestArgumentsThatChangeOnReplayAreNotCovered(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	call := callOf(grant(ws, with(refund, "/action_requests/0/args", `{"amount":10}`), approve), 0)
	ws.Agent.Post(redeemPath, with(call, "/args/amount", "99")).WantProblem(409, "receipt_mismatch")
	ws.Agent.Post(redeemPath, call).Want(200)
}

func TestARejectedCallGetsNoReceiptAndIsFlaggedIfItRuns(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	claimed := grant(ws, refundAndPage, reject, approve)
	claimed.WantJSON("receipts/0", "null", "outcomes/0/status", `"not_approved"`)
	borrowed := with(callOf(claimed, 0), "/receipt", string(claimed.At("receipts/1")))
	ws.Agent.Post(redeemPath, borrowed).WantProblem(409, "receipt_mismatch")
	wantListed(ws, ws.Reviewer, "flagged=true")

	reportOutcomes(ws, claimed, outcome(0, "succeeded"), outcome(1, "succeeded")).WantJSON("outcomes/0/flagged", "true", "outcomes/1/flagged", "false")
	wantListed(ws, ws.Reviewer, "flagged=true", claimed)
	wantMetric(ws, gaugeOf(ws, "flagged"), 1)
}

func TestAnApprovedCallThatNeverRunsShows(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	decided := ws.Read(reach(ws, "decided", refund).ID())
	wantListed(ws, ws.Reviewer, "execution=unclaimed", decided)
	wantMetric(ws, gaugeOf(ws, "unclaimed"), 1)
	ws.Claim(decided.ID(), holder).Want(200)
	wantListed(ws, ws.Reviewer, "execution=unclaimed")
	wantMetric(ws, gaugeOf(ws, "unclaimed"), 0)
}

func TestAnApprovalThatTheClientInventsIsNotTrusted(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	pending, tools := ws.Ask(refund), ws.As(auth.Agent, "tools")
	for _, invented := range []string{pending.ID(), pending.Text("digest"), with(string(pending.Body), "/status", `"decided"`)} {
		call := with(at(refund, "action_requests/0"), "/receipt", quote(invented))
		tools.Post(redeemPath, call).WantProblem(409, "invalid_receipt")
	}
	claimed := ws.Claim(ws.Decide(pending.ID(), approve).ID(), holder)
	verifyOffline(ws, claimed.Text("receipts/0"))
	tools.Post(redeemPath, callOf(claimed, 0)).Want(200)
}
