//go:build e2e

package e2e

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
	"github.com/approvald/approvald/test/kit/pgtest"
)

func TestTwoServicesInTwoSchemasBehindAPoolerWithNoDirectURL(t *testing.T) {
	t.Parallel()
	url := pgtest.EmptyURL(t)
	owner := harness.NewEmbeddedDeployment(t)
	owner.DatabaseURL = url
	owner.AsOwner(`CREATE TABLE events (); CREATE TABLE river_job (); CREATE SCHEMA eu; CREATE SCHEMA us`)
	pooled := strings.Replace(pgtest.PooledURL(t, url), "@", ":hush@", 1)
	clusters := map[string]*cluster{}
	for _, schema := range []string{"eu", "us"} {
		clusters[schema] = newClusterOn(harness.NewEmbeddedDeployment(t).With("APPROVALD_DATABASE_URL="+pgtest.InSchema(pooled, schema)), 2)
	}
	clusters["eu"].replica(0).As(clusters["us"].agentKey).Get("/v1/me").Expect(t, http.StatusUnauthorized)

	for schema, c := range clusters {
		receiver := harness.NewReceiver(t, c.admin(0), func(context.Context, harness.Delivery) int { return http.StatusOK }, "approval.decided")
		id := c.agent(0).Ask(harness.NewRequest()).ID
		answer := c.agent(0).Wait(id)
		c.replica(0).AwaitWaiters(1)
		c.admin(1).Decide(id, harness.Approve()).Expect(t, http.StatusOK)
		if got := approvalIn(t, harness.Receive(t, "the waiter to wake", answer)); got.Status != "decided" {
			t.Errorf("the waiter got %+v", got)
		}
		harness.Eventually(t, "the webhook", func() bool { return len(receiver.Deliveries()) > 0 })
		c.replica(0).As("").Get("/readyz").Expect(t, http.StatusOK)
		c.Run("backup", t.TempDir())
		if export := c.Run("audit", "export"); strings.Count(export, `"approval.created"`) != 1 {
			t.Errorf("got the export\n%s", export)
		}
		if log := c.replica(0).Stderr(); !strings.Contains(log, "(schema "+schema+")") || strings.Contains(log, "hush") || strings.Contains(log, "ERROR") {
			t.Errorf("got the log\n%s", log)
		}
	}
}
