//go:build e2e

package server_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestAReceiverThatComesBackGetsTheSameMessage(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(func(http.ResponseWriter, *http.Request) {
		inbox.answerBy(answerLater)
		panic(http.ErrAbortHandler)
	})
	hook := register(ws, inbox.URL, onlyCallbacks)
	id := askRefund(ws, callbackTo(inbox.URL+"/runs/7"), `"metadata": {"run":7}`)
	ws.Approve(id)

	dropped := inbox.next()
	refused := inbox.next() // This retry comes by the schedule, unaided.
	inbox.answerWith(http.StatusOK)
	hook.retryNow()
	for _, m := range []message{dropped, refused, inbox.next()} {
		expect.Equal(t, "webhook-id", m.id(), dropped.id())
		expect.Equal(t, "metadata", m.at("data/metadata"), `{"run":7}`)
		expect.Equal(t, "signed", m.signedWith(hook.secret), true)
	}

	delivery := hook.await(id, "succeeded", 3)
	expect.Contains(t, field(delivery, "attempts/0/error"), "closed the connection")
	expect.Equal(t, "second status", field(delivery, "attempts/1/response_status"), "503")
	expect.Equal(t, "third status", field(delivery, "attempts/2/response_status"), "200")
	expect.Equal(t, "next_attempt_at", field(delivery, "next_attempt_at"), "")
}

func TestARetryCarriesTheApprovalAsItIsThen(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(answerLater)
	hook := register(ws, inbox.URL, onlyDecided)
	id := askRefund(ws)
	ws.Approve(id)
	first := inbox.next()
	expect.Equal(t, "next before the claim", first.at("data/next"), "resume")

	ws.Claim(id, "worker-1").Want(http.StatusOK)
	hook.retryNow()
	retry := inbox.next()
	expect.Equal(t, "type", retry.at("type"), "approval.decided")
	expect.Equal(t, "timestamp", retry.at("timestamp"), first.at("timestamp"))
	expect.Equal(t, "next after the claim", retry.at("data/next"), "stop")
	expect.Equal(t, "resume after the claim", retry.at("data/resume"), "")
}

func TestOnly2xxSucceedsAndNoRedirectIsFollowed(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox, redirected := newReceiver(t, http.StatusOK), newReceiver(t, http.StatusOK)
	inbox.answerBy(func(w http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/"))
		w.Header().Set("Location", redirected.URL)
		w.WriteHeader(status)
	})
	hook := register(ws, inbox.URL, onlyCallbacks)
	outcomes := map[string]string{
		"200": "succeeded", "202": "succeeded", "299": "succeeded", "301": "pending", "302": "pending", "304": "pending",
		"307": "pending", "308": "pending", "400": "pending", "401": "pending", "404": "pending", "429": "pending", "500": "pending",
	}
	for status, outcome := range outcomes {
		id := askRefund(ws, callbackTo(inbox.URL+"/"+status))
		ws.Cancel(id).Want(http.StatusOK)
		expect.Equal(t, "logged status", field(hook.await(id, outcome, 1), "attempts/0/response_status"), status)
	}
	expect.Equal(t, "redirects followed", len(redirected.arrived), 0)
}

func TestRetryAfterPutsTheNextAttemptOff(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(answerLater)
	hook := register(ws, inbox.URL, onlyCreated)

	delivery := hook.await(askRefund(ws), "pending", 1)
	at := func(path string) time.Time { return expect.Must(time.Parse(time.RFC3339, field(delivery, path)))(t) }
	expect.Equal(t, "wait", at("next_attempt_at").Sub(at("attempts/0/started_at")).Round(10*time.Minute), time.Hour)
	ws.Stop()
	expect.Equal(t, "jobs put off", ws.Exec(`SELECT FROM river_job WHERE scheduled_at > now() + interval '50 minutes'`), 1)
}

func TestADeliveryIsGivenUpInTheEndAndAReplayStartsAfresh(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(answerLater)
	hook := register(ws, inbox.URL, onlyCreated)
	id := askRefund(ws)
	hook.await(id, "pending", 1)
	expect.Equal(t, "pending", ws.Metric(`approvald_pending_deliveries{workspace="default"}`), 1)

	ws.Exec(`UPDATE webhook_deliveries SET round_attempts = 1000`)
	hook.retryNow()
	delivery := hook.await(id, "failed", 2)
	expect.Equal(t, "next_attempt_at", field(delivery, "next_attempt_at"), "")
	expect.Equal(t, "endpoint", hook.status(), "enabled")
	expect.Equal(t, "failed", ws.Metric(`approvald_failed_deliveries{workspace="default"}`), 1)

	hook.replay(field(delivery, "id")).Want(http.StatusAccepted)
	hook.await(id, "pending", 3)
}

func TestGoneDisablesAnEndpointUntilItIsEnabled(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(answerLater)
	hook := register(ws, inbox.URL, onlyCreated)
	earlier := askRefund(ws, callbackTo(inbox.URL+"/callback"))
	inbox.next()
	inbox.answerWith(http.StatusGone)
	refusedID := askRefund(ws)
	refused := inbox.next()
	hook.await(refusedID, "failed", 1)
	expect.Equal(t, "status", hook.status(), "disabled")

	inbox.answerWith(http.StatusOK)
	hook.retryNow()
	hook.await(earlier, "failed", 1)
	expect.Equal(t, "new deliveries", len(hook.log("approval_id="+askRefund(ws))), 0)
	expect.Equal(t, "replay", hook.replay(refused.id()).Want(http.StatusConflict).Text("code"), "webhook_disabled")
	ws.TryAsk(request("t1", `{}`, callbackTo(inbox.URL))).Want(http.StatusUnprocessableEntity)
	ws.Approve(earlier)
	expect.Equal(t, "a callback that was accepted earlier", inbox.next().target, "/callback")

	for range 2 {
		expect.Equal(t, "status", ws.Admin.Post(hook.path+"/enable", "").Want(http.StatusOK).Text("status"), "enabled")
	}
	hook.replay(refused.id()).Want(http.StatusAccepted)
	expect.Equal(t, "replayed", inbox.next().id(), refused.id())
	later := askRefund(ws)
	expect.Equal(t, "sent again", inbox.next().at("data/id"), later)
	expect.Equal(t, "events", column(eventsAbout(ws, hook.id), "type"), "webhook.created webhook.disabled webhook.enabled")
}
