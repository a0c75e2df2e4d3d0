package approvals

import (
	"fmt"
	"slices"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestDecisionsAreRecordedAsSaidAndResumedInOrder(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(with(refund, "/action_requests", listOf(5, at(refund, "action_requests/0"))))
	const respond, explained = `{"type":"respond","message":"a\u0000\ud83d"}`, `{"type":"reject","message":"Too much"}`
	const edited = `{"type":"edit","edited_action":{"name":"refund_order","args":{"note":1.0}}}`

	decided := ws.Decide(asked.ID(), approve, edit(`{"note":1.0}`), reject, explained, respond).Want(200)
	decided.WantJSON("status", `"decided"`, "decided_by", `["dana"]`, "version", "1",
		"digest", string(asked.At("digest")), "action_requests", string(asked.At("action_requests")))
	decided.WantEquivalent("decisions", at(batch(approve, edited, reject, explained, respond), "decisions"))
	decided.WantEquivalent("resume/i1", batch(approve, edited, with(reject, "/message", defaultRejection), explained, respond))
	ws.Read(asked.ID()).WantSameAs(decided)
}

func TestAResumeNeverHoldsANullOrEmptyMessage(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, message := range []string{`null`, `""`, `" \n"`} {
		decided := ws.Decide(ws.Ask(ownThread(refundAndPage)).ID(), with(approve, "/message", message), with(reject, "/message", message))
		decided.Want(200).WantEquivalent("resume/i1", batch(approve, with(reject, "/message", defaultRejection)))
	}
}

func TestOnlyTheSamePersonMayRepeatOnlyTheSameBatch(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(refund)
	path, said := pathOf(asked)+"/decisions", edit(`{"a":1,"b":9007199254740993}`)
	decided := ws.Decide(asked.ID(), said).Want(200)

	ws.Decide(asked.ID(), said).Want(200).WantSameAs(decided)
	ws.As(auth.Reviewer, "DANA").Post(path, batch(said)).Want(200).WantSameAs(decided)
	const respelt = `{"name":"refund_order","args":{"b":9007199254740993,"a":1.0}}`
	ws.Decide(asked.ID(), `{"type":"edit","edited_action":`+respelt+`,"editedAction":`+respelt+`}`).Want(200).WantSameAs(decided)

	ws.As(auth.Reviewer, "erin").Post(path, batch(said)).WantConflict("already_closed", "decided")
	ws.Decide(asked.ID(), edit(`{"a":1,"b":9007199254740992}`)).WantConflict("already_closed", "decided")
	ws.Decide(asked.ID(), approve).WantConflict("already_closed", "decided")
	ws.Decide(asked.ID(), said, said).WantConflict("already_closed", "decided")
	wantEvents(ws, asked, "created", "decided", refused, refused, refused, refused)
}

func TestAClosedApprovalCannotBeDecided(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, status := range []string{"expired", "cancelled", "superseded"} {
		ws.Decide(reach(ws, status, ownThread(refund)).ID(), approve).WantConflict("already_closed", status)
	}
}

func TestOfRacingBatchesTheFirstWins(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(refund)
	replies := together(8, func(i int) *response { return ws.Decide(asked.ID(), edit(fmt.Sprintf(`{"n":%d}`, i))) })
	final := ws.Read(asked.ID())
	for i, reply := range replies {
		if string(final.At("decisions/0/edited_action/args/n")) == fmt.Sprint(i) {
			reply.Want(200).WantSameAs(final)
		} else {
			reply.WantConflict("already_closed", "decided")
		}
	}
	wantEvents(ws, asked, append([]string{"created", "decided"}, slices.Repeat([]string{refused}, len(replies)-1)...)...)
}

func TestADecisionOnAnotherVersionIsStale(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	path := pathOf(ws.Ask(refund)) + "/decisions"
	wantRefusedDecisions(ws, 1, func() {
		ws.Reviewer.Post(path, with(batch(approve), "/version", "2")).WantConflict("stale_version", "pending")
	})
	ws.Reviewer.Post(path, with(batch(approve), "/version", "1")).Want(200).WantJSON("version", "1")
}

func TestNobodyReviewsTheirOwnRequest(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	zoe := ws.AsPrincipal(auth.Principal{Role: auth.Admin, Name: "Zoë", Email: "zoe@example.com"})
	for i, who := range []string{"Zoë", "ZOË", "zoe\u0308", "Zoe@Example.com", "Z. Smith <zoe@example.com>"} {
		owned := ws.AsPrincipal(auth.Principal{Role: auth.Agent, Name: fmt.Sprint("owned", i), Owner: who})
		for _, asked := range []*response{
			owned.Post("/v1/approvals", refund).Want(201),
			ws.Ask(with(ownThread(refund), "/requested_for", quote(who))),
		} {
			zoe.Post(pathOf(asked)+"/decisions", batch(approve)).WantProblem(403, "self_review")
			zoe.Post(pathOf(asked)+"/decisions", batch(reject)).WantProblem(403, "self_review")
			ws.Decide(asked.ID(), approve).Want(200)
		}
	}
	for _, other := range []string{"Zoëy", "zoe@example.org", " "} {
		zoe.Post(pathOf(ws.Ask(with(ownThread(refund), "/requested_for", quote(other))))+"/decisions", batch(approve)).Want(200)
	}
}
