//go:build e2e

package e2e

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/test/kit/harness"
)

func TestWaiterWakesOnADecisionAtAnotherReplica(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 2)
	expectWakeAcrossReplicas(t, c, func() {})
}

func TestWaiterWakesThoughItsReplicaMissedTheNotification(t *testing.T) {
	t.Parallel()
	// The direct URL is the one for LISTEN. Its name tells those connections from the pool's.
	deployment := harness.NewDeployment(t)
	c := newClusterOn(deployment.With("APPROVALD_DATABASE_DIRECT_URL="+named(deployment.DatabaseURL, "listener")), 2)
	database, err := pgx.Connect(t.Context(), c.DatabaseURL)
	must(t, err)
	defer func() { _ = database.Close(context.Background()) }()

	const listeners = `
		FROM pg_stat_activity
		WHERE datname = current_database() AND application_name = 'listener'
		  AND query IN ('LISTEN approvald_wake', '-- ping')`
	count := func(query string) (n int) {
		must(t, database.QueryRow(t.Context(), query).Scan(&n))
		return n
	}
	// The second round shows that the replicas listen again.
	for range 2 {
		harness.Eventually(t, "both replicas to LISTEN", func() bool {
			return count(`SELECT count(*) `+listeners) >= len(c.replicas)
		})
		expectWakeAcrossReplicas(t, c, func() {
			if count(`SELECT count(pg_terminate_backend(pid, 60000)) `+listeners) == 0 {
				t.Fatal("found no LISTEN connection to end")
			}
		})
	}
}

func named(databaseURL, applicationName string) string {
	separator := "?"
	if strings.Contains(databaseURL, "?") {
		separator = "&"
	}
	return databaseURL + separator + "application_name=" + applicationName
}

func expectWakeAcrossReplicas(t *testing.T, c *cluster, beforeDeciding func()) {
	t.Helper()
	asked := c.agent(0).Ask(harness.NewRequest())
	waiter := c.agent(0).Wait(asked.ID)
	c.replica(0).AwaitWaiters(1)

	beforeDeciding()
	c.admin(1).Decide(asked.ID, harness.Approve()).Expect(t, http.StatusOK)

	woken := approvalIn(t, harness.Receive(t, "the waiter to wake", waiter))
	if woken.Status != "decided" || woken.Next != "resume" || woken.Resume == nil {
		t.Errorf("the waiter got %+v, want a decision to resume with", woken)
	}
	c.replica(0).AwaitWaiters(0)
}

func TestSIGTERMAnswersParkedWaitersAndExitsCleanly(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 1)
	agent := c.agent(0)
	var waiters []<-chan harness.Reply
	for range 5 {
		waiters = append(waiters, agent.Wait(agent.Ask(harness.NewRequest()).ID))
	}
	stream := c.admin(0).Follow("")
	c.replica(0).AwaitWaiters(len(waiters))

	if code := c.replica(0).Stop(); code != 0 {
		t.Errorf("exit code = %d, want 0", code)
	}
	for _, waiter := range waiters {
		if got := approvalIn(t, harness.Receive(t, "a waiter's reply", waiter)); got.Status != "pending" || got.Next != "wait" {
			t.Errorf("a waiter got %+v, want pending", got)
		}
	}
	harness.Receive(t, "the event stream to end", endOf(stream))
}
