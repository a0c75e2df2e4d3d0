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
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

// deliverOneOfEach returns the ids of three approvals, whose callbacks have these statuses.
func deliverOneOfEach(hook endpoint, inbox *receiver) (succeeded, failed, pending string) {
	deliver := func(status string) string {
		id := askRefund(hook.ws, callbackTo(inbox.URL))
		hook.ws.Cancel(id).Want(http.StatusOK)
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
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL, onlyCallbacks)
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
		expect.Equal(t, query, column(hook.log(query), "approval_id"), want)
	}
	for _, query := range []string{"status=done", "limit=0", "cursor=nonsense", "approval_id=%00", "approval=1"} {
		expect.Equal(t, query, ws.Admin.Get(hook.path+"/deliveries?"+query).Status, http.StatusUnprocessableEntity)
	}

	first := ws.Admin.Get(hook.path + "/deliveries?limit=2")
	expect.Equal(t, "first page", column(first.Items(), "approval_id"), pending+" "+failed)
	ws.Cancel(askRefund(ws, callbackTo(inbox.URL))).Want(http.StatusOK)
	ws.AwaitSealed()
	last := ws.Admin.Get(hook.path + "/deliveries?limit=1&cursor=" + first.Text("next_cursor"))
	expect.Equal(t, "last page", column(last.Items(), "approval_id"), succeeded)
	expect.Equal(t, "last cursor", last.Text("next_cursor"), "")
}

func TestTheDeliveryLogKeepsTheLatestFiftyAttempts(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(answerLater)
	hook := register(ws, inbox.URL, onlyCreated)
	id := askRefund(ws)
	deliveryID := field(hook.await(id, "pending", 1), "id")

	workspace := expect.Must(ws.Store.Workspaces.Get(t.Context(), auth.DefaultWorkspace))(t)
	stored := expect.Must(ws.Store.Webhooks.Delivery(t.Context(), workspace.ID, deliveryID))(t)
	for number := int64(2); number <= 60; number++ {
		attempt := webhook.Attempt{StartedAt: time.Now(), DurationMS: number}
		if err := ws.Store.Webhooks.RecordAttempt(t.Context(), *stored, webhook.Outcome{Attempt: attempt, Status: webhook.Pending}); err != nil {
			t.Fatal(err)
		}
	}
	delivery := hook.await(id, "pending", 60)
	expect.Equal(t, "oldest kept", field(delivery, "attempts/0/duration_ms"), "11")
	expect.Equal(t, "newest", field(delivery, "attempts/49/duration_ms"), "60")
	expect.Equal(t, "beyond", field(delivery, "attempts/50"), "")
}

func TestTheDeliveryLogHoldsNoContentEvenIfTheReceiverEchoesIt(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(func(w http.ResponseWriter, _ *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = io.WriteString(conn, "confidential\r\n\r\n")
			_ = conn.Close()
		}
	})
	hook := register(ws, inbox.URL, onlyCallbacks)
	id := askRefund(ws, callbackTo(inbox.URL+"/confidential"))
	ws.Approve(id)
	hook.await(id, "pending", 1)
	expect.Equal(t, "rows with content", ws.Exec(`
		SELECT FROM webhook_deliveries d WHERE d::text LIKE '%confidential%'
		UNION ALL SELECT FROM river_job j WHERE j::text LIKE '%confidential%'`), 0)
}

func TestOnlyOldFinishedDeliveriesArePruned(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL, onlyCallbacks)
	_, _, oldPending := deliverOneOfEach(hook, inbox)
	ws.Exec(`UPDATE webhook_deliveries SET created_at = created_at - interval '2 days'`)
	succeeded, failed, pending := deliverOneOfEach(hook, inbox)
	ws.Exec(`UPDATE webhook_deliveries SET created_at = created_at - interval '29 days'`)

	ws.Replica() // Each prunes as it starts.
	var kept []rawjson.Value
	servertest.Eventually(t, "pruning", func() bool {
		kept = hook.log("")
		return len(kept) < 6
	})
	expect.Equal(t, "kept", column(kept, "approval_id"), strings.Join([]string{pending, failed, succeeded, oldPending}, " "))
}

func TestReplaySendsAgainUnderTheSameIDInEachState(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	hook, other := register(ws, inbox.URL, onlyCallbacks), register(ws, inbox.URL+"/other", onlyCallbacks)
	deliverOneOfEach(hook, inbox)
	inbox.answerWith(http.StatusOK)

	for _, delivery := range hook.log("") {
		id := field(delivery, "id")
		other.replay(id).Want(http.StatusNotFound)
		expect.Equal(t, "status", hook.replay(id).Want(http.StatusAccepted).Text("status"), "pending")
		expect.Equal(t, "webhook-id", inbox.next().id(), id)
		hook.await(field(delivery, "approval_id"), "succeeded", 2)
		expect.Equal(t, "events", column(eventsAbout(ws, id), "type"), "delivery.replayed")
	}
	hook.replay("msg_nonsense%00").Want(http.StatusNotFound)

	hook.retryNow() // The retry that was waiting before the replay has nothing left to do.
	awaitNoJobs(ws)
	expect.Equal(t, "extra messages", len(inbox.arrived), 0)
}

func awaitNoJobs(ws *servertest.Workspace) {
	ws.T.Helper()
	servertest.Eventually(ws.T, "the jobs to end", func() bool {
		return ws.Exec(`SELECT FROM river_job WHERE (args->>'workspace_id')::bigint = $1 AND finalized_at IS NULL`, ws.ID) == 0
	})
}

func TestAnAttemptInFlightDoesNotOverruleAReplay(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL, onlyCallbacks)
	for _, race := range []struct {
		replayed, overtaken int
		want                string
	}{
		{http.StatusOK, http.StatusInternalServerError, "succeeded"},
		{http.StatusOK, http.StatusGone, "succeeded"},
		{http.StatusGone, http.StatusOK, "failed"},
	} {
		release := inbox.hang()
		id := askRefund(ws, callbackTo(inbox.URL))
		ws.Approve(id)
		deliveryID := inbox.next().id()

		inbox.answerWith(race.replayed)
		hook.replay(deliveryID).Want(http.StatusAccepted)
		expect.Equal(t, "webhook-id", inbox.next().id(), deliveryID)
		hook.await(id, race.want, 1)
		release <- race.overtaken
		expect.Equal(t, "late attempt", field(hook.await(id, race.want, 2), "attempts/1/response_status"), strconv.Itoa(race.overtaken))
	}
}
