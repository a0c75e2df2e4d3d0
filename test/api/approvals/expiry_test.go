package approvals

import (
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

func storedStatus(ws *servertest.Workspace, approval *response) string {
	ws.T.Helper()
	return servertest.Query[string](ws, `SELECT status FROM approvals WHERE id = $1`, approval.ID())
}

func TestExpiryIsWrittenBeforeItIsReported(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for name, notice := range map[string]func(ws *servertest.Workspace, asked *response, request string) string{
		"read": func(ws *servertest.Workspace, a *response, _ string) string { return ws.Read(a.ID()).Text("status") },
		"wait": func(ws *servertest.Workspace, a *response, _ string) string {
			return ws.Agent.Get(pathOf(a) + "?wait=60").Text("status")
		},
		"replay": func(ws *servertest.Workspace, _ *response, request string) string {
			return ws.TryAsk(request).Text("status")
		},
		"claim": func(ws *servertest.Workspace, a *response, _ string) string {
			return ws.Claim(a.ID(), "worker").Text("status")
		},
		"decide": func(ws *servertest.Workspace, a *response, _ string) string {
			return ws.Decide(a.ID(), approve).Text("approval_status")
		},
		"cancel": func(ws *servertest.Workspace, a *response, _ string) string {
			return ws.Cancel(a.ID()).Text("approval_status")
		},
		"lookup": func(ws *servertest.Workspace, a *response, _ string) string {
			return ws.Agent.Get("/v1/threads/" + a.Text("thread_id") + "/interrupts/i1").Text("status")
		},
		"list": func(ws *servertest.Workspace, a *response, _ string) string {
			return ws.Agent.Get("/v1/approvals?thread_id=" + a.Text("thread_id")).Text("items/0/status")
		},
	} {
		ws.Run(name, func(ws *servertest.Workspace) {
			request := ownThread(refund)
			asked := reach(ws, "expired", request)
			if reported, stored := notice(ws, asked, request), storedStatus(ws, asked); reported != "expired" || stored != "expired" {
				ws.T.Errorf("reported %q and stored %q", reported, stored)
			}
		})
	}
}

func TestStatusFiltersGoByTheDeadline(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	pending, overdue := ws.Ask(ownThread(refund)), reach(ws, "expired", ownThread(refund))
	wantListed(ws, ws.Reviewer, "status=pending", pending)
	ws.PassDeadline(pending.ID())
	wantListed(ws, ws.Reviewer, "status=expired", pending, overdue)
}

func TestExpiryIsRecordedOnceHoweverManyNotice(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := reach(ws, "expired", refund)
	for _, reply := range together(8, func(int) *response { return ws.Agent.Get(pathOf(asked)) }) {
		reply.WantSameAs(ws.Read(asked.ID()))
	}
	wantEvents(ws, asked, "created", "expired")
}

func TestAnApprovalThatNobodyReadsExpires(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := reach(ws, "expired", refund)
	servertest.Eventually(t, "the sweep", func() bool { return storedStatus(ws, asked) == "expired" })
	wantEvents(ws, asked, "created", "expired")
}

func TestADecisionOutlivesTheDeadline(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := reach(ws, "decided", refund)
	ws.PassDeadline(asked.ID())
	ws.Claim(asked.ID(), "worker").Want(200).WantJSON("status", `"decided"`, "resume/i1", batch(approve))
}

// The decision's statement starts before the deadline and gets the row after it, so a clock that
// was read at the start would let it through.
func TestADecisionThatWaitsForTheRowPastTheDeadlineIsRefused(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(refund)
	decision := whileLocked(ws, asked, func() *response { return ws.Decide(asked.ID(), approve) }, func() { ws.PassDeadline(asked.ID()) })
	decision.WantConflict("already_closed", "expired")
	wantEvents(ws, asked, "created", "expired", refused)
}

// whileLocked makes a call wait for the approval's row, and runs meanwhile before letting it go on.
func whileLocked(ws *servertest.Workspace, approval *response, call func() *response, meanwhile func()) *response {
	ws.T.Helper()
	ws.Exec(`BEGIN`)
	ws.Exec(`SELECT FROM approvals WHERE id = $1 FOR UPDATE`, approval.ID())
	reply := inBackground(call)
	servertest.Eventually(ws.T, "the call to wait for the row", func() bool {
		return servertest.Query[bool](ws, `SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid)))`)
	})
	meanwhile()
	ws.Exec(`COMMIT`)
	return reply()
}
