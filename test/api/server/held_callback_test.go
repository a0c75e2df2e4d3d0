package server_test

import (
	"net/http"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

func (o *office) awaitEvent(approvalID, eventType string) {
	o.t.Helper()
	servertest.Eventually(o.t, eventType, func() bool { return len(o.eventsOf(approvalID, eventType)) > 0 })
}

func TestCallbacksWaitForAReplacementOfTheirDeletedEndpoint(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(answerLater)
	hook := o.register(inbox.URL+"/agents", onlyCallbacks)
	retrying, pending := o.ask(callbackTo(inbox.URL+"/agents/1")), o.ask(callbackTo(inbox.URL+"/agents/2"))
	o.approve(retrying)
	inbox.next()
	hook.await(retrying, "pending", 1)

	inbox.answerWith(http.StatusOK)
	o.admin.Do(http.MethodDelete, hook.path, "").Want(http.StatusNoContent)
	o.approve(pending)
	o.awaitEvent(retrying, "approval.callback_held")
	o.awaitEvent(pending, "approval.callback_held")
	unrelated := o.register(inbox.URL+"/other", onlyCallbacks)
	servertest.Eventually(t, "a look at the unrelated endpoint", func() bool {
		return o.exec(`SELECT FROM held_callbacks WHERE $1 = ANY (tried)`, unrelated.id) == 2
	})
	same(t, "messages to a receiver that was cut off", len(inbox.arrived), 0)

	replacement := o.register(inbox.URL+"/agents", onlyCallbacks)
	arrived := map[string]string{}
	for range 2 {
		m := inbox.next()
		same(t, "signed by the replacement", m.signedWith(replacement.secret), true)
		arrived[m.target] = m.at("type") + " " + m.at("data/id")
	}
	same(t, "the one that was being retried", arrived["/agents/1"], "approval.decided "+retrying)
	same(t, "the one that was pending", arrived["/agents/2"], "approval.decided "+pending)
	same(t, "times said to be held", len(o.eventsOf(pending, "approval.callback_held")), 1)
	same(t, "still held", o.exec(`SELECT FROM held_callbacks`), 0)
}

func TestACallbackThatAFreezeEmptiedOutlastsItsEndpoint(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := o.register(inbox.URL, onlyCallbacks)
	sent, withheld := o.ask(callbackTo(inbox.URL)), o.ask(callbackTo(inbox.URL))
	o.cancel(sent)
	inbox.next()
	hook.await(sent, "succeeded", 1)
	freeze := o.admin.Post("/v1/freezes", `{"everything": true}`).Want(http.StatusCreated).Text("id")
	o.cancel(withheld)
	same(t, "next under the freeze", inbox.next().at("data/next"), "wait")
	hook.await(withheld, "succeeded", 1)

	o.admin.Do(http.MethodDelete, hook.path, "").Want(http.StatusNoContent)
	same(t, "held", o.exec(`SELECT FROM held_callbacks`), 1)
	o.admin.Do(http.MethodDelete, "/v1/freezes/"+freeze, "").Want(http.StatusNoContent)
	o.register(inbox.URL, onlyCallbacks)
	m := inbox.next()
	same(t, "after the thaw", m.at("data/id")+" "+m.at("data/next"), withheld+" resume")
}

func TestAHeldCallbackIsGivenUpOnTheRecord(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := o.register(inbox.URL, onlyCallbacks)
	overdue, erased := o.ask(callbackTo(inbox.URL)), o.ask(callbackTo(inbox.URL))
	o.admin.Do(http.MethodDelete, hook.path, "").Want(http.StatusNoContent)
	for _, id := range []string{overdue, erased} {
		o.approve(id)
		o.awaitEvent(id, "approval.callback_held")
	}

	o.exec(`UPDATE held_callbacks SET held_at = now() - interval '73 hours' WHERE approval_id = $1`, overdue)
	o.awaitEvent(overdue, "approval.callback_dropped")
	o.admin.Post("/v1/erasures", `{"approval_ids": ["`+erased+`"]}`).Want(http.StatusOK)
	replacement := o.register(inbox.URL, onlyCallbacks)
	o.awaitEvent(erased, "approval.callback_dropped")
	same(t, "deliveries", len(replacement.log("")), 0)
}
