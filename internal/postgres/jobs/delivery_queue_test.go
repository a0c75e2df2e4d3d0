package jobs_test

import (
	"errors"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/postgres/jobs"
)

func TestAnIdleQueueClosesAndReopensForNewWork(t *testing.T) {
	r := newRig(t)
	idle, busy := r.addEndpoint(), r.addEndpoint()
	first := r.addDelivery(idle)
	r.reconcile()
	r.wantAttempt(first)
	r.addDelivery(busy)
	r.run(`UPDATE river_job SET scheduled_at = now() + interval '1 hour' WHERE queue = $1`, busy)
	r.reconcile()

	for id := range r.LastBusy() {
		r.LastBusy()[id] = time.Now().Add(-2 * jobs.CloseQueueAfter)
	}
	r.reconcile()
	if _, open := r.LastBusy()[busy]; !open || len(r.LastBusy()) != 1 {
		t.Errorf("open queues: %v; want only %s, whose retry is waiting", r.LastBusy(), busy)
	}

	second := r.addDelivery(idle)
	// Closing waits only briefly, and River refuses to open a queue that is still stopping.
	eventually(t, "the queue to reopen", func() bool { return r.Reconcile(t.Context()) == nil })
	r.wantAttempt(second)
}

func TestAQueueThatFailsToOpenHoldsUpNoOtherAndOpensLater(t *testing.T) {
	r := newRig(t)
	unlucky, other := r.addEndpoint(), r.addEndpoint()
	delayed, prompt := r.addDelivery(unlucky), r.addDelivery(other)
	// River registers a queue in memory before it writes this row.
	r.run(`ALTER TABLE river_queue ADD CONSTRAINT outage CHECK (name <> '` + unlucky + `')`)
	if r.Open(unlucky, other) == nil {
		t.Error("the failure was not reported")
	}
	r.wantAttempt(prompt)

	r.run(`ALTER TABLE river_queue DROP CONSTRAINT outage`)
	r.reconcile()
	r.wantAttempt(delayed)
}

// If its connection closes while River starts a queue, it reports success and works nothing.
func TestAQueueThatOnlySeemsOpenIsReopened(t *testing.T) {
	r := newRig(t)
	endpoint := r.addEndpoint()
	check(t, r.Open(endpoint))
	check(t, r.StopBehindItsBack(t.Context(), endpoint))
	delivery := r.addDelivery(endpoint)
	r.run(`UPDATE river_job SET scheduled_at = now() - interval '1 minute'`)
	r.reconcile()
	r.wantAttempt(delivery)
}

func TestOnlyADeadReplicasJobIsRetaken(t *testing.T) {
	r := newRig(t)
	endpoint := r.addEndpoint()
	abandoned, inFlight := r.addDelivery(endpoint), r.addDelivery(endpoint)
	const job = ` WHERE args->>'delivery_id' = $1`
	r.run(`UPDATE river_job SET state = 'running', attempt = 1, attempted_at = now() - interval '1 minute'`+job, abandoned)
	r.run(`UPDATE river_job SET state = 'running', attempt = 1, attempted_at = now()`+job, inFlight)
	r.reconcile()
	r.wantAttempt(abandoned)
	if !r.run(`SELECT FROM river_job`+job+` AND state = 'running' AND attempt = 1`, inFlight) {
		t.Error("a live replica's job was taken")
	}
}

func TestAJobThatFailsOnOurSideIsTriedAgain(t *testing.T) {
	r := newRig(t)
	r.failures <- errors.New("the database is away")
	delivery := r.addDelivery(r.addEndpoint())
	r.reconcile()
	r.wantAttempt(delivery)
}
