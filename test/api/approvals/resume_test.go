package approvals

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

func TestNextResumeAndClaimInEveryState(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	withoutReject := with(refund, "/review_configs/0/allowed_decisions", `["approve"]`)
	for name, c := range map[string]struct{ state, request, status, next, resumesAs, refusal string }{
		"pending":                   {"pending", refund, "pending", "wait", absent, "still_pending"},
		"decided":                   {"decided", refund, "decided", "resume", `"approve"`, ""},
		"expired":                   {"expired", refund, "expired", "resume", `"reject"`, ""},
		"cancelled":                 {"cancelled", refund, "cancelled", "resume", `"reject"`, ""},
		"expired, without reject":   {"expired", withoutReject, "expired", "stop", absent, "not_resumable"},
		"cancelled, without reject": {"cancelled", withoutReject, "cancelled", "stop", absent, "not_resumable"},
		"one of two without reject": {"cancelled", with(refundAndPage, "/review_configs/1/allowed_decisions", `["approve"]`), "cancelled", "stop", absent, "not_resumable"},
		"expired question":          {"expired", interrupting(`"Ship it?"`), "expired", "stop", absent, "not_resumable"},
		"claimed":                   {"claimed", refund, "decided", "stop", absent, "already_claimed"},
		"superseded":                {"superseded", refund, "superseded", "stop", absent, "superseded"},
	} {
		ws.Run(name, func(ws *servertest.Workspace) {
			read := ws.Read(reach(ws, c.state, ownThread(c.request)).ID())
			read.WantJSON("status", quote(c.status), "next", quote(c.next), "resume/i1/decisions/0/type", c.resumesAs)
			if closed := read.At("closed_at") != nil; closed == (c.status == "pending") {
				ws.T.Errorf("closed_at is %q", read.At("closed_at"))
			}
			ws.Read(read.ID()).WantSameAs(read)

			claim := ws.Claim(read.ID(), "second")
			if c.refusal != "" {
				read.WantJSON("resume", absent)
				claim.WantConflict(c.refusal, c.status)
				ws.Read(read.ID()).WantSameAs(read)
				return
			}
			claim.Want(200).WantJSON("next", `"resume"`, "resume", string(read.At("resume")))
			claim.Time("claimed_at")
			ws.Read(read.ID()).WantJSON("status", quote(c.status), "next", `"stop"`, "resume", absent,
				"claimed_at", string(claim.At("claimed_at")), "closed_at", string(read.At("closed_at")), "decisions", string(read.At("decisions")))
		})
	}
}

func TestAClaimedAnswerShowsNowhereElse(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := reach(ws, "claimed", refund)
	ws.Agent.Get(pathOf(asked)+"?wait=60").Want(200).WantJSON("resume", absent)
	ws.Agent.Get("/v1/threads/t1/interrupts/i1").Want(200).WantJSON("resume", absent)
	ws.Agent.Get("/v1/approvals").Want(200).WantJSON("items/0/resume", absent, "items/0/next", `"stop"`)
	ws.Decide(asked.ID(), approve).Want(200).WantJSON("resume", absent)
	if body := ws.Read(asked.ID()).Body; strings.Contains(string(body), "first") {
		t.Errorf("the holder shows in %s", body)
	}
}

func TestCancellingRejectsEachActionAndKeepsTheFirstReason(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(refundAndPage)
	cancelled := ws.Reviewer.Post(pathOf(asked)+"/cancel", `{"reason":"Wrong order"}`).Want(200)
	cancelled.WantJSON("status", `"cancelled"`, "cancelled_by", `"dana"`, "cancel_reason", `"Wrong order"`, "decisions", `[]`,
		"resume/i1/decisions/1/type", `"reject"`, "resume/i1/decisions/2", absent)
	cancelled.WantMention("resume/i1/decisions/1/message", "cancelled", "did not run", "Wrong order")

	ws.Cancel(asked.ID()).Want(200).WantSameAs(cancelled)
	ws.Admin.Post(pathOf(asked)+"/cancel", `{"reason":"Another"}`).Want(200).WantSameAs(cancelled)
	wantEvents(ws, asked, "created", "cancelled")
}

func TestCancellingNeedsNoReason(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, body := range []string{"", "\r\n", `{}`, `{"reason":""}`, `{"reason":null}`} {
		cancelled := ws.Agent.Post(pathOf(ws.Ask(ownThread(refund)))+"/cancel", body).Want(200)
		cancelled.WantJSON("status", `"cancelled"`, "cancelled_by", `"billing"`, "cancel_reason", absent)
	}
}

func TestOnlyAPendingApprovalCanBeCancelled(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, status := range []string{"decided", "expired", "superseded"} {
		ws.Cancel(reach(ws, status, ownThread(refund)).ID()).WantConflict("already_closed", status)
	}
}

// The reason goes into the rejection of each action, and there can be 256 of those.
func TestALongReasonIsNotMultipliedByTheActions(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(with(refund, "/action_requests", listOf(256, at(refund, "action_requests/0"))))
	reason := quote("Too late. " + strings.Repeat("注", 30_000))
	cancelled := ws.Agent.Post(pathOf(asked)+"/cancel", `{"reason":`+reason+`}`).Want(200)
	cancelled.WantJSON("cancel_reason", reason)
	cancelled.WantMention("resume/i1/decisions/255/message", "Too late.", "注…")
	if size := len(cancelled.Body); size > maxBody {
		t.Errorf("the reply has %d bytes", size)
	}
}
