//go:build e2e

package e2e

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/approvald/approvald/test/kit/harness"
)

// revocationBound is a promise of the API, not a measure of speed.
const revocationBound = 2 * time.Second

// Not parallel, so that the other tests' load does not count against the bound. A stall of the machine
// still can, and it spoils one try, where a fault would spoil them all.
func TestRevokedKeyStopsWorkingOnAnotherReplica(t *testing.T) {
	c := newCluster(t, 2)
	var took []time.Duration
	for range 3 {
		if took = append(took, timeRevocation(t, c)); slices.Min(took) <= revocationBound {
			return
		}
	}
	t.Errorf("calls, waits and streams went on for %v after the revocation, want at most %s", took, revocationBound)
}

// timeRevocation returns how long it took until a new call, an open wait and an event stream had all been refused.
func timeRevocation(t *testing.T, c *cluster) time.Duration {
	key := issueKey(t, c.admin(0), "viewer", "dashboard")
	viewer := c.replica(1).As(key.Key)
	asked := c.agent(0).Ask(harness.NewRequest())

	streamEnded := endOf(viewer.Follow(""))
	waiter, bystander := viewer.Wait(asked.ID), c.agent(1).Wait(asked.ID)
	c.replica(1).AwaitWaiters(2)
	viewer.Get("/v1/me").Expect(t, http.StatusOK) // the replica has the key fresh in any cache

	c.admin(0).Call(http.MethodDelete, "/v1/keys/"+key.ID, nil).Expect(t, http.StatusNoContent)
	revoked := time.Now()
	harness.Eventually(t, "the key to be refused", func() bool {
		return viewer.Get("/v1/me").Status == http.StatusUnauthorized
	})
	harness.Receive(t, "the open wait to end", waiter).Expect(t, http.StatusUnauthorized)
	harness.Receive(t, "the event stream to end", streamEnded)
	took := time.Since(revoked)

	c.admin(0).Decide(asked.ID, harness.Approve()).Expect(t, http.StatusOK)
	if got := approvalIn(t, harness.Receive(t, "the other key's waiter", bystander)); got.Status != "decided" {
		t.Errorf("another key's wait ended as %s, want it undisturbed until the decision", got.Status)
	}
	return took
}
