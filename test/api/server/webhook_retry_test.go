package server_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestAReceiverThatComesBackGetsTheSameMessage(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(func(http.ResponseWriter, *http.Request) {
		inbox.answerBy(answerLater)
		panic(http.ErrAbortHandler)
	})
	hook := o.register(inbox.URL, onlyCallbacks)
	id := o.ask(callbackTo(inbox.URL+"/runs/7"), `"metadata": {"run":7}`)
	o.approve(id)

	dropped := inbox.next()
	refused := inbox.next() // This retry comes by the schedule, unaided.
	inbox.answerWith(http.StatusOK)
	hook.retryNow()
	for _, m := range []message{dropped, refused, inbox.next()} {
		same(t, "webhook-id", m.id(), dropped.id())
		same(t, "metadata", m.at("data/metadata"), `{"run":7}`)
		same(t, "signed", m.signedWith(hook.secret), true)
	}

	delivery := hook.await(id, "succeeded", 3)
	mentions(t, field(delivery, "attempts/0/error"), "closed the connection")
	same(t, "second status", field(delivery, "attempts/1/response_status"), "503")
	same(t, "third status", field(delivery, "attempts/2/response_status"), "200")
	same(t, "next_attempt_at", field(delivery, "next_attempt_at"), "")
}

func TestARetryCarriesTheApprovalAsItIsThen(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(answerLater)
	hook := o.register(inbox.URL, onlyDecided)
	id := o.ask()
	o.approve(id)
	first := inbox.next()
	same(t, "next before the claim", first.at("data/next"), "resume")

	o.claim(id)
	hook.retryNow()
	retry := inbox.next()
	same(t, "type", retry.at("type"), "approval.decided")
	same(t, "timestamp", retry.at("timestamp"), first.at("timestamp"))
	same(t, "next after the claim", retry.at("data/next"), "stop")
	same(t, "resume after the claim", retry.at("data/resume"), "")
}

func TestOnly2xxSucceedsAndNoRedirectIsFollowed(t *testing.T) {
	o := newOffice(t)
	inbox, redirected := newReceiver(t, http.StatusOK), newReceiver(t, http.StatusOK)
	inbox.answerBy(func(w http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/"))
		w.Header().Set("Location", redirected.URL)
		w.WriteHeader(status)
	})
	hook := o.register(inbox.URL, onlyCallbacks)
	outcomes := map[string]string{
		"200": "succeeded", "202": "succeeded", "299": "succeeded", "301": "pending", "302": "pending", "304": "pending",
		"307": "pending", "308": "pending", "400": "pending", "401": "pending", "404": "pending", "429": "pending", "500": "pending",
	}
	for status, outcome := range outcomes {
		id := o.ask(callbackTo(inbox.URL + "/" + status))
		o.cancel(id)
		same(t, "logged status", field(hook.await(id, outcome, 1), "attempts/0/response_status"), status)
	}
	same(t, "redirects followed", len(redirected.arrived), 0)
}

func TestRetryAfterPutsTheNextAttemptOff(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(answerLater)
	hook := o.register(inbox.URL, onlyCreated)

	delivery := hook.await(o.ask(), "pending", 1)
	at := func(path string) time.Time { return must(time.Parse(time.RFC3339, field(delivery, path)))(t) }
	same(t, "wait", at("next_attempt_at").Sub(at("attempts/0/started_at")).Round(10*time.Minute), time.Hour)
	o.Stop()
	same(t, "jobs put off", o.exec(`SELECT FROM river_job WHERE scheduled_at > now() + interval '50 minutes'`), 1)
}

func TestADeliveryIsGivenUpInTheEndAndAReplayStartsAfresh(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(answerLater)
	hook := o.register(inbox.URL, onlyCreated)
	id := o.ask()
	hook.await(id, "pending", 1)
	same(t, "pending", o.metric(`approvald_pending_deliveries{workspace="default"}`), 1)

	o.exec(`UPDATE webhook_deliveries SET round_attempts = 1000`)
	hook.retryNow()
	delivery := hook.await(id, "failed", 2)
	same(t, "next_attempt_at", field(delivery, "next_attempt_at"), "")
	same(t, "endpoint", hook.status(), "enabled")
	same(t, "failed", o.metric(`approvald_failed_deliveries{workspace="default"}`), 1)

	hook.replay(field(delivery, "id")).Want(http.StatusAccepted)
	hook.await(id, "pending", 3)
}

func TestGoneDisablesAnEndpointUntilItIsEnabled(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(answerLater)
	hook := o.register(inbox.URL, onlyCreated)
	earlier := o.ask(callbackTo(inbox.URL + "/callback"))
	inbox.next()
	inbox.answerWith(http.StatusGone)
	refusedID := o.ask()
	refused := inbox.next()
	hook.await(refusedID, "failed", 1)
	same(t, "status", hook.status(), "disabled")

	inbox.answerWith(http.StatusOK)
	hook.retryNow()
	hook.await(earlier, "failed", 1)
	same(t, "new deliveries", len(hook.log("approval_id="+o.ask())), 0)
	same(t, "replay", hook.replay(refused.id()).Want(http.StatusConflict).Text("code"), "webhook_disabled")
	o.agent.Post("/v1/approvals", request("t1", `{}`, callbackTo(inbox.URL))).Want(http.StatusUnprocessableEntity)
	o.approve(earlier)
	same(t, "a callback that was accepted earlier", inbox.next().target, "/callback")

	for range 2 {
		same(t, "status", o.admin.Post(hook.path+"/enable", "").Want(http.StatusOK).Text("status"), "enabled")
	}
	hook.replay(refused.id()).Want(http.StatusAccepted)
	same(t, "replayed", inbox.next().id(), refused.id())
	later := o.ask()
	same(t, "sent again", inbox.next().at("data/id"), later)
	same(t, "events", column(o.eventsAbout(hook.id), "type"), "webhook.created webhook.disabled webhook.enabled")
}
