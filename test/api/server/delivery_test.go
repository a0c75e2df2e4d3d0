package server_test

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/servertest"
)

// deliverOneOfEach returns the ids of three approvals, whose callbacks have these statuses.
func deliverOneOfEach(hook endpoint, inbox *receiver) (succeeded, failed, pending string) {
	deliver := func(status string) string {
		id := hook.office.ask(callbackTo(inbox.URL))
		hook.office.cancel(id)
		inbox.next()
		hook.await(id, status, 1)
		return id
	}
	inbox.answerWith(http.StatusOK)
	succeeded = deliver("succeeded")
	inbox.answerWith(http.StatusGone)
	failed = deliver("failed")
	inbox.answerBy(answerLater)
	return succeeded, failed, deliver("pending")
}

func TestTheDeliveryLogFiltersAndPagesNewestFirst(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := o.register(inbox.URL, onlyCallbacks)
	succeeded, failed, pending := deliverOneOfEach(hook, inbox)

	for query, want := range map[string]string{
		"":                                     pending + " " + failed + " " + succeeded,
		"status=succeeded":                     succeeded,
		"status=failed":                        failed,
		"status=pending":                       pending,
		"approval_id=" + failed:                failed,
		"status=pending&approval_id=" + failed: "",
		"approval_id=nonsense":                 "",
	} {
		same(t, query, column(hook.log(query), "approval_id"), want)
	}
	for _, query := range []string{"status=done", "limit=0", "cursor=nonsense", "approval_id=%00", "approval=1"} {
		same(t, query, o.admin.Get(hook.path+"/deliveries?"+query).Status, http.StatusUnprocessableEntity)
	}

	first := o.admin.Get(hook.path + "/deliveries?limit=2")
	same(t, "first page", column(items(first), "approval_id"), pending+" "+failed)
	o.cancel(o.ask(callbackTo(inbox.URL)))
	o.settle()
	last := o.admin.Get(hook.path + "/deliveries?limit=1&cursor=" + first.Text("next_cursor"))
	same(t, "last page", column(items(last), "approval_id"), succeeded)
	same(t, "last cursor", last.Text("next_cursor"), "")
}

func TestTheDeliveryLogKeepsTheLatestFiftyAttempts(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(answerLater)
	hook := o.register(inbox.URL, onlyCreated)
	id := o.ask()
	deliveryID := field(hook.await(id, "pending", 1), "id")

	workspace := must(o.Store.Workspaces.Get(t.Context(), auth.DefaultWorkspace))(t)
	stored := must(o.Store.Webhooks.Delivery(t.Context(), workspace.ID, deliveryID))(t)
	for number := int64(2); number <= 60; number++ {
		attempt := webhook.Attempt{StartedAt: time.Now(), DurationMS: number}
		if err := o.Store.Webhooks.RecordAttempt(t.Context(), *stored, webhook.Outcome{Attempt: attempt, Status: webhook.Pending}); err != nil {
			t.Fatal(err)
		}
	}
	delivery := hook.await(id, "pending", 60)
	same(t, "oldest kept", field(delivery, "attempts/0/duration_ms"), "11")
	same(t, "newest", field(delivery, "attempts/49/duration_ms"), "60")
	same(t, "beyond", field(delivery, "attempts/50"), "")
}

func TestTheDeliveryLogHoldsNoContentEvenIfTheReceiverEchoesIt(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(func(w http.ResponseWriter, _ *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = io.WriteString(conn, "confidential\r\n\r\n")
			_ = conn.Close()
		}
	})
	hook := o.register(inbox.URL, onlyCallbacks)
	id := o.ask(callbackTo(inbox.URL + "/confidential"))
	o.approve(id)
	hook.await(id, "pending", 1)
	same(t, "rows with content", o.exec(`
		SELECT FROM webhook_deliveries d WHERE d::text LIKE '%confidential%'
		UNION ALL SELECT FROM river_job j WHERE j::text LIKE '%confidential%'`), 0)
}

func TestOnlyOldFinishedDeliveriesArePruned(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := o.register(inbox.URL, onlyCallbacks)
	_, _, oldPending := deliverOneOfEach(hook, inbox)
	o.exec(`UPDATE webhook_deliveries SET created_at = created_at - interval '2 days'`)
	succeeded, failed, pending := deliverOneOfEach(hook, inbox)
	o.exec(`UPDATE webhook_deliveries SET created_at = created_at - interval '29 days'`)

	o.Replica() // Each prunes as it starts.
	var kept []rawjson.Value
	servertest.Eventually(t, "pruning", func() bool {
		kept = hook.log("")
		return len(kept) < 6
	})
	same(t, "kept", column(kept, "approval_id"), strings.Join([]string{pending, failed, succeeded, oldPending}, " "))
}

func TestReplaySendsAgainUnderTheSameIDInEachState(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	hook, other := o.register(inbox.URL, onlyCallbacks), o.register(inbox.URL+"/other", onlyCallbacks)
	deliverOneOfEach(hook, inbox)
	inbox.answerWith(http.StatusOK)

	for _, delivery := range hook.log("") {
		id := field(delivery, "id")
		other.replay(id).Want(http.StatusNotFound)
		same(t, "status", hook.replay(id).Want(http.StatusAccepted).Text("status"), "pending")
		same(t, "webhook-id", inbox.next().id(), id)
		hook.await(field(delivery, "approval_id"), "succeeded", 2)
		same(t, "events", column(o.eventsAbout(id), "type"), "delivery.replayed")
	}
	hook.replay("msg_nonsense%00").Want(http.StatusNotFound)

	hook.retryNow() // The retry that was waiting before the replay has nothing left to do.
	o.awaitNoJobs()
	same(t, "extra messages", len(inbox.arrived), 0)
}

func (o *office) awaitNoJobs() {
	o.t.Helper()
	servertest.Eventually(o.t, "the jobs to end", func() bool { return o.exec(`SELECT FROM river_job WHERE finalized_at IS NULL`) == 0 })
}

func TestAnAttemptInFlightDoesNotOverruleAReplay(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := o.register(inbox.URL, onlyCallbacks)
	for _, race := range []struct {
		replayed, overtaken int
		want                string
	}{
		{http.StatusOK, http.StatusInternalServerError, "succeeded"},
		{http.StatusOK, http.StatusGone, "succeeded"},
		{http.StatusGone, http.StatusOK, "failed"},
	} {
		release := inbox.hang()
		id := o.ask(callbackTo(inbox.URL))
		o.approve(id)
		deliveryID := inbox.next().id()

		inbox.answerWith(race.replayed)
		hook.replay(deliveryID).Want(http.StatusAccepted)
		same(t, "webhook-id", inbox.next().id(), deliveryID)
		hook.await(id, race.want, 1)
		release <- race.overtaken
		same(t, "late attempt", field(hook.await(id, race.want, 2), "attempts/1/response_status"), strconv.Itoa(race.overtaken))
	}
}
