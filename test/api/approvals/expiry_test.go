package approvals

import (
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

func (o *office) storedStatus(approval *response) string {
	o.t.Helper()
	return query[string](o, `SELECT status FROM approvals WHERE id = $1`, approval.Text("id"))
}

func TestExpiryIsWrittenBeforeItIsReported(t *testing.T) {
	o := newOffice(t)
	for name, notice := range map[string]func(o *office, asked *response, request string) string{
		"read": func(o *office, a *response, _ string) string { return o.read(a).Text("status") },
		"wait": func(o *office, a *response, _ string) string {
			return o.agent.Get(pathOf(a) + "?wait=60").Text("status")
		},
		"replay": func(o *office, _ *response, request string) string { return o.post(request).Text("status") },
		"claim":  func(o *office, a *response, _ string) string { return o.claim(a, "worker").Text("status") },
		"decide": func(o *office, a *response, _ string) string { return o.decide(a, approve).Text("approval_status") },
		"cancel": func(o *office, a *response, _ string) string { return o.cancel(a).Text("approval_status") },
		"lookup": func(o *office, a *response, _ string) string {
			return o.agent.Get("/v1/threads/" + a.Text("thread_id") + "/interrupts/i1").Text("status")
		},
		"list": func(o *office, a *response, _ string) string {
			return o.agent.Get("/v1/approvals?thread_id=" + a.Text("thread_id")).Text("items/0/status")
		},
	} {
		o.run(name, func(o *office) {
			request := ownThread(refund)
			asked := o.reach("expired", request)
			if reported, stored := notice(o, asked, request), o.storedStatus(asked); reported != "expired" || stored != "expired" {
				o.t.Errorf("reported %q and stored %q", reported, stored)
			}
		})
	}
}

func TestStatusFiltersGoByTheDeadline(t *testing.T) {
	o := newOffice(t)
	pending, overdue := o.ask(ownThread(refund)), o.reach("expired", ownThread(refund))
	o.wantListed(o.reviewer, "status=pending", pending)
	o.passDeadline(pending)
	o.wantListed(o.reviewer, "status=expired", pending, overdue)
}

func TestExpiryIsRecordedOnceHoweverManyNotice(t *testing.T) {
	o := newOffice(t)
	asked := o.reach("expired", refund)
	for _, reply := range together(8, func(int) *response { return o.agent.Get(pathOf(asked)) }) {
		o.wantSame(reply, o.read(asked))
	}
	o.wantEvents(asked, "created", "expired")
}

func TestAnApprovalThatNobodyReadsExpires(t *testing.T) {
	o := newOffice(t)
	asked := o.reach("expired", refund)
	servertest.Eventually(t, "the sweep", func() bool { return o.storedStatus(asked) == "expired" })
	o.wantEvents(asked, "created", "expired")
}

func TestADecisionOutlivesTheDeadline(t *testing.T) {
	o := newOffice(t)
	asked := o.reach("decided", refund)
	o.passDeadline(asked)
	o.want(o.claim(asked, "worker").Want(200), "status", `"decided"`, "resume/i1", batch(approve))
}

// The decision's statement starts before the deadline and gets the row after it, so a clock that
// was read at the start would let it through.
func TestADecisionThatWaitsForTheRowPastTheDeadlineIsRefused(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(refund)
	decision := o.whileLocked(asked, func() *response { return o.decide(asked, approve) }, func() { o.passDeadline(asked) })
	o.wantConflict(decision, "already_closed", "expired")
	o.wantEvents(asked, "created", "expired", refused)
}

// whileLocked makes a call wait for the approval's row, and runs meanwhile before letting it go on.
func (o *office) whileLocked(approval *response, call func() *response, meanwhile func()) *response {
	o.t.Helper()
	o.exec(`BEGIN`)
	o.exec(`SELECT FROM approvals WHERE id = $1 FOR UPDATE`, approval.Text("id"))
	reply := inBackground(call)
	servertest.Eventually(o.t, "the call to wait for the row", func() bool {
		return query[bool](o, `SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid)))`)
	})
	meanwhile()
	o.exec(`COMMIT`)
	return reply()
}
