//go:build e2e

package server_test

import (
	"net/http"
	"testing"

	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestACallbackOutlivesTheReplacementOfItsEndpoint(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	agent := newReceiver(t, http.StatusOK)
	old := register(ws, agent.URL, `"events": []`)
	id := askRefund(ws, callbackTo(agent.URL+"/resume"))
	successor := register(ws, agent.URL, `"events": []`)
	ws.Admin.Do(http.MethodDelete, old.path, "").Want(http.StatusNoContent)

	ws.Approve(id)
	callback := agent.next()
	expect.Equal(t, "approval", callback.at("data/id"), id)
	expect.Equal(t, "signed by the successor", callback.signedWith(successor.secret), true)
}

func TestARepeatedPostIsAnsweredAfterItsCallbacksEndpointIsGone(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	agent := newReceiver(t, http.StatusOK)
	endpoint := register(ws, agent.URL, `"events": []`)
	body := request("t1", `{"amount_cents": 1}`, callbackTo(agent.URL))
	id := ws.Ask(body).ID()
	ws.Approve(id)
	ws.Admin.Do(http.MethodDelete, endpoint.path, "").Want(http.StatusNoContent)

	expect.Equal(t, "repeat", ws.TryAsk(body).Want(http.StatusOK).ID(), id)
	for _, other := range []string{
		request("t1", `{"amount_cents": 2}`, callbackTo(agent.URL)),
		request("t1", `{"amount_cents": 1}`, callbackTo(agent.URL+"/elsewhere")),
	} {
		ws.TryAsk(other).Want(http.StatusUnprocessableEntity)
	}
}

func TestARowLeftLockedHoldsUpNoOtherExpiryAndNoList(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	stuck, other := askRefund(ws), askRefund(ws)
	ws.Exec(`UPDATE approvals SET expires_at = clock_timestamp() + interval '2 s' WHERE id = $1`, stuck)
	if _, err := ws.DB().Exec(t.Context(), `BEGIN; SELECT FROM approvals WHERE id = '`+stuck+`' FOR UPDATE`); err != nil {
		t.Fatal(err)
	}
	ws.Exec(`UPDATE approvals SET expires_at = clock_timestamp() + interval '2 s' WHERE id = $1`, other)

	servertest.Eventually(t, "the sweep", func() bool {
		return ws.Exec(`SELECT FROM approvals WHERE id = $1 AND status = 'expired'`, other) == 1
	})
	expect.Equal(t, "listed", len(ws.Reviewer.Get("/v1/approvals").Items()), 2)
}
