//go:build e2e

package server_test

import (
	"net/http"
	"testing"

	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func awaitEvent(ws *servertest.Workspace, approvalID, eventType string) {
	ws.T.Helper()
	servertest.Eventually(ws.T, eventType, func() bool { return len(eventsOf(ws, approvalID, eventType)) > 0 })
}

func TestCallbacksWaitForAReplacementOfTheirDeletedEndpoint(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(answerLater)
	hook := register(ws, inbox.URL+"/agents", onlyCallbacks)
	retrying, pending := askRefund(ws, callbackTo(inbox.URL+"/agents/1")), askRefund(ws, callbackTo(inbox.URL+"/agents/2"))
	ws.Approve(retrying)
	inbox.next()
	hook.await(retrying, "pending", 1)

	inbox.answerWith(http.StatusOK)
	ws.Admin.Do(http.MethodDelete, hook.path, "").Want(http.StatusNoContent)
	ws.Approve(pending)
	awaitEvent(ws, retrying, "approval.callback_held")
	awaitEvent(ws, pending, "approval.callback_held")
	unrelated := register(ws, inbox.URL+"/other", onlyCallbacks)
	servertest.Eventually(t, "a look at the unrelated endpoint", func() bool {
		return ws.Exec(`SELECT FROM held_callbacks WHERE $1 = ANY (tried)`, unrelated.id) == 2
	})
	expect.Equal(t, "messages to a receiver that was cut off", len(inbox.arrived), 0)

	replacement := register(ws, inbox.URL+"/agents", onlyCallbacks)
	arrived := map[string]string{}
	for range 2 {
		m := inbox.next()
		expect.Equal(t, "signed by the replacement", m.signedWith(replacement.secret), true)
		arrived[m.target] = m.at("type") + " " + m.at("data/id")
	}
	expect.Equal(t, "the one that was being retried", arrived["/agents/1"], "approval.decided "+retrying)
	expect.Equal(t, "the one that was pending", arrived["/agents/2"], "approval.decided "+pending)
	expect.Equal(t, "times said to be held", len(eventsOf(ws, pending, "approval.callback_held")), 1)
	expect.Equal(t, "still held", ws.Exec(`SELECT FROM held_callbacks`), 0)
}

func TestACallbackThatAFreezeEmptiedOutlastsItsEndpoint(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL, onlyCallbacks)
	sent, withheld := askRefund(ws, callbackTo(inbox.URL)), askRefund(ws, callbackTo(inbox.URL))
	ws.Cancel(sent).Want(http.StatusOK)
	inbox.next()
	hook.await(sent, "succeeded", 1)
	freeze := ws.Admin.Post("/v1/freezes", `{"everything": true}`).Want(http.StatusCreated).ID()
	ws.Cancel(withheld).Want(http.StatusOK)
	expect.Equal(t, "next under the freeze", inbox.next().at("data/next"), "wait")
	hook.await(withheld, "succeeded", 1)

	ws.Admin.Do(http.MethodDelete, hook.path, "").Want(http.StatusNoContent)
	expect.Equal(t, "held", ws.Exec(`SELECT FROM held_callbacks`), 1)
	ws.Admin.Do(http.MethodDelete, "/v1/freezes/"+freeze, "").Want(http.StatusNoContent)
	register(ws, inbox.URL, onlyCallbacks)
	m := inbox.next()
	expect.Equal(t, "after the thaw", m.at("data/id")+" "+m.at("data/next"), withheld+" resume")
}

func TestAHeldCallbackIsGivenUpOnTheRecord(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL, onlyCallbacks)
	overdue, erased := askRefund(ws, callbackTo(inbox.URL)), askRefund(ws, callbackTo(inbox.URL))
	ws.Admin.Do(http.MethodDelete, hook.path, "").Want(http.StatusNoContent)
	for _, id := range []string{overdue, erased} {
		ws.Approve(id)
		awaitEvent(ws, id, "approval.callback_held")
	}

	ws.Exec(`UPDATE held_callbacks SET held_at = now() - interval '73 hours' WHERE approval_id = $1`, overdue)
	awaitEvent(ws, overdue, "approval.callback_dropped")
	ws.Admin.Post("/v1/erasures", `{"approval_ids": ["`+erased+`"]}`).Want(http.StatusOK)
	replacement := register(ws, inbox.URL, onlyCallbacks)
	awaitEvent(ws, erased, "approval.callback_dropped")
	expect.Equal(t, "deliveries", len(replacement.log("")), 0)
}
