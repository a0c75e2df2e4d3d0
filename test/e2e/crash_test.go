//go:build e2e

package e2e

import (
	"context"
	"net/http"
	"os"
	"slices"
	"strconv"
	"syscall"
	"testing"

	"github.com/approvald/approvald/internal/postgres/embedded"
	"github.com/approvald/approvald/test/kit/harness"
	"github.com/approvald/approvald/test/kit/pgtest"
)

func TestKillingTheServiceLosesNothing(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 1)
	receiver := newStalledReceiver(t, c)
	load := startWorkload(t, c)
	load.awaitMoreCycles(t, 30)
	receiver.awaitDeliveryInFlight(t)

	c.replica(0).Kill()
	receiver.resume()
	load.stop()
	c.replicas[0] = c.Serve()

	load.expectNothingLost(t, c)
	receiver.expectEveryDecision(t, c)
}

func TestKillingPostgresLosesNothing(t *testing.T) {
	t.Parallel()
	dir := pgtest.DataDir(t)
	database := startPostgres(t, dir)
	deployment := harness.NewDeploymentOn(t, database.URL())
	deployment.Run("migrate")
	c := newClusterOn(deployment, 2)
	receiver := newStalledReceiver(t, c)
	load := startWorkload(t, c)
	parked := c.agent(0).Ask(harness.NewRequest())
	load.awaitMoreCycles(t, 30)
	receiver.awaitDeliveryInFlight(t)

	must(t, syscall.Kill(database.PID(), syscall.SIGKILL))
	harness.Receive(t, "PostgreSQL to die", database.Done())
	receiver.resume()
	for n := range c.replicas {
		expectUnavailable(t, c, n, parked.ID)
	}
	must(t, database.Close())
	startPostgres(t, dir)
	load.awaitMoreCycles(t, 10)
	load.stop()

	_, failures := load.results()
	for _, reply := range failures {
		expectRetryLater(t, reply)
	}
	for _, replica := range c.replicas {
		probe := replica.As("")
		replica.Await("the replica to be ready again", func() bool { return probe.Get("/readyz").Status == http.StatusOK })
	}
	load.expectNothingLost(t, c)
	receiver.expectEveryDecision(t, c)
	expectWakeAcrossReplicas(t, c, func() {})
}

func startPostgres(t *testing.T, dir string) *embedded.DB {
	t.Helper()
	database, err := embedded.Start(t.Context(), embedded.Options{DataDir: dir, BinDir: os.Getenv("APPROVALD_POSTGRES_BIN_DIR")})
	must(t, err)
	t.Cleanup(func() { _ = database.Close() })
	return database
}

func expectUnavailable(t *testing.T, c *cluster, replica int, pendingID string) {
	t.Helper()
	agent, admin, anyone := c.agent(replica), c.admin(replica), c.replica(replica).As("")
	// A killed server's connections each finish their statement before they notice.
	harness.Eventually(t, "the replica to stop being ready", func() bool {
		return anyone.Get("/readyz").Status != http.StatusOK
	})
	for _, reply := range []harness.Reply{
		anyone.Get("/readyz"),
		agent.Post("/v1/approvals", harness.NewRequest()),
		agent.Get("/v1/approvals"),
		agent.Get("/v1/approvals/" + pendingID + "?wait=1"),
		agent.Claim(pendingID, "worker"),
		admin.Decide(pendingID, harness.Approve()),
		admin.Get("/v1/events"),
		admin.Get("/v1/webhooks"),
	} {
		expectRetryLater(t, reply)
	}
	anyone.Get("/healthz").Expect(t, http.StatusOK)
}

func expectRetryLater(t *testing.T, reply harness.Reply) {
	t.Helper()
	retryAfter := reply.Expect(t, http.StatusServiceUnavailable).Header.Get("Retry-After")
	if seconds, err := strconv.Atoi(retryAfter); err != nil || seconds < 1 || reply.Code() != "unavailable" {
		t.Fatalf("%s with Retry-After %q; want unavailable, and a number of seconds", reply, retryAfter)
	}
}

// A stalledReceiver keeps deliveries in flight until it resumes. It then fails those, and accepts
// all later ones.
type stalledReceiver struct {
	*harness.Receiver
	resume context.CancelFunc
}

func newStalledReceiver(t *testing.T, c *cluster) stalledReceiver {
	t.Helper()
	stalling, resume := context.WithCancel(t.Context())
	respond := func(request context.Context, _ harness.Delivery) int {
		if stalling.Err() != nil {
			return http.StatusNoContent
		}
		select {
		case <-stalling.Done():
		case <-request.Done():
		}
		return http.StatusServiceUnavailable
	}
	return stalledReceiver{harness.NewReceiver(t, c.admin(0), respond, "approval.decided"), resume}
}

func (r stalledReceiver) awaitDeliveryInFlight(t *testing.T) {
	t.Helper()
	harness.Eventually(t, "a delivery to be in flight", func() bool {
		return slices.ContainsFunc(r.Deliveries(), func(d harness.Delivery) bool { return d.Status == 0 })
	})
}

// expectEveryDecision waits until each decision has been accepted, always under one webhook-id.
func (r stalledReceiver) expectEveryDecision(t *testing.T, c *cluster) {
	t.Helper()
	undelivered := map[string]bool{}
	for _, event := range c.settledEvents() {
		if event.Type == "approval.decided" {
			undelivered[event.ApprovalID] = true
		}
	}
	harness.Eventually(t, "every decision's webhook", func() bool {
		for _, delivery := range r.Deliveries() {
			if delivery.Status == http.StatusNoContent {
				delete(undelivered, delivery.Approval.ID)
			}
		}
		return len(undelivered) == 0
	})

	deliveryIDs := map[string]string{}
	for _, delivery := range r.Deliveries() {
		if earlier, seen := deliveryIDs[delivery.Approval.ID]; seen && earlier != delivery.ID {
			t.Errorf("%s was delivered as both %s and %s", delivery.Approval.ID, earlier, delivery.ID)
		}
		deliveryIDs[delivery.Approval.ID] = delivery.ID
	}
}
