//go:build e2e

// Package e2e tests the built program. Run scripts/install-test-deps.sh first, or use `make test`.
package e2e

import (
	"net/http"
	"sync"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// A cluster is replicas on one database, with a key for an agent and one for an admin.
type cluster struct {
	*harness.Deployment
	replicas           []*harness.Replica
	agentKey, adminKey string
}

func newCluster(t *testing.T, replicas int) *cluster {
	t.Helper()
	return newClusterOn(harness.NewDeployment(t), replicas)
}

func newClusterOn(deployment *harness.Deployment, replicas int) *cluster {
	return &cluster{
		Deployment: deployment,
		agentKey:   deployment.NewKey("agent", "billing"),
		adminKey:   deployment.NewKey("admin", "dana"),
		replicas:   deployment.ServeTogether(replicas),
	}
}

// replica counts round and round, so that numbered callers spread over the cluster.
func (c *cluster) replica(n int) *harness.Replica { return c.replicas[n%len(c.replicas)] }
func (c *cluster) agent(n int) *harness.Client    { return c.replica(n).As(c.agentKey) }
func (c *cluster) admin(n int) *harness.Client    { return c.replica(n).As(c.adminKey) }

func (c *cluster) settledEvents() []harness.Event { return c.admin(0).SettledEvents(c.agent(0)) }

type issuedKey struct{ ID, Name, Key string }

func issueKey(t *testing.T, admin *harness.Client, role, name string) issuedKey {
	t.Helper()
	reply := admin.Post("/v1/keys", harness.Object{"role": role, "name": name})
	return harness.Decode[issuedKey](t, reply, http.StatusCreated)
}

func approvalIn(t *testing.T, reply harness.Reply) harness.Approval {
	t.Helper()
	return harness.Decode[harness.Approval](t, reply, http.StatusOK)
}

func eventTypes(events []harness.Event, approvalID string) []string {
	var types []string
	for _, event := range events {
		if event.ApprovalID == approvalID {
			types = append(types, event.Type)
		}
	}
	return types
}

// together makes the calls at the same moment, and returns their replies in order.
func together(count int, call func(n int) harness.Reply) []harness.Reply {
	replies := make([]harness.Reply, count)
	start := make(chan struct{})
	var callers sync.WaitGroup
	for n := range count {
		callers.Go(func() {
			<-start
			replies[n] = call(n)
		})
	}
	close(start)
	callers.Wait()
	return replies
}
