//go:build e2e

package server_test

import (
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"go.uber.org/goleak"

	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/pgtest"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestAHangingReceiversBacklogHoldsUpNoOther(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	hanging, healthy := newReceiver(t, http.StatusOK), newReceiver(t, http.StatusOK)
	hanging.hang()
	register(ws, hanging.URL)
	hook := register(ws, healthy.URL, onlyDecided)
	// Worked in one line, this backlog would take several times the test's patience to time out.
	for range 10 * webhook.InFlightPerEndpoint {
		askRefund(ws)
	}
	for range webhook.InFlightPerEndpoint {
		hanging.next()
	}

	id := askRefund(ws)
	ws.Approve(id)
	hook.await(id, "succeeded", 1)
}

func TestTwoReplicasSendEachDeliveryOnce(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	second := ws.On(ws.Replica())
	inbox := newReceiver(t, http.StatusOK)
	register(ws, inbox.URL, onlyCreated)
	const each = 20
	for range each {
		askRefund(ws)
		askRefund(second)
	}
	ws.AwaitSealed()
	awaitNoJobs(ws)
	expect.Equal(t, "messages", len(inbox.arrived), 2*each)
}

func TestAStopLetsAnAttemptFinish(t *testing.T) {
	// The default grace could run out on a busy machine.
	ws := servertest.IsolatedWorkspace(t, func(config *server.Config) { config.JobStopGrace = time.Hour })
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL, onlyCreated)
	release := inbox.hang()
	id := askRefund(ws)
	inbox.next()

	stream := follow(ws, ws.Admin, "?after=1000")
	var stopping sync.WaitGroup
	stopping.Go(ws.Stop)
	stream.drain() // It ends as the stop begins.
	// The test passes at any delay. This one lets a stop that did not wait get to the attempt first.
	time.AfterFunc(500*time.Millisecond, func() { release <- http.StatusOK })
	stopping.Wait()
	expect.Equal(t, "deliveries on record", ws.Exec(`SELECT FROM webhook_deliveries WHERE status = 'succeeded'`), 1)

	hook.ws = ws.On(ws.Replica())
	awaitNoJobs(hook.ws)
	expect.Equal(t, "attempts", field(hook.await(id, "succeeded", 1), "attempt_count"), "1")
	expect.Equal(t, "further messages", len(inbox.arrived), 0)
}

func TestAStopLeavesAnUnfinishedAttemptForTheNextReplica(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL, onlyCreated)
	inbox.hang()
	id := askRefund(ws)
	unanswered := inbox.next()
	ws.Stop()

	inbox.answerWith(http.StatusOK)
	hook.ws = ws.On(ws.Replica())
	expect.Equal(t, "attempts charged to the receiver", field(hook.await(id, "succeeded", 1), "attempt_count"), "1")
	expect.Equal(t, "webhook-id", inbox.next().id(), unanswered.id())
}

func TestAFullDiskShowsInTheMetrics(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	askRefund(ws)
	ws.Exec(`
		CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
		CREATE TRIGGER no_room BEFORE INSERT ON approvals EXECUTE FUNCTION no_room()`)
	servertest.Eventually(t, "the database to count as down", func() bool {
		ws.TryAsk(request("t1", `{}`)).Want(http.StatusServiceUnavailable)
		return ws.Metric("approvald_database_up") == 0
	})
	expect.Equal(t, "pending", ws.Metric(`approvald_pending_approvals{workspace="default"}`), 1)
}

func TestDeliveriesGoOnAfterTheDatabaseWasAway(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	used := register(ws, inbox.URL, onlyCreated)
	used.await(askRefund(ws), "succeeded", 1)
	unused := register(ws, inbox.URL, onlyCreated)

	// A database cannot be closed from inside itself.
	outside := expect.Must(pgx.Connect(t.Context(), pgtest.EmptyURL(t)))(t)
	defer func() { _ = outside.Close(t.Context()) }()
	alter := "ALTER DATABASE " + servertest.Query[string](ws, `SELECT current_database()`) + " ALLOW_CONNECTIONS "
	expect.Must(outside.Exec(t.Context(), alter+"false"))(t)
	servertest.Eventually(t, "the connections to end", func() bool {
		return ws.Exec(`
			SELECT pg_terminate_backend(pid) FROM pg_stat_activity
			WHERE datname = current_database() AND usename = session_user AND pid <> pg_backend_pid()`) == 0
	})
	expect.Equal(t, "database up", ws.Metric("approvald_database_up"), 0)
	away := ws.Admin.Get("/v1/events").Want(http.StatusServiceUnavailable)
	expect.Equal(t, "has Retry-After", away.Header.Get("Retry-After") != "", true)
	expect.Must(outside.Exec(t.Context(), alter+"true"))(t)

	var id string
	servertest.Eventually(t, "the service to recover", func() bool {
		id = ws.TryAsk(request("t1", `{}`)).ID()
		return id != ""
	})
	used.await(id, "succeeded", 1)
	unused.await(id, "succeeded", 1)
}

// It is not parallel, so that any new goroutine is this replica's.
func TestAStoppedReplicaLeavesNoGoroutine(t *testing.T) {
	pgtest.URL(t) // This starts the database server, whose goroutines stay.
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	t.Run("replica", func(t *testing.T) {
		ws := servertest.NewWorkspace(t, servertest.Start(t))
		inbox := newReceiver(t, http.StatusOK)
		defer inbox.close()
		hook := register(ws, inbox.URL, onlyCreated)
		follow(ws, ws.Admin, "").next()
		hook.await(askRefund(ws), "succeeded", 1)
		ws.Stop()
	})
}
