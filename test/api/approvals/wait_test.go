package approvals

import (
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

// The client gives up long before a wait of 120 seconds ends, so a reply shows that it was woken.
const longWait = "?wait=120"

// park starts a call and returns once it is waiting. The gauge needs a replica that is not shared.
func park(ws *servertest.Workspace, call func() *response) func() *response {
	ws.T.Helper()
	before := ws.Metric("approvald_waiters")
	reply := inBackground(call)
	servertest.Eventually(ws.T, "the call to park", func() bool { return ws.Metric("approvald_waiters") > before })
	return reply
}

func TestWaitsEndWhenTheApprovalCloses(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	viewer := ws.As(auth.Viewer, "vic")
	for status, closeIt := range map[string]func(ws *servertest.Workspace, asked *response, request string){
		"decided":    func(ws *servertest.Workspace, asked *response, _ string) { ws.Decide(asked.ID(), approve).Want(200) },
		"cancelled":  func(ws *servertest.Workspace, asked *response, _ string) { ws.Cancel(asked.ID()).Want(200) },
		"superseded": func(ws *servertest.Workspace, _ *response, request string) { ws.Ask(changed(request)) },
		"expired": func(ws *servertest.Workspace, asked *response, _ string) {
			ws.PassDeadline(asked.ID())
			ws.Read(asked.ID())
		},
	} {
		ws.Run(status, func(ws *servertest.Workspace) {
			request := ownThread(refund)
			byNames := "/v1/threads/" + string(servertest.At([]byte(request), "thread_id").Text()) + "/interrupts/i1"
			creating := park(ws, func() *response { return ws.Agent.Post("/v1/approvals"+longWait, request) })
			asked := ws.Agent.Get(byNames).Want(200)
			others := []func() *response{
				park(ws, func() *response { return ws.Agent.Post("/v1/approvals"+longWait, request) }),
				park(ws, func() *response { return ws.Agent.Get(pathOf(asked) + "?wait=120s") }),
				park(ws, func() *response { return ws.Agent.Get(byNames + longWait) }),
				park(ws, func() *response { return viewer.Get(pathOf(asked) + "?wait=99999") }),
			}
			closeIt(ws, asked, request)

			closed := ws.Read(asked.ID())
			closed.WantJSON("status", quote(status))
			creating().Want(201).WantSameAs(closed)
			for _, reply := range others {
				reply().Want(200).WantSameAs(closed)
			}
			wantMetric(ws, "approvald_waiters", 0)
		})
	}
}

func TestAWaitThatRunsOutIsStillPending(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Agent.Post("/v1/approvals?wait=0.05", refund).Want(201)
	asked.WantJSON("status", `"pending"`, "next", `"wait"`)
	for wait, least := range map[string]time.Duration{"": 0, "0": 0, "0s": 0, "0.1": 100 * time.Millisecond, "0.1s": 100 * time.Millisecond} {
		started := time.Now()
		ws.Agent.Get(pathOf(asked) + "?wait=" + wait).Want(200).WantSameAs(asked)
		if took := time.Since(started); took < least {
			t.Errorf("wait=%s returned after only %v", wait, took)
		}
	}
}

func TestAWaitEndsAtTheApprovalsDeadline(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	expired := ws.Agent.Post("/v1/approvals"+longWait, with(refund, "/expires_in", "1")).Want(201)
	expired.WantJSON("status", `"expired"`)
	if expired.Time("closed_at").Before(expired.Time("expires_at")) {
		t.Errorf("it closed early: %s", expired.Body)
	}
}

func TestThereIsNoWaitForWhatIsClosedOrUnknown(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	decided := ws.Read(reach(ws, "decided", refund).ID())
	ws.Agent.Get(pathOf(decided) + longWait).WantSameAs(decided)
	ws.Agent.Post("/v1/approvals"+longWait, refund).WantSameAs(decided)
	ws.Agent.Get("/v1/approvals/apr_01jfx3q0z8m4v6k2t9c7d5b1ne"+longWait).WantProblem(404, "not_found")
	ws.Agent.Get("/v1/threads/t1/interrupts/i2"+longWait).WantProblem(404, "not_found")
}
