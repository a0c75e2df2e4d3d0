package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestACallbackMustLieUnderAnEndpointOfItsAgent(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.As(auth.Agent, "shipping")
	origin, otherPort := newReceiver(t, http.StatusOK).URL, newReceiver(t, http.StatusOK).URL
	register(ws, origin+"/all", onlyCallbacks)
	register(ws, origin+"/billing/", onlyCallbacks, `"agent": "billing"`)
	register(ws, origin+"/shipping", onlyCallbacks, `"agent": "shipping"`)

	refused := []string{otherPort + "/all", "https" + strings.TrimPrefix(origin, "http") + "/all", "/all"}
	for _, path := range []string{
		"", "/", "/al", "/allow", "/ALL", "/all%2Fx", "//all", "/?/all", "/#/all", "/shipping", "/shipping/1",
		"/all/../shipping", "/all/%2e%2E/shipping", "/all/..%2Fshipping", "/all/%252e%252e/shipping", `/all/..\shipping`,
	} {
		refused = append(refused, origin+path)
	}
	for _, url := range refused {
		refusal := ws.TryAsk(request("t1", `{}`, callbackTo(url)))
		expect.Equal(t, url, refusal.Status, http.StatusUnprocessableEntity)
		expect.Equal(t, url, refusal.Text("errors/0/pointer"), "/callback_url")
	}
	expect.Equal(t, "approvals", len(ws.Agent.Get("/v1/approvals").Items()), 0)

	for _, path := range []string{"/all", "/all/", "/all/runs/7?x=../y", "/all/a%2Fb", "/billing", "/billing/v1.2"} {
		expect.Equal(t, path, ws.Agent.Get("/v1/approvals/"+askRefund(ws, callbackTo(origin+path))).Text("callback_url"), origin+path)
	}
}

func TestACallbackIsSignedByTheClosestEndpoint(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	deep := register(ws, inbox.URL+"/a/b", onlyCallbacks)
	own := register(ws, inbox.URL+"/a", onlyCallbacks, `"agent": "billing"`)
	shared := register(ws, inbox.URL+"/a", onlyCallbacks)
	root := register(ws, inbox.URL, onlyCallbacks)

	for target, signer := range map[string]endpoint{"/a/b/c?run=7": deep, "/a/bc": own, "/z": root} {
		ws.Approve(askRefund(ws, callbackTo(inbox.URL+target)))
		m := inbox.next()
		expect.Equal(t, "target", m.target, target)
		for _, hook := range []endpoint{deep, own, shared, root} {
			expect.Equal(t, target+" signed", m.signedWith(hook.secret), hook == signer)
		}
	}
}

func TestACallbackGetsTheClosingEventAndNoOther(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL, onlyCallbacks)
	supersede := func(thread string) { ws.Ask(request(thread, `{"changed": true}`)) }

	for _, way := range []struct {
		status, next string
		close        func(id string)
	}{
		{"decided", "resume", ws.Approve},
		{"cancelled", "resume", func(id string) { ws.Cancel(id).Want(http.StatusOK) }},
		{"expired", "resume", func(id string) { expire(ws, id) }},
		{"superseded", "stop", func(string) { supersede("superseded") }},
	} {
		id := ws.Ask(request(way.status, `{}`, callbackTo(inbox.URL+"/"+way.status))).ID()
		way.close(id)
		m := inbox.next()
		expect.Equal(t, "target", m.target, "/"+way.status)
		expect.Equal(t, "type", m.at("type"), "approval."+way.status)
		expect.Equal(t, "next", m.at("data/next"), way.next)

		if way.next == "resume" {
			ws.Claim(id, "worker-1").Want(http.StatusOK)
			supersede(way.status)
		}
		expect.Equal(t, way.status+" callbacks", column(hook.log("approval_id="+id), "callback"), "true")
	}
}

func TestACallbackFollowsAnExpiryThatNobodyReads(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	register(ws, inbox.URL, onlyCallbacks)
	ws.PassDeadline(askRefund(ws, callbackTo(inbox.URL)))
	expect.Equal(t, "type", inbox.next().at("type"), "approval.expired")
}

func TestARepeatedPostKeepsTheFirstCallback(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL, onlyCallbacks)
	id := ws.Ask(request("t1", `{}`, callbackTo(inbox.URL+"/first"))).ID()
	ws.TryAsk(request("t1", `{}`, callbackTo(inbox.URL+"/second"))).Want(http.StatusOK)
	ws.Approve(id)
	expect.Equal(t, "target", inbox.next().target, "/first")
	expect.Equal(t, "deliveries", len(hook.log("")), 1)
}

func TestACallbacksGoneEndsOnlyThatDelivery(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusGone)
	hook := register(ws, inbox.URL, onlyCallbacks)
	gone := askRefund(ws, callbackTo(inbox.URL))
	ws.Approve(gone)
	hook.await(gone, "failed", 1)
	expect.Equal(t, "endpoint", hook.status(), "enabled")

	inbox.answerWith(http.StatusOK)
	next := askRefund(ws, callbackTo(inbox.URL))
	ws.Approve(next)
	hook.await(next, "succeeded", 1)
}
