package approvals

import (
	"fmt"
	"slices"
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

func TestDecisionsAreRecordedAsSaidAndResumedInOrder(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(with(refund, "/action_requests", listOf(5, at(refund, "action_requests/0"))))
	const respond, explained = `{"type":"respond","message":"a\u0000\ud83d"}`, `{"type":"reject","message":"Too much"}`
	const edited = `{"type":"edit","edited_action":{"name":"refund_order","args":{"note":1.0}}}`

	decided := o.decide(asked, approve, edit(`{"note":1.0}`), reject, explained, respond).Want(200)
	o.want(decided, "status", `"decided"`, "decided_by", `["dana"]`, "version", "1",
		"digest", string(asked.At("digest")), "action_requests", string(asked.At("action_requests")))
	o.wantEquivalent(decided, "decisions", at(batch(approve, edited, reject, explained, respond), "decisions"))
	o.wantEquivalent(decided, "resume/i1", batch(approve, edited, with(reject, "/message", defaultRejection), explained, respond))
	o.wantSame(o.read(asked), decided)
}

func TestAResumeNeverHoldsANullOrEmptyMessage(t *testing.T) {
	o := newOffice(t)
	for _, message := range []string{`null`, `""`, `" \n"`} {
		decided := o.decide(o.ask(ownThread(refundAndPage)), with(approve, "/message", message), with(reject, "/message", message))
		o.wantEquivalent(decided.Want(200), "resume/i1", batch(approve, with(reject, "/message", defaultRejection)))
	}
}

func TestOnlyTheSamePersonMayRepeatOnlyTheSameBatch(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(refund)
	path, said := pathOf(asked)+"/decisions", edit(`{"a":1,"b":9007199254740993}`)
	decided := o.decide(asked, said).Want(200)

	o.wantSame(o.decide(asked, said).Want(200), decided)
	o.wantSame(o.as(auth.Reviewer, "DANA").Post(path, batch(said)).Want(200), decided)
	const respelt = `{"name":"refund_order","args":{"b":9007199254740993,"a":1.0}}`
	o.wantSame(o.decide(asked, `{"type":"edit","edited_action":`+respelt+`,"editedAction":`+respelt+`}`).Want(200), decided)

	o.wantConflict(o.as(auth.Reviewer, "erin").Post(path, batch(said)), "already_closed", "decided")
	o.wantConflict(o.decide(asked, edit(`{"a":1,"b":9007199254740992}`)), "already_closed", "decided")
	o.wantConflict(o.decide(asked, approve), "already_closed", "decided")
	o.wantConflict(o.decide(asked, said, said), "already_closed", "decided")
	o.wantEvents(asked, "created", "decided", refused, refused, refused, refused)
}

func TestAClosedApprovalCannotBeDecided(t *testing.T) {
	o := newOffice(t)
	for _, status := range []string{"expired", "cancelled", "superseded"} {
		o.wantConflict(o.decide(o.reach(status, ownThread(refund)), approve), "already_closed", status)
	}
}

func TestOfRacingBatchesTheFirstWins(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(refund)
	replies := together(8, func(i int) *response { return o.decide(asked, edit(fmt.Sprintf(`{"n":%d}`, i))) })
	final := o.read(asked)
	for i, reply := range replies {
		if string(final.At("decisions/0/edited_action/args/n")) == fmt.Sprint(i) {
			o.wantSame(reply.Want(200), final)
		} else {
			o.wantConflict(reply, "already_closed", "decided")
		}
	}
	o.wantEvents(asked, append([]string{"created", "decided"}, slices.Repeat([]string{refused}, len(replies)-1)...)...)
}

func TestADecisionOnAnotherVersionIsStale(t *testing.T) {
	o := newOffice(t)
	path := pathOf(o.ask(refund)) + "/decisions"
	o.wantRefusedDecisions(1, func() {
		o.wantConflict(o.reviewer.Post(path, with(batch(approve), "/version", "2")), "stale_version", "pending")
	})
	o.want(o.reviewer.Post(path, with(batch(approve), "/version", "1")).Want(200), "version", "1")
}

func TestNobodyReviewsTheirOwnRequest(t *testing.T) {
	o := newOffice(t)
	zoe := o.asPrincipal(auth.Principal{Role: auth.Admin, Name: "Zoë", Email: "zoe@example.com"})
	for i, who := range []string{"Zoë", "ZOË", "zoe\u0308", "Zoe@Example.com", "Z. Smith <zoe@example.com>"} {
		owned := o.asPrincipal(auth.Principal{Role: auth.Agent, Name: fmt.Sprint("owned", i), Owner: who})
		for _, asked := range []*response{
			owned.Post("/v1/approvals", refund).Want(201),
			o.ask(with(ownThread(refund), "/requested_for", quote(who))),
		} {
			o.wantProblem(zoe.Post(pathOf(asked)+"/decisions", batch(approve)), 403, "self_review")
			o.wantProblem(zoe.Post(pathOf(asked)+"/decisions", batch(reject)), 403, "self_review")
			o.decide(asked, approve).Want(200)
		}
	}
	for _, other := range []string{"Zoëy", "zoe@example.org", " "} {
		zoe.Post(pathOf(o.ask(with(ownThread(refund), "/requested_for", quote(other))))+"/decisions", batch(approve)).Want(200)
	}
}
