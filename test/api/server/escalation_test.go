//go:build e2e

package server_test

import (
	"net/http"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

const (
	escalatingRule = `name: big, effect: review, reviewers: finance, notify: finance, expires_in: 9h, remind: [1h, 4h],
		escalate: [{after: 2h, reviewers: managers, notify: managers}, {after: 6h, notify: pager}]`
	approveFirstVersion = `{"decisions": [{"type": "approve"}], "version": 1}`
	editUpwards         = `{"decisions": [{"type": "edit", "edited_action": {"args": {"amount_cents": 9999}}}], "version": 1}`
)

// passTime only moves an approval's times. Noticing is left to the server.
func passTime(ws *servertest.Workspace, id, interval string) {
	ws.T.Helper()
	ws.Exec(`UPDATE approvals SET revision = revision + 1, created_at = created_at - $2::interval, expires_at = expires_at - $2::interval,
		next_step_at = next_step_at - $2::interval WHERE id = $1`, id, interval)
}

func TestAnEscalationScheduleIsClimbedOnceAcrossReplicasAndRestarts(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	finance, managers, oncall := addPager(ws, "finance"), addPager(ws, "managers"), addPager(ws, "pager")
	hooks := newReceiver(t, http.StatusOK)
	register(ws, hooks.URL, `"events": ["approval.escalated"]`)
	enact(ws, escalatingRule)
	boss := ws.As(auth.Reviewer, "boss", "managers")
	id := askRefund(ws)
	decisions := "/v1/approvals/" + id + "/decisions"
	finance.expect("asked", id)

	passTime(ws, id, "1 hour")
	finance.expect("reminder", id)
	expect.Equal(t, "refusal", boss.Post(decisions, approveFirstVersion).Want(http.StatusForbidden).Text("code"), "not_eligible")
	wantQuiet(ws, finance, managers)

	ws.Stop()
	passTime(ws, id, "1 hour")
	ws.Replica()
	ws = ws.On(ws.Replica())
	boss = ws.WithKey(boss.Key)
	managers.expect("escalation", id)
	expect.Equal(t, "reviewers", hooks.next().at("data/reviews/0/rules/0/reviewers"), `["finance","managers"]`)
	expect.Equal(t, "open to the next group", field(boss.Get("/v1/approvals/"+id).Body, "reviews/0/can_decide"), "true")
	expect.Equal(t, "in their queue", ws.Exec(`SELECT FROM approvals WHERE 'managers' = ANY (open_to)`), 1)

	passTime(ws, id, "2 hours")
	finance.expect("reminder", id)
	managers.expect("reminder", id)
	wantQuiet(ws, finance, managers, oncall)
	escalated := eventsOf(ws, id, "approval.escalated")
	expect.Equal(t, "escalations", column(escalated, "actor")+" "+column(escalated, "details"), `rule:big {"notify":["managers"],"reviewers":["managers"]}`)
	expect.Equal(t, "reminders", len(eventsOf(ws, id, "approval.reminded")), 2)

	expect.Equal(t, "status", boss.Post(decisions, approveFirstVersion).Want(http.StatusOK).Text("status"), "decided")
	expect.Equal(t, "timers left", ws.Exec(`SELECT FROM approvals WHERE next_step_at IS NOT NULL`), 0)
	wantQuiet(ws, oncall)
}

func TestAnOutageEndsInOneNoticeOrAnExpiry(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	finance, managers, oncall := addPager(ws, "finance"), addPager(ws, "managers"), addPager(ws, "pager")
	enact(ws, escalatingRule)
	late := askRefund(ws)
	finance.expect("asked", late)
	passTime(ws, late, "7 hours")
	for _, p := range []pager{finance, managers, oncall} {
		p.expect("escalation", late)
	}

	tooLate := askRefund(ws)
	finance.expect("asked", tooLate)
	passTime(ws, tooLate, "9 hours")
	expect.Equal(t, "status", finance.expect("closed", tooLate).at("data/status"), "expired")
	wantQuiet(ws, finance, managers, oncall)
	expect.Equal(t, "timers left", ws.Exec(`SELECT FROM approvals WHERE next_step_at IS NOT NULL`), 0)
}

func TestAnEscalationKeepsTheQuorumAndTheVotes(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: big, effect: review, reviewers: finance, quorum: 2, escalate: {after: 1s, reviewers: managers}`)
	clerk, boss, requester := ws.As(auth.Reviewer, "clerk", "finance"), ws.As(auth.Reviewer, "boss", "managers"), ws.As(auth.Reviewer, "rae", "managers")
	id := askRefund(ws, `"requested_for": "rae"`)
	decisions := "/v1/approvals/" + id + "/decisions"
	expect.Equal(t, "status", clerk.Post(decisions, approveFirstVersion).Want(http.StatusOK).Text("status"), "pending")
	servertest.Eventually(t, "the escalation", func() bool { return eventsOf(ws, id, "approval.escalated") != nil })

	expect.Equal(t, "outsider", ws.Reviewer.Post(decisions, approveFirstVersion).Text("code"), "not_eligible")
	expect.Equal(t, "requester", requester.Post(decisions, approveFirstVersion).Text("code"), "self_review")
	expect.Equal(t, "deciders", field(boss.Post(decisions, approveFirstVersion).Body, "decided_by"), `["clerk","boss"]`)
}

func TestAnEditTellsTheChannelsOfARuleThatAsksNoMore(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	board := addPager(ws, "board")
	enact(ws, `name: huge, when: args.amount_cents > 9000, effect: review, quorum: 2, notify: board}, {name: usual, effect: review, quorum: 2`)
	id := askRefund(ws)
	ws.Reviewer.Post("/v1/approvals/"+id+"/decisions", editUpwards).Want(http.StatusOK)
	board.expect("edited", id)
}

func TestAnEditCannotBorrowAnotherRulesEscalation(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	finance, board := addPager(ws, "finance"), addPager(ws, "board")
	ws.Admin.Do(http.MethodPut, "/v1/policy", `rules:
- {name: huge, when: args.amount_cents > 9000, effect: review, reviewers: [finance, ops], quorum: 2, notify: board, remind: 1s}
- {name: usual, effect: review, reviewers: finance, quorum: 2, notify: finance, escalate: {after: 1h, reviewers: interns}}`).Want(http.StatusOK)
	id := askRefund(ws)
	decisions := "/v1/approvals/" + id + "/decisions"
	finance.expect("asked", id)
	ws.As(auth.Reviewer, "clerk", "finance").Post(decisions, editUpwards).Want(http.StatusOK)
	servertest.Eventually(t, "the edit's notice and its reminder", func() bool { return len(board.arrived) == 2 })
	expect.Equal(t, "kinds", column(eventsOf(ws, id, "approval.reminded"), "details/notify")+" "+board.next().at("type"), `["board"] notice.edited`)

	const agree = `{"decisions": [{"type": "approve"}], "version": 2}`
	expect.Equal(t, "outsider", ws.As(auth.Reviewer, "omar", "ops").Post(decisions, agree).Text("code"), "not_eligible")
	passTime(ws, id, "1 hour")
	finance.expect("escalation", id)
	expect.Equal(t, "status", ws.As(auth.Reviewer, "intern", "interns").Post(decisions, agree).Want(http.StatusOK).Text("status"), "pending")
	expect.Equal(t, "status", ws.As(auth.Reviewer, "cfo", "finance").Post(decisions, agree).Want(http.StatusOK).Text("status"), "decided")
}
