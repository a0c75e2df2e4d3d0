package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

func TestACallbackMustLieUnderAnEndpointOfItsAgent(t *testing.T) {
	o := newOffice(t)
	o.As(auth.Agent, "shipping")
	origin, otherPort := newReceiver(t, http.StatusOK).URL, newReceiver(t, http.StatusOK).URL
	o.register(origin+"/all", onlyCallbacks)
	o.register(origin+"/billing/", onlyCallbacks, `"agent": "billing"`)
	o.register(origin+"/shipping", onlyCallbacks, `"agent": "shipping"`)

	refused := []string{otherPort + "/all", "https" + strings.TrimPrefix(origin, "http") + "/all", "/all"}
	for _, path := range []string{
		"", "/", "/al", "/allow", "/ALL", "/all%2Fx", "//all", "/?/all", "/#/all", "/shipping", "/shipping/1",
		"/all/../shipping", "/all/%2e%2E/shipping", "/all/..%2Fshipping", "/all/%252e%252e/shipping", `/all/..\shipping`,
	} {
		refused = append(refused, origin+path)
	}
	for _, url := range refused {
		refusal := o.agent.Post("/v1/approvals", request("t1", `{}`, callbackTo(url)))
		same(t, url, refusal.Status, http.StatusUnprocessableEntity)
		same(t, url, refusal.Text("errors/0/pointer"), "/callback_url")
	}
	same(t, "approvals", len(items(o.agent.Get("/v1/approvals"))), 0)

	for _, path := range []string{"/all", "/all/", "/all/runs/7?x=../y", "/all/a%2Fb", "/billing", "/billing/v1.2"} {
		same(t, path, o.agent.Get("/v1/approvals/"+o.ask(callbackTo(origin+path))).Text("callback_url"), origin+path)
	}
}

func TestACallbackIsSignedByTheClosestEndpoint(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	deep := o.register(inbox.URL+"/a/b", onlyCallbacks)
	own := o.register(inbox.URL+"/a", onlyCallbacks, `"agent": "billing"`)
	shared := o.register(inbox.URL+"/a", onlyCallbacks)
	root := o.register(inbox.URL, onlyCallbacks)

	for target, signer := range map[string]endpoint{"/a/b/c?run=7": deep, "/a/bc": own, "/z": root} {
		o.approve(o.ask(callbackTo(inbox.URL + target)))
		m := inbox.next()
		same(t, "target", m.target, target)
		for _, hook := range []endpoint{deep, own, shared, root} {
			same(t, target+" signed", m.signedWith(hook.secret), hook == signer)
		}
	}
}

func TestACallbackGetsTheClosingEventAndNoOther(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := o.register(inbox.URL, onlyCallbacks)
	supersede := func(thread string) { o.post(request(thread, `{"changed": true}`)) }

	for _, way := range []struct {
		status, next string
		close        func(id string)
	}{
		{"decided", "resume", o.approve},
		{"cancelled", "resume", o.cancel},
		{"expired", "resume", o.expire},
		{"superseded", "stop", func(string) { supersede("superseded") }},
	} {
		id := o.post(request(way.status, `{}`, callbackTo(inbox.URL+"/"+way.status)))
		way.close(id)
		m := inbox.next()
		same(t, "target", m.target, "/"+way.status)
		same(t, "type", m.at("type"), "approval."+way.status)
		same(t, "next", m.at("data/next"), way.next)

		if way.next == "resume" {
			o.claim(id)
			supersede(way.status)
		}
		same(t, way.status+" callbacks", column(hook.log("approval_id="+id), "callback"), "true")
	}
}

func TestACallbackFollowsAnExpiryThatNobodyReads(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	o.register(inbox.URL, onlyCallbacks)
	o.exec(`UPDATE approvals SET expires_at = clock_timestamp() WHERE id = $1`, o.ask(callbackTo(inbox.URL)))
	same(t, "type", inbox.next().at("type"), "approval.expired")
}

func TestARepeatedPostKeepsTheFirstCallback(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := o.register(inbox.URL, onlyCallbacks)
	id := o.post(request("t1", `{}`, callbackTo(inbox.URL+"/first")))
	o.agent.Post("/v1/approvals", request("t1", `{}`, callbackTo(inbox.URL+"/second"))).Want(http.StatusOK)
	o.approve(id)
	same(t, "target", inbox.next().target, "/first")
	same(t, "deliveries", len(hook.log("")), 1)
}

func TestACallbacksGoneEndsOnlyThatDelivery(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusGone)
	hook := o.register(inbox.URL, onlyCallbacks)
	gone := o.ask(callbackTo(inbox.URL))
	o.approve(gone)
	hook.await(gone, "failed", 1)
	same(t, "endpoint", hook.status(), "enabled")

	inbox.answerWith(http.StatusOK)
	next := o.ask(callbackTo(inbox.URL))
	o.approve(next)
	hook.await(next, "succeeded", 1)
}
