package approvals

import (
	"strconv"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

// Each test here is something that went wrong for users of another system.

func TestTwoInterruptsThatShareAnIDAreEachReviewed(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	reach(ws, "decided", refund)
	deletion := ws.Ask(with(refund, "/action_requests/0/name", `"delete"`, "/review_configs/0/action_name", `"delete"`))
	deletion.WantJSON("status", `"pending"`, "next", `"wait"`, "decisions", `[]`, "resume", absent)
}

func TestAnAnsweredInterruptThatFiresAgainNotifiesNobody(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	decided := ws.Decide(ws.Ask(refund).ID(), approve).Want(200)
	ws.TryAsk(refund).Want(200).WantSameAs(decided)
	wantEvents(ws, decided, "created", "decided")
}

func TestTooManyDecisionsLeaveTheApprovalPending(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(refundAndPage)
	ws.Decide(asked.ID(), approve, approve, approve).WantFaultAt("/decisions")
	ws.Read(asked.ID()).WantSameAs(asked)
}

func TestMisspeltAllowedDecisionsDoNotTurnTheGateOff(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const allowed = "/review_configs/0/allowed_decisions"
	wantRefusals(ws, "/v1/approvals", ws.Agent, refund, []refusal{
		{pointer: allowed + "/0", value: `"aprove"`, hint: `"approve"`},
		{pointer: allowed, value: `[]`},
		{pointer: "/review_configs/0", value: `{"action_name":"refund_order","allowed_decision":["approve"]}`, faultAt: allowed},
	})
}

func TestAnEditCannotSwapTheTool(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(refund)
	for _, name := range []string{`"drop_table"`, `"Refund_Order"`, `"refund_order "`} {
		ws.Decide(asked.ID(), with(edit(`{}`), "/edited_action/name", name)).WantFaultAt("/decisions/0/edited_action/name")
	}
	ws.Read(asked.ID()).WantSameAs(asked)
}

func TestPythonAndJavaScriptAgentsEachGetTheirOwnSpelling(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const inJavaScript = `{"type":"edit","editedAction":` + editedRefund + `}`
	const inPython = `{"type":"edit","edited_action":` + editedRefund + `}`
	ws.Decide(ws.Ask(interrupting(pythonValue)).ID(), inJavaScript).WantEquivalent("resume/i1", batch(inPython))
	ws.Decide(ws.Ask(interrupting(javaScriptValue)).ID(), inPython).WantEquivalent("resume/i1", batch(inJavaScript))
}

func TestANineteenDigitIDIsNeverRounded(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const args = "/action_requests/0/args"
	neighbour := ws.Ask(with(refund, args, `{"user":1234567890123456788,"note":"a"}`))
	asked := ws.Ask(with(refund, args, `{"user":1234567890123456789,"note":"a"}`))
	if asked.Text("digest") == neighbour.Text("digest") {
		t.Error("two ids have one digest")
	}
	shown := ws.Reviewer.Get(pathOf(asked)).Want(200).At("action_requests/0/args")
	ws.Decide(asked.ID(), edit(with(string(shown), "/note", `"b"`))).Want(200)
	ws.Claim(asked.ID(), "worker").WantJSON("resume/i1/decisions/0/edited_action/args", `{"user":1234567890123456789,"note":"b"}`)
}

func TestATimeoutIsNotReportedAsARefusal(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	expired := ws.Read(reach(ws, "expired", refund).ID())
	expired.WantJSON("status", `"expired"`, "decisions", `[]`, "decided_by", `[]`)
	expired.WantMention("resume/i1/decisions/0/message", "expired", "did not run")
}

func TestAnExpiredApprovalCannotBeApproved(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := reach(ws, "expired", refund)
	ws.Decide(asked.ID(), approve).WantConflict("already_closed", "expired")
	wantEvents(ws, asked, "created", "expired", refused)
}

func TestTheDecidersNameComesFromTheCredential(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	path := pathOf(ws.Ask(refund)) + "/decisions"
	ws.Reviewer.Post(path, with(batch(approve), "/decided_by", `["root"]`)).WantFaultAt("/decided_by")
	ws.As(auth.Admin, "Ada").Post(path, batch(approve)).Want(200).WantJSON("decided_by", `["Ada"]`)
}

func TestOfWorkersThatClaimTogetherOneWins(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := reach(ws, "decided", refund)
	winners := 0
	for _, reply := range together(8, func(worker int) *response { return ws.Claim(asked.ID(), strconv.Itoa(worker)) }) {
		if reply.Status == 200 {
			winners++
		} else {
			reply.WantConflict("already_claimed", "decided")
		}
	}
	if winners != 1 {
		t.Errorf("%d workers won", winners)
	}
	wantEvents(ws, asked, "created", "decided", "claimed")
}

func TestAHolderMayRepeatAClaimWhoseReplyWasLost(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := reach(ws, "decided", refund)
	lost := ws.Claim(asked.ID(), "worker").Want(200)
	lost.WantJSON("next", `"resume"`, "resume/i1", batch(approve))
	again := ws.Claim(asked.ID(), "worker").Want(200)
	if again.Text("receipts/0") == "" || again.Text("receipts/0") == lost.Text("receipts/0") {
		t.Errorf("the receipts are %s, want a fresh one", again.At("receipts"))
	}
	without(again, "/receipts").WantSameAs(without(lost, "/receipts"))
	wantEvents(ws, asked, "created", "decided", "claimed")
}
