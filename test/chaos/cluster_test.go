//go:build e2e

package chaos

import (
	"net/http"
	"sync/atomic"

	"github.com/approvald/approvald/test/kit/harness"
)

const replicaCount = 3

// The principals.
const (
	agent    = "billing"
	admin    = "dana"
	approver = "ana"
	editor   = "ben"
	rejecter = "cy"
	// These agents spend budgets and use grants.
	coder  = "coder"
	tester = "tester"
)

// A cluster is the replicas. One that is killed is replaced in its slot, at another port.
type cluster struct {
	*run
	deployment *harness.Deployment
	keys       map[string]string
	slots      [replicaCount]atomic.Pointer[replica]
}

type replica struct {
	*harness.Replica
	clients map[string]*harness.Client
}

func startCluster(r *run, deployment *harness.Deployment) *cluster {
	c := &cluster{run: r, deployment: deployment.With("APPROVALD_RATE_LIMIT=0"), keys: map[string]string{}}
	roles := map[string]string{
		agent: "agent", coder: "agent", tester: "agent", admin: "admin", approver: "reviewer", editor: "reviewer", rejecter: "reviewer",
	}
	for worker := range ledgerWorkers() {
		roles[giverOf(worker)] = "reviewer"
	}
	for name, role := range roles {
		c.keys[name] = deployment.NewKey(role, name)
	}
	for slot, started := range c.deployment.ServeTogether(replicaCount) {
		c.fill(slot, started)
	}
	return c
}

func (c *cluster) fill(slot int, started *harness.Replica) {
	clients := map[string]*harness.Client{}
	for name, key := range c.keys {
		clients[name] = started.As(key)
	}
	c.slots[slot].Store(&replica{started, clients})
}

// client counts round and round.
func (c *cluster) client(slot int, name string) *harness.Client {
	return c.slots[slot%replicaCount].Load().clients[name]
}

func (c *cluster) kill(slot int) {
	victim := c.slots[slot].Load()
	victim.Kill()
	if code := victim.ExitCode(); code != -1 {
		c.t.Fatalf("a replica had already exited, with %d", code)
	}
	c.fill(slot, c.deployment.Serve())
}

// get repeats a read while a replica is still finding dead connections in its pool.
func (c *cluster) get(path string) (reply harness.Reply) {
	c.await("an answer to "+path, func() bool {
		reply = c.client(0, admin).Get(path)
		return !outcomeIsUnknown(reply)
	})
	return reply.Expect(c.t, http.StatusOK)
}

func (c *cluster) stop() {
	for slot := range c.slots {
		if code := c.slots[slot].Load().Stop(); code != 0 {
			c.t.Errorf("a replica exited with %d", code)
		}
	}
}
