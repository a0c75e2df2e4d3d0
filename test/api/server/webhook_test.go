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
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestAWebhookIsTheSignedApproval(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusNoContent)
	hook := register(ws, inbox.URL+"/hook?token=abc", onlyDecided)
	const args = `{"z":9007199254740993123,"price":1.0,"note":"<a>\u0000\ud800"}`
	id := ws.Ask(request("t1", args, `"metadata": {"run":1234567890123456789}`)).ID()
	ws.Approve(id)

	m, approval := inbox.next(), ws.Agent.Get("/v1/approvals/"+id)
	expect.Equal(t, "target", m.target, "/hook?token=abc")
	expect.Equal(t, "type", m.at("type"), "approval.decided")
	expect.Equal(t, "timestamp", m.at("timestamp"), approval.Text("closed_at"))
	expect.Equal(t, "data", m.at("data"), string(approval.Body))
	expect.Equal(t, "args", m.at("data/action_requests/0/args"), args)
	expect.Equal(t, "metadata", m.at("data/metadata/run"), "1234567890123456789")
	expect.Equal(t, "resume", m.at("data/resume"), `{"i1":{"decisions":[{"type":"approve"}]}}`)
	expect.Equal(t, "signed with its secret", m.signedWith(hook.secret), true)
	expect.Equal(t, "signed with another's", m.signedWith(register(ws, inbox.URL).secret), false)
	expect.Equal(t, "webhook-id", m.id(), field(hook.await(id, "succeeded", 1), "id"))
}

func TestEveryApprovalEventIsSentOnceAndNoOtherKind(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	askRefund(ws) // It is older than the endpoint.
	hook := register(ws, inbox.URL)
	ws.As(auth.Viewer, "auditor")

	body := request("t1", `{}`)
	decided := ws.Ask(body).ID()
	ws.Approve(decided)
	ws.Approve(decided)
	ws.TryAsk(body).Want(http.StatusOK)
	ws.Claim(decided, "worker-1").Want(http.StatusOK)
	ws.Claim(decided, "worker-1").Want(http.StatusOK)
	superseded := ws.Ask(request("t2", `{"n": 1}`)).ID()
	cancelled := ws.Ask(request("t2", `{"n": 2}`)).ID()
	ws.Cancel(cancelled).Want(http.StatusOK)
	expired := askRefund(ws)
	expire(ws, expired)

	want := []string{
		decided + " approval.created", decided + " approval.decided", decided + " approval.claimed",
		superseded + " approval.created", superseded + " approval.superseded",
		cancelled + " approval.created", cancelled + " approval.cancelled",
		expired + " approval.created", expired + " approval.expired",
	}
	expect.Equal(t, "deliveries", len(hook.log("")), len(want))
	var got []string
	for range want {
		m := inbox.next()
		got = append(got, m.at("data/id")+" "+m.at("type"))
	}
	slices.Sort(got)
	slices.Sort(want)
	expect.Equal(t, "messages", strings.Join(got, "\n"), strings.Join(want, "\n"))
}

func TestEndpointsGetOnlyTheirEventsAgentAndWorkspace(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	elsewhere := servertest.NewWorkspace(t, ws.Server)
	shipping := ws.As(auth.Agent, "shipping")
	url := newReceiver(t, http.StatusOK).URL
	created, decided, callbacks := register(ws, url, onlyCreated), register(ws, url, onlyDecided), register(ws, url, onlyCallbacks)
	shippings, foreign := register(ws, url, `"agent": "SHIPPING"`), register(elsewhere, url)

	bill := askRefund(ws)
	ws.Approve(bill)
	parcel := shipping.Post("/v1/approvals", request("t1", `{}`)).Want(http.StatusCreated).ID()
	foreignBill := askRefund(elsewhere)

	expect.Equal(t, "created", column(created.log(""), "approval_id"), parcel+" "+bill)
	expect.Equal(t, "decided", column(decided.log(""), "approval_id"), bill)
	expect.Equal(t, "callbacks only", len(callbacks.log("")), 0)
	expect.Equal(t, "one agent's", column(shippings.log(""), "approval_id"), parcel)
	expect.Equal(t, "another workspace's", column(foreign.log(""), "approval_id"), foreignBill)
}

func TestAnAdminCannotReachAnotherWorkspacesEndpoint(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL)
	askRefund(ws)
	replay := "/deliveries/" + inbox.next().id() + "/replay"

	elsewhere := servertest.NewWorkspace(t, ws.Server)
	expect.Equal(t, "endpoints listed", len(elsewhere.Admin.Get("/v1/webhooks").Items()), 0)
	for _, call := range []string{"GET ", "GET /deliveries", "POST /rotate", "POST /enable", "POST " + replay, "DELETE "} {
		method, suffix, _ := strings.Cut(call, " ")
		expect.Equal(t, call, elsewhere.Admin.Do(method, hook.path+suffix, "").Status, http.StatusNotFound)
	}
	elsewhere.Admin.Post(register(elsewhere, inbox.URL).path+replay, "").Want(http.StatusNotFound)
	elsewhere.TryAsk(request("t1", `{}`, callbackTo(newReceiver(t, http.StatusOK).URL))).
		Want(http.StatusUnprocessableEntity)
}

func TestEndpointsAreListedAsRegisteredWithoutTheirSecrets(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	url := newReceiver(t, http.StatusOK).URL
	all := register(ws, url, `"events": null`)
	none := register(ws, url+"/callbacks", onlyCallbacks, `"agent": "Billing"`)
	twice := register(ws, url, `"events": ["approval.decided", "approval.decided"]`)

	listed := ws.Admin.Get("/v1/webhooks").Items()
	expect.Equal(t, "ids", column(listed, "id"), all.id+" "+none.id+" "+twice.id)
	expect.Equal(t, "events", column(listed, "events"), ` [] ["approval.decided"]`)
	expect.Equal(t, "agents", column(listed, "agent"), " billing ")
	expect.Equal(t, "secrets", strings.TrimSpace(column(listed, "secret")), "")
	expect.Equal(t, "one endpoint", string(ws.Admin.Get(none.path).Body), string(listed[1]))
}

func TestABadEndpointIsRefusedAndNotStored(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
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
		expect.Equal(t, body, ws.Admin.Post("/v1/webhooks", body).Want(http.StatusUnprocessableEntity).Text("errors/0/pointer"), pointer)
	}
	expect.Equal(t, "endpoints", len(ws.Admin.Get("/v1/webhooks").Items()), 0)
}

func TestDeletingAnEndpointLeavesNothingBehind(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(answerLater)
	hook := register(ws, inbox.URL, onlyCreated)
	waiting := askRefund(ws, callbackTo(inbox.URL))
	inbox.next()
	hook.await(waiting, "pending", 1)
	release := inbox.hang()
	askRefund(ws)
	inbox.next()

	ws.Admin.Do(http.MethodDelete, hook.path, "").Want(http.StatusNoContent)
	release <- http.StatusInternalServerError
	ws.Approve(waiting)
	ws.AwaitSealed()
	ws.Admin.Get(hook.path).Want(http.StatusNotFound)
	ws.Admin.Get(hook.path + "/deliveries").Want(http.StatusNotFound)
	ws.Admin.Do(http.MethodDelete, hook.path, "").Want(http.StatusNotFound)
	ws.TryAsk(request(rand.Text(), `{}`, callbackTo(inbox.URL))).Want(http.StatusUnprocessableEntity)

	ws.Stop()
	expect.Equal(t, "deliveries", ws.Exec(`SELECT FROM webhook_deliveries`), 0)
	expect.Equal(t, "jobs that no replica would ever work", ws.Exec(`SELECT FROM river_job WHERE finalized_at IS NULL`), 0)
}

func allowingNothing(t *testing.T) func(*server.Config) {
	return func(config *server.Config) { config.Guard = expect.Must(webhook.NewGuard(""))(t) }
}

func TestAPrivateAddressIsRefusedAtRegistration(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, allowingNothing(t))
	body := fmt.Sprintf(`{"url": %q}`, newReceiver(t, http.StatusOK).URL)
	refusal := ws.Admin.Post("/v1/webhooks", body).Want(http.StatusUnprocessableEntity)
	expect.Equal(t, "pointer", refusal.Text("errors/0/pointer"), "/url")
	expect.Contains(t, refusal.Text("detail"), "APPROVALD_WEBHOOK_ALLOW_CIDRS")
}

func TestAPrivateAddressIsRefusedAgainWhenDialling(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL, onlyCreated)
	ws.Stop()

	hook.ws = ws.On(ws.Replica(allowingNothing(t)))
	delivery := hook.await(askRefund(hook.ws), "pending", 1)
	expect.Contains(t, field(delivery, "attempts/0/error"), "APPROVALD_WEBHOOK_ALLOW_CIDRS")
	expect.Equal(t, "messages", len(inbox.arrived), 0)
}
