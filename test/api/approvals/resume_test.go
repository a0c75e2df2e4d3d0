package approvals

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

func TestNextResumeAndClaimInEveryState(t *testing.T) {
	o := newOffice(t)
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
		o.run(name, func(o *office) {
			read := o.read(o.reach(c.state, ownThread(c.request)))
			o.want(read, "status", quote(c.status), "next", quote(c.next), "resume/i1/decisions/0/type", c.resumesAs)
			if closed := read.At("closed_at") != nil; closed == (c.status == "pending") {
				o.t.Errorf("closed_at is %q", read.At("closed_at"))
			}
			o.wantSame(o.read(read), read)

			claim := o.claim(read, "second")
			if c.refusal != "" {
				o.want(read, "resume", absent)
				o.wantConflict(claim, c.refusal, c.status)
				o.wantSame(o.read(read), read)
				return
			}
			o.want(claim.Want(200), "next", `"resume"`, "resume", string(read.At("resume")))
			o.timeAt(claim, "claimed_at")
			o.want(o.read(read), "status", quote(c.status), "next", `"stop"`, "resume", absent,
				"claimed_at", string(claim.At("claimed_at")), "closed_at", string(read.At("closed_at")), "decisions", string(read.At("decisions")))
		})
	}
}

func TestAClaimedAnswerShowsNowhereElse(t *testing.T) {
	o := newOffice(t)
	asked := o.reach("claimed", refund)
	o.want(o.agent.Get(pathOf(asked)+"?wait=60").Want(200), "resume", absent)
	o.want(o.agent.Get("/v1/threads/t1/interrupts/i1").Want(200), "resume", absent)
	o.want(o.agent.Get("/v1/approvals").Want(200), "items/0/resume", absent, "items/0/next", `"stop"`)
	o.want(o.decide(asked, approve).Want(200), "resume", absent)
	if body := o.read(asked).Body; strings.Contains(string(body), "first") {
		t.Errorf("the holder shows in %s", body)
	}
}

func TestCancellingRejectsEachActionAndKeepsTheFirstReason(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(refundAndPage)
	cancelled := o.reviewer.Post(pathOf(asked)+"/cancel", `{"reason":"Wrong order"}`).Want(200)
	o.want(cancelled, "status", `"cancelled"`, "cancelled_by", `"dana"`, "cancel_reason", `"Wrong order"`, "decisions", `[]`,
		"resume/i1/decisions/1/type", `"reject"`, "resume/i1/decisions/2", absent)
	o.wantMention(cancelled, "resume/i1/decisions/1/message", "cancelled", "did not run", "Wrong order")

	o.wantSame(o.cancel(asked).Want(200), cancelled)
	o.wantSame(o.as(auth.Admin, "ada").Post(pathOf(asked)+"/cancel", `{"reason":"Another"}`).Want(200), cancelled)
	o.wantEvents(asked, "created", "cancelled")
}

func TestCancellingNeedsNoReason(t *testing.T) {
	o := newOffice(t)
	for _, body := range []string{"", "\r\n", `{}`, `{"reason":""}`, `{"reason":null}`} {
		cancelled := o.agent.Post(pathOf(o.ask(ownThread(refund)))+"/cancel", body).Want(200)
		o.want(cancelled, "status", `"cancelled"`, "cancelled_by", `"billing"`, "cancel_reason", absent)
	}
}

func TestOnlyAPendingApprovalCanBeCancelled(t *testing.T) {
	o := newOffice(t)
	for _, status := range []string{"decided", "expired", "superseded"} {
		o.wantConflict(o.cancel(o.reach(status, ownThread(refund))), "already_closed", status)
	}
}

// The reason goes into the rejection of each action, and there can be 256 of those.
func TestALongReasonIsNotMultipliedByTheActions(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(with(refund, "/action_requests", listOf(256, at(refund, "action_requests/0"))))
	reason := quote("Too late. " + strings.Repeat("注", 30_000))
	cancelled := o.agent.Post(pathOf(asked)+"/cancel", `{"reason":`+reason+`}`).Want(200)
	o.want(cancelled, "cancel_reason", reason)
	o.wantMention(cancelled, "resume/i1/decisions/255/message", "Too late.", "注…")
	if size := len(cancelled.Body); size > maxBody {
		t.Errorf("the reply has %d bytes", size)
	}
}
