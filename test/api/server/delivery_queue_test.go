package server_test

import (
	"net/http"
	"testing"

	"github.com/jackc/pgx/v5"
	"go.uber.org/goleak"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/test/kit/pgtest"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestAHangingReceiversBacklogHoldsUpNoOther(t *testing.T) {
	o := newOffice(t)
	hanging, healthy := newReceiver(t, http.StatusOK), newReceiver(t, http.StatusOK)
	hanging.hang()
	o.register(hanging.URL)
	hook := o.register(healthy.URL, onlyDecided)
	// Worked in one line, this backlog would take several times the test's patience to time out.
	for range 10 * webhook.InFlightPerEndpoint {
		o.ask()
	}
	for range webhook.InFlightPerEndpoint {
		hanging.next()
	}

	id := o.ask()
	o.approve(id)
	hook.await(id, "succeeded", 1)
}

func TestTwoReplicasSendEachDeliveryOnce(t *testing.T) {
	o := newOffice(t)
	second := o.on(o.Replica())
	inbox := newReceiver(t, http.StatusOK)
	o.register(inbox.URL, onlyCreated)
	const each = 20
	for range each {
		o.ask()
		second.ask()
	}
	o.settle()
	o.awaitNoJobs()
	same(t, "messages", len(inbox.arrived), 2*each)
}

func TestAStopLetsAnAttemptFinishOrLeavesItForTheNextReplica(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := o.register(inbox.URL, onlyCreated)
	inbox.hang()
	stuck := o.ask()
	stuckMessage := inbox.next()
	release := inbox.hang()
	slow := o.ask()
	inbox.next()

	stream := o.follow(o.admin, "?after=1000")
	go func() {
		stream.drain() // It ends as the stop begins.
		release <- http.StatusOK
	}()
	o.Stop()

	inbox.answerWith(http.StatusOK)
	hook.office = o.on(o.Replica())
	hook.await(slow, "succeeded", 1)
	same(t, "attempts charged to the receiver", field(hook.await(stuck, "succeeded", 1), "attempt_count"), "1")
	same(t, "webhook-id", inbox.next().id(), stuckMessage.id())
}

func TestAFullDiskShowsInTheMetrics(t *testing.T) {
	o := newOffice(t)
	o.ask()
	o.exec(`
		CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
		CREATE TRIGGER no_room BEFORE INSERT ON approvals EXECUTE FUNCTION no_room()`)
	servertest.Eventually(t, "the database to count as down", func() bool {
		o.agent.Post("/v1/approvals", request("t1", `{}`)).Want(http.StatusServiceUnavailable)
		return o.metric("approvald_database_up") == 0
	})
	same(t, "pending", o.metric(`approvald_pending_approvals{workspace="default"}`), 1)
}

func TestDeliveriesGoOnAfterTheDatabaseWasAway(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	used := o.register(inbox.URL, onlyCreated)
	used.await(o.ask(), "succeeded", 1)
	unused := o.register(inbox.URL, onlyCreated)

	// A database cannot be closed from inside itself.
	outside := must(pgx.Connect(t.Context(), pgtest.EmptyURL(t)))(t)
	defer func() { _ = outside.Close(t.Context()) }()
	alter := "ALTER DATABASE " + o.db.Config().Database + " ALLOW_CONNECTIONS "
	must(outside.Exec(t.Context(), alter+"false"))(t)
	servertest.Eventually(t, "the connections to end", func() bool {
		return o.exec(`
			SELECT pg_terminate_backend(pid) FROM pg_stat_activity
			WHERE datname = current_database() AND usename = session_user AND pid <> pg_backend_pid()`) == 0
	})
	same(t, "database up", o.metric("approvald_database_up"), 0)
	away := o.admin.Get("/v1/events").Want(http.StatusServiceUnavailable)
	same(t, "has Retry-After", away.Header.Get("Retry-After") != "", true)
	must(outside.Exec(t.Context(), alter+"true"))(t)

	var id string
	servertest.Eventually(t, "the service to recover", func() bool {
		id = o.agent.Post("/v1/approvals", request("t1", `{}`)).Text("id")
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
		o := officeOn(t, servertest.Start(t), auth.DefaultWorkspace)
		hook := o.register(newReceiver(t, http.StatusOK).URL, onlyCreated)
		o.follow(o.admin, "").next()
		hook.await(o.ask(), "succeeded", 1)
		o.Stop()
	})
}
