//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/approvald/approvald/test/kit/harness"
)

const (
	writers = 4
	// writerPause bounds the load, most of all while every call is refused at once.
	writerPause = 25 * time.Millisecond
)

// A workload asks, decides and claims in the background, and remembers every reply.
type workload struct {
	stop func()

	mu       sync.Mutex
	cycles   []cycle
	failures []harness.Reply
}

// A cycle is how far one approval was acknowledged.
type cycle struct {
	asked            harness.Approval
	decided, claimed bool
}

func startWorkload(t *testing.T, c *cluster) *workload {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	w := &workload{stop: func() {
		cancel()
		running.Wait()
	}}
	t.Cleanup(w.stop)
	for n := range writers {
		agent, reviewer := c.agent(n), c.admin(n+1)
		running.Go(func() {
			for {
				select {
				case <-ctx.Done():
					return
				case <-time.After(writerPause):
					w.runCycle(agent, reviewer)
				}
			}
		})
	}
	return w
}

func (w *workload) runCycle(agent, reviewer *harness.Client) {
	var c cycle
	reply := agent.Post("/v1/approvals", harness.NewRequest())
	if !w.acknowledged(reply, http.StatusCreated) {
		return
	}
	_ = json.Unmarshal(reply.Body, &c.asked) // without an id the next call fails
	c.decided = w.acknowledged(reviewer.Decide(c.asked.ID, harness.Approve()), http.StatusOK)
	c.claimed = c.decided && w.acknowledged(agent.Claim(c.asked.ID, "worker"), http.StatusOK)

	w.mu.Lock()
	defer w.mu.Unlock()
	w.cycles = append(w.cycles, c)
}

func (w *workload) acknowledged(reply harness.Reply, status int) bool {
	if reply.Err == nil && reply.Status == status {
		return true
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.failures = append(w.failures, reply)
	return false
}

func (w *workload) results() (cycles []cycle, failures []harness.Reply) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.cycles), slices.Clone(w.failures)
}

func (w *workload) awaitMoreCycles(t *testing.T, count int) {
	t.Helper()
	before, _ := w.results()
	harness.Eventually(t, "the writers to make progress", func() bool {
		cycles, _ := w.results()
		return len(cycles) >= len(before)+count
	})
}

// expectNothingLost checks every acknowledged write against the approvals and the events.
func (w *workload) expectNothingLost(t *testing.T, c *cluster) {
	t.Helper()
	events, admin := c.settledEvents(), c.admin(0)
	expectUnbrokenChain(t, events)
	cycles, _ := w.results()
	for _, acknowledged := range cycles {
		stored := admin.Approval(acknowledged.asked.ID)
		isDecided, isClaimed := stored.Status == "decided", stored.ClaimedAt != ""
		if stored.Digest != acknowledged.asked.Digest || (acknowledged.decided && !isDecided) || (acknowledged.claimed && !isClaimed) {
			t.Errorf("acknowledged %+v, but found %+v", acknowledged, stored)
		}
		// A write that was not acknowledged may have happened, but then so did its event.
		want := []string{"approval.created"}
		if isDecided {
			want = append(want, "approval.decided")
		}
		if isClaimed {
			want = append(want, "approval.claimed")
		}
		if got := eventTypes(events, stored.ID); !slices.Equal(got, want) {
			t.Errorf("%s has the events %q, want %q", stored.ID, got, want)
		}
	}
}

func expectUnbrokenChain(t *testing.T, events []harness.Event) {
	t.Helper()
	for i, event := range events {
		if event.Seq != i+1 || (i > 0 && event.PrevHash != events[i-1].Hash) {
			t.Fatalf("event %d is %+v, which does not follow the one before", i+1, event)
		}
	}
}
