package approvals

import (
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

// Each test here is something that went wrong after the decision for users of another system.

func TestArgumentsThatChangeOnReplayAreNotCovered(t *testing.T) {
	o := newOffice(t)
	call := callOf(o.grant(with(refund, "/action_requests/0/args", `{"amount":10}`), approve), 0)
	o.wantProblem(o.agent.Post(redeemPath, with(call, "/args/amount", "99")), 409, "receipt_mismatch")
	o.agent.Post(redeemPath, call).Want(200)
}

func TestARejectedCallGetsNoReceiptAndIsFlaggedIfItRuns(t *testing.T) {
	o := newOffice(t)
	claimed := o.grant(refundAndPage, reject, approve)
	o.want(claimed, "receipts/0", "null", "outcomes/0/status", `"not_approved"`)
	borrowed := with(callOf(claimed, 0), "/receipt", string(claimed.At("receipts/1")))
	o.wantProblem(o.agent.Post(redeemPath, borrowed), 409, "receipt_mismatch")
	o.wantListed(o.reviewer, "flagged=true")

	o.want(o.report(claimed, outcome(0, "succeeded"), outcome(1, "succeeded")), "outcomes/0/flagged", "true", "outcomes/1/flagged", "false")
	o.wantListed(o.reviewer, "flagged=true", claimed)
	o.wantMetric(o.gauge("flagged"), 1)
}

func TestAnApprovedCallThatNeverRunsShows(t *testing.T) {
	o := newOffice(t)
	decided := o.read(o.reach("decided", refund))
	o.wantListed(o.reviewer, "execution=unclaimed", decided)
	o.wantMetric(o.gauge("unclaimed"), 1)
	o.claim(decided, holder).Want(200)
	o.wantListed(o.reviewer, "execution=unclaimed")
	o.wantMetric(o.gauge("unclaimed"), 0)
}

func TestAnApprovalThatTheClientInventsIsNotTrusted(t *testing.T) {
	o := newOffice(t)
	pending, tools := o.ask(refund), o.as(auth.Agent, "tools")
	for _, invented := range []string{pending.Text("id"), pending.Text("digest"), with(string(pending.Body), "/status", `"decided"`)} {
		call := with(at(refund, "action_requests/0"), "/receipt", quote(invented))
		o.wantProblem(tools.Post(redeemPath, call), 409, "invalid_receipt")
	}
	claimed := o.claim(o.decide(pending, approve), holder)
	o.verifyOffline(claimed.Text("receipts/0"))
	tools.Post(redeemPath, callOf(claimed, 0)).Want(200)
}
