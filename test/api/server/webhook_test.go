package server_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/server"
)

func TestAWebhookIsTheSignedApproval(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusNoContent)
	hook := o.register(inbox.URL+"/hook?token=abc", onlyDecided)
	const args = `{"z":9007199254740993123,"price":1.0,"note":"<a>\u0000\ud800"}`
	id := o.post(request("t1", args, `"metadata": {"run":1234567890123456789}`))
	o.approve(id)

	m, approval := inbox.next(), o.agent.Get("/v1/approvals/"+id)
	same(t, "target", m.target, "/hook?token=abc")
	same(t, "type", m.at("type"), "approval.decided")
	same(t, "timestamp", m.at("timestamp"), approval.Text("closed_at"))
	same(t, "data", m.at("data"), string(approval.Body))
	same(t, "args", m.at("data/action_requests/0/args"), args)
	same(t, "metadata", m.at("data/metadata/run"), "1234567890123456789")
	same(t, "resume", m.at("data/resume"), `{"i1":{"decisions":[{"type":"approve"}]}}`)
	same(t, "signed with its secret", m.signedWith(hook.secret), true)
	same(t, "signed with another's", m.signedWith(o.register(inbox.URL).secret), false)
	same(t, "webhook-id", m.id(), field(hook.await(id, "succeeded", 1), "id"))
}

func TestEveryApprovalEventIsSentOnceAndNoOtherKind(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	o.ask() // It is older than the endpoint.
	hook := o.register(inbox.URL)
	o.As(auth.Viewer, "auditor")

	body := request("t1", `{}`)
	decided := o.post(body)
	o.approve(decided)
	o.approve(decided)
	o.agent.Post("/v1/approvals", body).Want(http.StatusOK)
	o.claim(decided)
	o.claim(decided)
	superseded := o.post(request("t2", `{"n": 1}`))
	cancelled := o.post(request("t2", `{"n": 2}`))
	o.cancel(cancelled)
	expired := o.ask()
	o.expire(expired)

	want := []string{
		decided + " approval.created", decided + " approval.decided", decided + " approval.claimed",
		superseded + " approval.created", superseded + " approval.superseded",
		cancelled + " approval.created", cancelled + " approval.cancelled",
		expired + " approval.created", expired + " approval.expired",
	}
	same(t, "deliveries", len(hook.log("")), len(want))
	var got []string
	for range want {
		m := inbox.next()
		got = append(got, m.at("data/id")+" "+m.at("type"))
	}
	slices.Sort(got)
	slices.Sort(want)
	same(t, "messages", strings.Join(got, "\n"), strings.Join(want, "\n"))
}

func TestEndpointsGetOnlyTheirEventsAgentAndWorkspace(t *testing.T) {
	o := newOffice(t)
	elsewhere := officeOn(t, o.Server, "other")
	shipping := o.As(auth.Agent, "shipping")
	url := newReceiver(t, http.StatusOK).URL
	created, decided, callbacks := o.register(url, onlyCreated), o.register(url, onlyDecided), o.register(url, onlyCallbacks)
	shippings, foreign := o.register(url, `"agent": "SHIPPING"`), elsewhere.register(url)

	bill := o.ask()
	o.approve(bill)
	parcel := shipping.Post("/v1/approvals", request("t1", `{}`)).Want(http.StatusCreated).Text("id")
	foreignBill := elsewhere.ask()

	same(t, "created", column(created.log(""), "approval_id"), parcel+" "+bill)
	same(t, "decided", column(decided.log(""), "approval_id"), bill)
	same(t, "callbacks only", len(callbacks.log("")), 0)
	same(t, "one agent's", column(shippings.log(""), "approval_id"), parcel)
	same(t, "another workspace's", column(foreign.log(""), "approval_id"), foreignBill)
}

func TestAnAdminCannotReachAnotherWorkspacesEndpoint(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := o.register(inbox.URL)
	o.ask()
	replay := "/deliveries/" + inbox.next().id() + "/replay"

	elsewhere := officeOn(t, o.Server, "other")
	same(t, "endpoints listed", len(items(elsewhere.admin.Get("/v1/webhooks"))), 0)
	for _, call := range []string{"GET ", "GET /deliveries", "POST /rotate", "POST /enable", "POST " + replay, "DELETE "} {
		method, suffix, _ := strings.Cut(call, " ")
		same(t, call, elsewhere.admin.Do(method, hook.path+suffix, "").Status, http.StatusNotFound)
	}
	elsewhere.admin.Post(elsewhere.register(inbox.URL).path+replay, "").Want(http.StatusNotFound)
	elsewhere.agent.Post("/v1/approvals", request("t1", `{}`, callbackTo(newReceiver(t, http.StatusOK).URL))).
		Want(http.StatusUnprocessableEntity)
}

func TestEndpointsAreListedAsRegisteredWithoutTheirSecrets(t *testing.T) {
	o := newOffice(t)
	url := newReceiver(t, http.StatusOK).URL
	all := o.register(url, `"events": null`)
	none := o.register(url+"/callbacks", onlyCallbacks, `"agent": "Billing"`)
	twice := o.register(url, `"events": ["approval.decided", "approval.decided"]`)

	listed := items(o.admin.Get("/v1/webhooks"))
	same(t, "ids", column(listed, "id"), all.id+" "+none.id+" "+twice.id)
	same(t, "events", column(listed, "events"), ` [] ["approval.decided"]`)
	same(t, "agents", column(listed, "agent"), " billing ")
	same(t, "secrets", strings.TrimSpace(column(listed, "secret")), "")
	same(t, "one endpoint", string(o.admin.Get(none.path).Body), string(listed[1]))
}

func TestABadEndpointIsRefusedAndNotStored(t *testing.T) {
	o := newOffice(t)
	url := newReceiver(t, http.StatusOK).URL
	withURL := func(url string) string { return fmt.Sprintf(`{"url": %q}`, url) }
	with := func(member string) string { return fmt.Sprintf(`{"url": %q, %s}`, url, member) }
	for body, pointer := range map[string]string{
		`{}`:                                           "/url",
		`{"url": "` + url + `/\u0000"}`:                "/url",
		`{"url": "` + url + `/\ud800"}`:                "/url",
		withURL(""):                                    "/url",
		withURL("/hook"):                               "/url",
		withURL(url + "/a/../b"):                       "/url",
		withURL("ftp" + url[len("http"):]):             "/url",
		with(`"events": ["approval.done"]`):            "/events/0",
		with(`"events": ["key.created"]`):              "/events/0",
		with(`"events": "approval.decided"`):           "/events",
		with(`"agent": "nobody"`):                      "/agent",
		with(`"agent": "dana"`):                        "/agent",
		with(`"agent": ""`):                            "/agent",
		with(`"secret": "mine"`):                       "/secret",
		withURL(url + "/" + strings.Repeat("x", 2048)): "/url",
	} {
		same(t, body, o.admin.Post("/v1/webhooks", body).Want(http.StatusUnprocessableEntity).Text("errors/0/pointer"), pointer)
	}
	same(t, "endpoints", len(items(o.admin.Get("/v1/webhooks"))), 0)
}

func TestDeletingAnEndpointLeavesNothingBehind(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(answerLater)
	hook := o.register(inbox.URL, onlyCreated)
	waiting := o.ask(callbackTo(inbox.URL))
	inbox.next()
	hook.await(waiting, "pending", 1)
	release := inbox.hang()
	o.ask()
	inbox.next()

	o.admin.Do(http.MethodDelete, hook.path, "").Want(http.StatusNoContent)
	release <- http.StatusInternalServerError
	o.approve(waiting)
	o.settle()
	o.admin.Get(hook.path).Want(http.StatusNotFound)
	o.admin.Get(hook.path + "/deliveries").Want(http.StatusNotFound)
	o.admin.Do(http.MethodDelete, hook.path, "").Want(http.StatusNotFound)
	o.agent.Post("/v1/approvals", request(rand.Text(), `{}`, callbackTo(inbox.URL))).Want(http.StatusUnprocessableEntity)

	o.Stop()
	same(t, "deliveries", o.exec(`SELECT FROM webhook_deliveries`), 0)
	same(t, "jobs that no replica would ever work", o.exec(`SELECT FROM river_job WHERE finalized_at IS NULL`), 0)
}

func allowingNothing(t *testing.T) func(*server.Config) {
	return func(config *server.Config) { config.Guard = must(webhook.NewGuard(""))(t) }
}

func TestAPrivateAddressIsRefusedAtRegistration(t *testing.T) {
	o := newOffice(t, allowingNothing(t))
	body := fmt.Sprintf(`{"url": %q}`, newReceiver(t, http.StatusOK).URL)
	refusal := o.admin.Post("/v1/webhooks", body).Want(http.StatusUnprocessableEntity)
	same(t, "pointer", refusal.Text("errors/0/pointer"), "/url")
	mentions(t, refusal.Text("detail"), "APPROVALD_WEBHOOK_ALLOW_CIDRS")
}

func TestAPrivateAddressIsRefusedAgainWhenDialling(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := o.register(inbox.URL, onlyCreated)
	o.Stop()

	hook.office = o.on(o.Replica(allowingNothing(t)))
	delivery := hook.await(hook.office.ask(), "pending", 1)
	mentions(t, field(delivery, "attempts/0/error"), "APPROVALD_WEBHOOK_ALLOW_CIDRS")
	same(t, "messages", len(inbox.arrived), 0)
}
