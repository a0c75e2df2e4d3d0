package approvals

import (
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestAThreadListsItsApprovalsAndWhichAreOpen(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const thread = "a/b ü"
	path := "/v1/threads/" + escapeEveryByte(thread)
	pause := func(id string) string { return with(refund, "/thread_id", quote(thread), "/interrupt_id", quote(id)) }
	decided, pending := reach(ws, "decided", pause("a")), ws.Ask(pause("b"))
	reach(ws, "expired", pause("c")) // It lies beyond the first page, and nothing has noticed its deadline.
	last, support := ws.Ask(pause("d")), ws.As(auth.Agent, "support")
	theirs := support.Post("/v1/approvals", pause("a")).Want(201)
	ws.Ask(refund)

	open := "[" + string(pending.At("id")) + "," + string(last.At("id")) + "]"
	first := ws.Agent.Get(path + "?limit=2").Want(200)
	first.WantJSON("thread_id", quote(thread), "open", open, "approvals/0", string(ws.Read(decided.ID()).Body), "approvals/2", absent)
	ws.Agent.Get(path+"?cursor="+first.Text("next_cursor")).Want(200).WantJSON("open", open,
		"approvals/0/status", `"expired"`, "approvals/1/id", string(last.At("id")), "approvals/2", absent, "next_cursor", absent)
	ws.Reviewer.Get(path).WantJSON("open", with(open, "/-", string(theirs.At("id"))))
	ws.Reviewer.Get(path+"?agent=Billing").WantJSON("open", open)

	support.Post(pathOf(theirs)+"/cancel", "").Want(200)
	support.Get(path).Want(200).WantJSON("open", "[]", "approvals/1", absent)
	for _, outsider := range []*client{support, servertest.NewWorkspace(t, ws.Server).Reviewer} {
		outsider.Get("/v1/threads/t1").WantProblem(404, "not_found")
	}
	for _, unknown := range []string{"t2", "%00", "%ff", nameOf(513), "t1?agent=support"} {
		ws.Reviewer.Get("/v1/threads/"+unknown).WantProblem(404, "not_found")
	}
}

func TestAThreadIsMaskedAndGoesWithItsErasure(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, maskedCards)
	asked := reach(ws, "decided", cardRefund())
	path := "/v1/threads/" + asked.Text("thread_id")
	wantNoCard(ws, ws.Reviewer.Get(path).Want(200))
	ws.Agent.Get(path).WantJSON("approvals/0/action_requests/0/args/card_number", quote(card))
	ws.Erase(byID(asked))
	ws.Agent.Get(path).WantProblem(404, "not_found")
}
