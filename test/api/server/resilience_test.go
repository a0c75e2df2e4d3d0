package server_test

import (
	"net/http"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

func TestACallbackOutlivesTheReplacementOfItsEndpoint(t *testing.T) {
	o := newOffice(t)
	agent := newReceiver(t, http.StatusOK)
	old := o.register(agent.URL, `"events": []`)
	id := o.ask(callbackTo(agent.URL + "/resume"))
	successor := o.register(agent.URL, `"events": []`)
	o.admin.Do(http.MethodDelete, old.path, "").Want(http.StatusNoContent)

	o.approve(id)
	callback := agent.next()
	same(t, "approval", callback.at("data/id"), id)
	same(t, "signed by the successor", callback.signedWith(successor.secret), true)
}

func TestARepeatedPostIsAnsweredAfterItsCallbacksEndpointIsGone(t *testing.T) {
	o := newOffice(t)
	agent := newReceiver(t, http.StatusOK)
	endpoint := o.register(agent.URL, `"events": []`)
	body := request("t1", `{"amount_cents": 1}`, callbackTo(agent.URL))
	id := o.post(body)
	o.approve(id)
	o.admin.Do(http.MethodDelete, endpoint.path, "").Want(http.StatusNoContent)

	same(t, "repeat", o.agent.Post("/v1/approvals", body).Want(http.StatusOK).Text("id"), id)
	for _, other := range []string{
		request("t1", `{"amount_cents": 2}`, callbackTo(agent.URL)),
		request("t1", `{"amount_cents": 1}`, callbackTo(agent.URL+"/elsewhere")),
	} {
		o.agent.Post("/v1/approvals", other).Want(http.StatusUnprocessableEntity)
	}
}

func TestARowLeftLockedHoldsUpNoOtherExpiryAndNoList(t *testing.T) {
	o := newOffice(t)
	stuck, other := o.ask(), o.ask()
	o.exec(`UPDATE approvals SET expires_at = clock_timestamp() + interval '2 s' WHERE id = $1`, stuck)
	if _, err := o.DB().Exec(t.Context(), `BEGIN; SELECT FROM approvals WHERE id = '`+stuck+`' FOR UPDATE`); err != nil {
		t.Fatal(err)
	}
	o.exec(`UPDATE approvals SET expires_at = clock_timestamp() + interval '2 s' WHERE id = $1`, other)

	servertest.Eventually(t, "the sweep", func() bool {
		return o.exec(`SELECT FROM approvals WHERE id = $1 AND status = 'expired'`, other) == 1
	})
	same(t, "listed", len(items(o.reviewer.Get("/v1/approvals"))), 2)
}
