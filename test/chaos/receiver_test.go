//go:build e2e

package chaos

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/approvald/approvald/test/chaos/history"
	"github.com/approvald/approvald/test/kit/harness"
)

// webhookPatience covers the fourth retry, a minute with jitter after the third.
const webhookPatience = 2 * time.Minute

// A receiver accepts deliveries. During a stall it holds them, and then fails them.
type receiver struct {
	*run

	mu sync.Mutex
	// stalledUntil starts to count with the first delivery that meets nextStall.
	nextStall, stalledUntil time.Duration
	accepted                []delivery
}

type delivery struct {
	thread, eventType string
	view              history.View
	at                time.Duration
}

func startReceiver(r *run, c *cluster) *receiver {
	rc := &receiver{run: r}
	harness.NewEndpoint(r.t, c.client(0, admin), rc.respond, history.WebhookTypes()...)
	return rc
}

func (rc *receiver) respond(request context.Context, d harness.Delivery) int {
	if len(d.Approval.Actions) == 1 && slices.Contains([]string{creditTool, writeTool, appendTool}, d.Approval.Actions[0].Name) {
		return http.StatusNoContent // The ledger checks no webhooks.
	}
	stall := rc.acceptUnlessStalled(d)
	if stall <= 0 {
		return http.StatusNoContent
	}
	select {
	case <-time.After(stall):
	case <-request.Done():
	}
	return http.StatusServiceUnavailable
}

func (rc *receiver) acceptUnlessStalled(d harness.Delivery) (stall time.Duration) {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	now := rc.now()
	if rc.nextStall != 0 {
		rc.stalledUntil, rc.nextStall = now+rc.nextStall, 0
	}
	if now >= rc.stalledUntil {
		rc.accepted = append(rc.accepted, delivery{d.Approval.ThreadID, d.Type, viewOf(d.Approval), now})
	}
	return rc.stalledUntil - now
}

// stall returns once a delivery is being held.
func (rc *receiver) stall(length time.Duration) {
	rc.mu.Lock()
	rc.nextStall = length
	rc.mu.Unlock()
	rc.await("a delivery to stall", func() bool {
		rc.mu.Lock()
		defer rc.mu.Unlock()
		return rc.nextStall == 0
	})
}

// addDeliveries waits until none is missing, or the missing ones have stopped coming.
func (rc *receiver) addDeliveries(records map[string]*history.Record) {
	lacking := slices.Collect(maps.Values(records))
	for progressed := rc.now(); len(lacking) > 0 && rc.now()-progressed < webhookPatience; {
		rc.pause(200 * time.Millisecond)
		rc.must(nil)
		for _, d := range rc.takeAccepted() {
			record, asked := records[d.thread]
			if !asked {
				rc.t.Fatalf("nobody asked for the approval in %+v", d)
			}
			record.Webhooks = append(record.Webhooks, d.eventType)
			// Its body is a read, made at some time before it arrived.
			record.Calls = append(record.Calls, history.Call{Input: history.Input{Kind: history.Webhook}, Output: history.Output{View: d.view}, End: d.at})
		}
		before := len(lacking)
		if lacking = slices.DeleteFunc(lacking, func(r *history.Record) bool { return !r.LacksWebhook() }); len(lacking) < before {
			progressed = rc.now()
		}
	}
}

func (rc *receiver) takeAccepted() (accepted []delivery) {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	accepted, rc.accepted = rc.accepted, nil
	return accepted
}
