package server_test

import (
	"net/http"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const (
	escalatingRule = `name: big, effect: review, reviewers: finance, notify: finance, expires_in: 9h, remind: [1h, 4h],
		escalate: [{after: 2h, reviewers: managers, notify: managers}, {after: 6h, notify: pager}]`
	approveFirstVersion = `{"decisions": [{"type": "approve"}], "version": 1}`
	editUpwards         = `{"decisions": [{"type": "edit", "edited_action": {"args": {"amount_cents": 9999}}}], "version": 1}`
)

// passTime only moves an approval's times. Noticing is left to the server.
func (o *office) passTime(id, interval string) {
	o.t.Helper()
	o.exec(`UPDATE approvals SET revision = revision + 1, created_at = created_at - $2::interval, expires_at = expires_at - $2::interval,
		next_step_at = next_step_at - $2::interval WHERE id = $1`, id, interval)
}

func TestAnEscalationScheduleIsClimbedOnceAcrossReplicasAndRestarts(t *testing.T) {
	o := newOffice(t)
	finance, managers, oncall := o.addPager("finance"), o.addPager("managers"), o.addPager("pager")
	hooks := newReceiver(t, http.StatusOK)
	o.register(hooks.URL, `"events": ["approval.escalated"]`)
	o.enact(escalatingRule)
	boss := o.As(auth.Reviewer, "boss", "managers")
	id := o.ask()
	decisions := "/v1/approvals/" + id + "/decisions"
	finance.expect("asked", id)

	o.passTime(id, "1 hour")
	finance.expect("reminder", id)
	same(t, "refusal", boss.Post(decisions, approveFirstVersion).Want(http.StatusForbidden).Text("code"), "not_eligible")
	o.wantQuiet(finance, managers)

	o.Stop()
	o.passTime(id, "1 hour")
	o.Replica()
	o = o.on(o.Replica())
	boss = o.WithKey(boss.Key)
	managers.expect("escalation", id)
	same(t, "reviewers", hooks.next().at("data/reviews/0/rules/0/reviewers"), `["finance","managers"]`)
	same(t, "open to the next group", field(boss.Get("/v1/approvals/"+id).Body, "reviews/0/can_decide"), "true")
	same(t, "in their queue", o.exec(`SELECT FROM approvals WHERE 'managers' = ANY (open_to)`), 1)

	o.passTime(id, "2 hours")
	finance.expect("reminder", id)
	managers.expect("reminder", id)
	o.wantQuiet(finance, managers, oncall)
	escalated := o.eventsOf(id, "approval.escalated")
	same(t, "escalations", column(escalated, "actor")+" "+column(escalated, "details"), `rule:big {"notify":["managers"],"reviewers":["managers"]}`)
	same(t, "reminders", len(o.eventsOf(id, "approval.reminded")), 2)

	same(t, "status", boss.Post(decisions, approveFirstVersion).Want(http.StatusOK).Text("status"), "decided")
	same(t, "timers left", o.exec(`SELECT FROM approvals WHERE next_step_at IS NOT NULL`), 0)
	o.wantQuiet(oncall)
}

func TestAnOutageEndsInOneNoticeOrAnExpiry(t *testing.T) {
	o := newOffice(t)
	finance, managers, oncall := o.addPager("finance"), o.addPager("managers"), o.addPager("pager")
	o.enact(escalatingRule)
	late := o.ask()
	finance.expect("asked", late)
	o.passTime(late, "7 hours")
	for _, p := range []pager{finance, managers, oncall} {
		p.expect("escalation", late)
	}

	tooLate := o.ask()
	finance.expect("asked", tooLate)
	o.passTime(tooLate, "9 hours")
	same(t, "status", finance.expect("closed", tooLate).at("data/status"), "expired")
	o.wantQuiet(finance, managers, oncall)
	same(t, "timers left", o.exec(`SELECT FROM approvals WHERE next_step_at IS NOT NULL`), 0)
}

func TestAnEscalationKeepsTheQuorumAndTheVotes(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: big, effect: review, reviewers: finance, quorum: 2, escalate: {after: 1s, reviewers: managers}`)
	clerk, boss, requester := o.As(auth.Reviewer, "clerk", "finance"), o.As(auth.Reviewer, "boss", "managers"), o.As(auth.Reviewer, "rae", "managers")
	id := o.ask(`"requested_for": "rae"`)
	decisions := "/v1/approvals/" + id + "/decisions"
	same(t, "status", clerk.Post(decisions, approveFirstVersion).Want(http.StatusOK).Text("status"), "pending")
	servertest.Eventually(t, "the escalation", func() bool { return o.eventsOf(id, "approval.escalated") != nil })

	same(t, "outsider", o.reviewer.Post(decisions, approveFirstVersion).Text("code"), "not_eligible")
	same(t, "requester", requester.Post(decisions, approveFirstVersion).Text("code"), "self_review")
	same(t, "deciders", field(boss.Post(decisions, approveFirstVersion).Body, "decided_by"), `["clerk","boss"]`)
}

func TestAnEditTellsTheChannelsOfARuleThatAsksNoMore(t *testing.T) {
	o := newOffice(t)
	board := o.addPager("board")
	o.enact(`name: huge, when: args.amount_cents > 9000, effect: review, quorum: 2, notify: board}, {name: usual, effect: review, quorum: 2`)
	id := o.ask()
	o.reviewer.Post("/v1/approvals/"+id+"/decisions", editUpwards).Want(http.StatusOK)
	board.expect("edited", id)
}

func TestAnEditCannotBorrowAnotherRulesEscalation(t *testing.T) {
	o := newOffice(t)
	finance, board := o.addPager("finance"), o.addPager("board")
	o.admin.Do(http.MethodPut, "/v1/policy", `rules:
- {name: huge, when: args.amount_cents > 9000, effect: review, reviewers: [finance, ops], quorum: 2, notify: board, remind: 1s}
- {name: usual, effect: review, reviewers: finance, quorum: 2, notify: finance, escalate: {after: 1h, reviewers: interns}}`).Want(http.StatusOK)
	id := o.ask()
	decisions := "/v1/approvals/" + id + "/decisions"
	finance.expect("asked", id)
	o.As(auth.Reviewer, "clerk", "finance").Post(decisions, editUpwards).Want(http.StatusOK)
	servertest.Eventually(t, "the edit's notice and its reminder", func() bool { return len(board.arrived) == 2 })
	same(t, "kinds", column(o.eventsOf(id, "approval.reminded"), "details/notify")+" "+board.next().at("type"), `["board"] notice.edited`)

	const agree = `{"decisions": [{"type": "approve"}], "version": 2}`
	same(t, "outsider", o.As(auth.Reviewer, "omar", "ops").Post(decisions, agree).Text("code"), "not_eligible")
	o.passTime(id, "1 hour")
	finance.expect("escalation", id)
	same(t, "status", o.As(auth.Reviewer, "intern", "interns").Post(decisions, agree).Want(http.StatusOK).Text("status"), "pending")
	same(t, "status", o.As(auth.Reviewer, "cfo", "finance").Post(decisions, agree).Want(http.StatusOK).Text("status"), "decided")
}
