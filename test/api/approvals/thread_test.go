package approvals

import (
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

func TestAThreadListsItsApprovalsAndWhichAreOpen(t *testing.T) {
	o := newOffice(t)
	const thread = "a/b ü"
	path := "/v1/threads/" + escapeEveryByte(thread)
	pause := func(id string) string { return with(refund, "/thread_id", quote(thread), "/interrupt_id", quote(id)) }
	decided, pending := o.reach("decided", pause("a")), o.ask(pause("b"))
	o.reach("expired", pause("c")) // It lies beyond the first page, and nothing has noticed its deadline.
	last, support := o.ask(pause("d")), o.as(auth.Agent, "support")
	theirs := support.Post("/v1/approvals", pause("a")).Want(201)
	o.ask(refund)

	open := "[" + string(pending.At("id")) + "," + string(last.At("id")) + "]"
	first := o.agent.Get(path + "?limit=2").Want(200)
	o.want(first, "thread_id", quote(thread), "open", open, "approvals/0", string(o.read(decided).Body), "approvals/2", absent)
	o.want(o.agent.Get(path+"?cursor="+first.Text("next_cursor")).Want(200), "open", open,
		"approvals/0/status", `"expired"`, "approvals/1/id", string(last.At("id")), "approvals/2", absent, "next_cursor", absent)
	o.want(o.reviewer.Get(path), "open", with(open, "/-", string(theirs.At("id"))))
	o.want(o.reviewer.Get(path+"?agent=Billing"), "open", open)

	support.Post(pathOf(theirs)+"/cancel", "").Want(200)
	o.want(support.Get(path).Want(200), "open", "[]", "approvals/1", absent)
	for _, outsider := range []*client{support, officeOn(t, o.server).reviewer} {
		o.wantProblem(outsider.Get("/v1/threads/t1"), 404, "not_found")
	}
	for _, unknown := range []string{"t2", "%00", "%ff", nameOf(513), "t1?agent=support"} {
		o.wantProblem(o.reviewer.Get("/v1/threads/"+unknown), 404, "not_found")
	}
}

func TestAThreadIsMaskedAndGoesWithItsErasure(t *testing.T) {
	o := newOffice(t)
	o.enact(maskedCards)
	asked := o.reach("decided", cardRefund())
	path := "/v1/threads/" + asked.Text("thread_id")
	o.wantNoCard(o.reviewer.Get(path).Want(200))
	o.want(o.agent.Get(path), "approvals/0/action_requests/0/args/card_number", quote(card))
	o.erase(byID(asked))
	o.wantProblem(o.agent.Get(path), 404, "not_found")
}
