package approvals

import (
	"strconv"
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

// Each test here is something that went wrong for users of another system.

func TestTwoInterruptsThatShareAnIDAreEachReviewed(t *testing.T) {
	o := newOffice(t)
	o.reach("decided", refund)
	deletion := o.ask(with(refund, "/action_requests/0/name", `"delete"`, "/review_configs/0/action_name", `"delete"`))
	o.want(deletion, "status", `"pending"`, "next", `"wait"`, "decisions", `[]`, "resume", absent)
}

func TestAnAnsweredInterruptThatFiresAgainNotifiesNobody(t *testing.T) {
	o := newOffice(t)
	decided := o.decide(o.ask(refund), approve).Want(200)
	o.wantSame(o.post(refund).Want(200), decided)
	o.wantEvents(decided, "created", "decided")
}

func TestTooManyDecisionsLeaveTheApprovalPending(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(refundAndPage)
	o.wantFaultAt(o.decide(asked, approve, approve, approve), "/decisions")
	o.wantSame(o.read(asked), asked)
}

func TestMisspeltAllowedDecisionsDoNotTurnTheGateOff(t *testing.T) {
	o := newOffice(t)
	const allowed = "/review_configs/0/allowed_decisions"
	o.wantRefusals("/v1/approvals", o.agent, refund, []refusal{
		{pointer: allowed + "/0", value: `"aprove"`, hint: `"approve"`},
		{pointer: allowed, value: `[]`},
		{pointer: "/review_configs/0", value: `{"action_name":"refund_order","allowed_decision":["approve"]}`, faultAt: allowed},
	})
}

func TestAnEditCannotSwapTheTool(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(refund)
	for _, name := range []string{`"drop_table"`, `"Refund_Order"`, `"refund_order "`} {
		o.wantFaultAt(o.decide(asked, with(edit(`{}`), "/edited_action/name", name)), "/decisions/0/edited_action/name")
	}
	o.wantSame(o.read(asked), asked)
}

func TestPythonAndJavaScriptAgentsEachGetTheirOwnSpelling(t *testing.T) {
	o := newOffice(t)
	const inJavaScript = `{"type":"edit","editedAction":` + editedRefund + `}`
	const inPython = `{"type":"edit","edited_action":` + editedRefund + `}`
	o.wantEquivalent(o.decide(o.ask(interrupting(pythonValue)), inJavaScript), "resume/i1", batch(inPython))
	o.wantEquivalent(o.decide(o.ask(interrupting(javaScriptValue)), inPython), "resume/i1", batch(inJavaScript))
}

func TestANineteenDigitIDIsNeverRounded(t *testing.T) {
	o := newOffice(t)
	const args = "/action_requests/0/args"
	neighbour := o.ask(with(refund, args, `{"user":1234567890123456788,"note":"a"}`))
	asked := o.ask(with(refund, args, `{"user":1234567890123456789,"note":"a"}`))
	if asked.Text("digest") == neighbour.Text("digest") {
		t.Error("two ids have one digest")
	}
	shown := o.reviewer.Get(pathOf(asked)).Want(200).At("action_requests/0/args")
	o.decide(asked, edit(with(string(shown), "/note", `"b"`))).Want(200)
	o.want(o.claim(asked, "worker"), "resume/i1/decisions/0/edited_action/args", `{"user":1234567890123456789,"note":"b"}`)
}

func TestATimeoutIsNotReportedAsARefusal(t *testing.T) {
	o := newOffice(t)
	expired := o.read(o.reach("expired", refund))
	o.want(expired, "status", `"expired"`, "decisions", `[]`, "decided_by", `[]`)
	o.wantMention(expired, "resume/i1/decisions/0/message", "expired", "did not run")
}

func TestAnExpiredApprovalCannotBeApproved(t *testing.T) {
	o := newOffice(t)
	asked := o.reach("expired", refund)
	o.wantConflict(o.decide(asked, approve), "already_closed", "expired")
	o.wantEvents(asked, "created", "expired", refused)
}

func TestTheDecidersNameComesFromTheCredential(t *testing.T) {
	o := newOffice(t)
	path := pathOf(o.ask(refund)) + "/decisions"
	o.wantFaultAt(o.reviewer.Post(path, with(batch(approve), "/decided_by", `["root"]`)), "/decided_by")
	o.want(o.as(auth.Admin, "Ada").Post(path, batch(approve)).Want(200), "decided_by", `["Ada"]`)
}

func TestOfWorkersThatClaimTogetherOneWins(t *testing.T) {
	o := newOffice(t)
	asked := o.reach("decided", refund)
	winners := 0
	for _, reply := range together(8, func(worker int) *response { return o.claim(asked, strconv.Itoa(worker)) }) {
		if reply.Status == 200 {
			winners++
		} else {
			o.wantConflict(reply, "already_claimed", "decided")
		}
	}
	if winners != 1 {
		t.Errorf("%d workers won", winners)
	}
	o.wantEvents(asked, "created", "decided", "claimed")
}

func TestAHolderMayRepeatAClaimWhoseReplyWasLost(t *testing.T) {
	o := newOffice(t)
	asked := o.reach("decided", refund)
	lost := o.claim(asked, "worker").Want(200)
	o.want(lost, "next", `"resume"`, "resume/i1", batch(approve))
	again := o.claim(asked, "worker").Want(200)
	if again.Text("receipts/0") == "" || again.Text("receipts/0") == lost.Text("receipts/0") {
		t.Errorf("the receipts are %s, want a fresh one", again.At("receipts"))
	}
	o.wantSame(without(again, "/receipts"), without(lost, "/receipts"))
	o.wantEvents(asked, "created", "decided", "claimed")
}
