package server_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

// freezeAsRestored returns the path of the default workspace's freeze.
func freezeAsRestored(ws *servertest.Workspace) string {
	ws.T.Helper()
	return "/v1/freezes/" + expect.Must(ws.Store.Freezes.FreezeRestored(ws.T.Context()))(ws.T)[0].FreezeID
}

func TestARestoredCopySendsNothingUntilItIsThawedAndThenAll(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	inbox, ops := newReceiver(t, http.StatusOK), addPager(ws, "ops", asDefault)
	hook := register(ws, inbox.URL, onlyCreated)
	freeze := freezeAsRestored(ws)
	waiting, cancelled := askRefund(ws), askRefund(ws, callbackTo(inbox.URL+"/callback"))
	ws.Cancel(cancelled).Want(http.StatusOK)

	servertest.Eventually(t, "three deliveries and a channel to be put off", func() bool {
		return ws.Exec(`SELECT FROM river_job WHERE metadata ? 'snoozes'`) >= 4
	})
	expect.Equal(t, "messages under the freeze", len(inbox.arrived)+len(ops.arrived), 0)
	expect.Equal(t, "attempts", column(hook.log(""), "attempt_count"), "0 0 0")

	ws.Admin.Do(http.MethodDelete, freeze, "").Want(http.StatusNoContent)
	ops.expect("asked", waiting)
	arrived := map[string]string{}
	for range 3 {
		m := inbox.next()
		arrived[m.target+" "+m.at("data/id")] = m.at("data/next")
	}
	expect.Equal(t, "the waiting one's event", arrived["/ "+waiting], "wait")
	expect.Equal(t, "the cancelled one's event", arrived["/ "+cancelled], "resume")
	expect.Equal(t, "its callback", arrived["/callback "+cancelled], "resume")
}

func TestRetentionWaitsForTheThawOfARestore(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	ws.Cancel(askRefund(ws)).Want(http.StatusOK)
	freeze := freezeAsRestored(ws)
	workspace := expect.Must(ws.Store.Workspaces.Ensure(t.Context(), auth.DefaultWorkspace))(t)
	eraseOlder := func() int {
		return len(expect.Must(ws.Store.Erasures.EraseOlder(t.Context(), workspace.ID, -time.Minute))(t))
	}
	expect.Equal(t, "erased under the freeze", eraseOlder(), 0)
	ws.Admin.Do(http.MethodDelete, freeze, "").Want(http.StatusNoContent)
	expect.Equal(t, "erased after the thaw", eraseOlder(), 1)
}

func TestAnAdminCannotThawARestoreWhileApprovalsAreInDoubt(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	pending, unclaimed := askRefund(ws), askRefund(ws)
	ws.Approve(unclaimed)
	freeze := freezeAsRestored(ws)
	askRefund(ws)

	refusal := ws.Admin.Do(http.MethodDelete, freeze, "").Want(http.StatusConflict)
	expect.Equal(t, "code", refusal.Text("code"), "in_doubt")
	expect.Contains(t, refusal.Text("detail"), "2 pending or unclaimed")
	expect.Contains(t, refusal.Text("detail"), "approvald recovery close --workspace default")
	ws.Reviewer.Do(http.MethodDelete, freeze, "").Want(http.StatusForbidden)
	ws.Cancel(pending).Want(http.StatusOK)
	expect.Contains(t, ws.Admin.Do(http.MethodDelete, freeze, "").Want(http.StatusConflict).Text("detail"), "1 pending or unclaimed")
	ws.Revoke(unclaimed).Want(http.StatusOK)
	ws.Admin.Do(http.MethodDelete, freeze, "").Want(http.StatusNoContent)
}

func TestAnAdminCanThawAJoinedFreezeOnceTheOperatorTrustsItsApprovals(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	id := askRefund(ws)
	joined := ws.Admin.Post("/v1/freezes", `{"everything": true, "reason": "An incident."}`).Want(http.StatusCreated).ID()
	freeze := freezeAsRestored(ws)
	ws.Admin.Do(http.MethodDelete, freeze, "").Want(http.StatusConflict)

	operator := ws.Operator()
	expect.Equal(t, "thawed", expect.Must(ws.Store.Freezes.ThawRestored(t.Context(), operator, joined))(t), false)
	expect.Equal(t, "reason", ws.Admin.Get("/v1/freezes").Text("items/0/reason"), "An incident.")
	ws.Admin.Do(http.MethodDelete, freeze, "").Want(http.StatusNoContent)
	ws.Approve(id)
	expect.Equal(t, "events", column(eventsAbout(ws, joined), "type"), "freeze.placed freeze.placed freeze.restore_ended freeze.thawed")
}
