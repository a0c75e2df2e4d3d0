package jobs

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"github.com/approvald/approvald/internal/notify/webhook"
)

const (
	// An open queue polls, so an idle endpoint's is closed.
	closeQueueAfter   = 5 * time.Minute
	closeQueueTimeout = 250 * time.Millisecond
	stalledAfter      = 10 * time.Second
)

// Open has this replica work these endpoints' jobs. One that fails does not hold up the others.
func (r *Runner) Open(webhookIDs ...string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	var failure error
	for _, id := range slices.Compact(slices.Sorted(slices.Values(webhookIDs))) {
		if _, open := r.lastBusy[id]; !open {
			// River remembers a queue that it failed to start or stop, and would refuse to add it.
			r.close(id)
			if err := r.client.Queues().Add(id, river.QueueConfig{MaxWorkers: webhook.InFlightPerEndpoint}); err != nil {
				failure = err
				continue
			}
		}
		r.lastBusy[id] = time.Now()
	}
	return failure
}

// close needs r.mu. It waits only briefly for attempts in flight, since the sealer may be waiting
// to open a queue. Open finishes what it leaves.
func (r *Runner) close(webhookID string) {
	ctx, cancel := context.WithTimeout(context.Background(), closeQueueTimeout)
	defer cancel()
	_ = r.client.Queues().Remove(ctx, webhookID)
	delete(r.lastBusy, webhookID)
}

type busyQueue struct {
	WebhookID string
	// Stalled means that a job is long overdue and no replica is working any. River can report
	// that it started a queue when it lost its connection and did not.
	Stalled bool
}

// findBusyQueues lists the endpoints that have deliveries pending, and retakes abandoned jobs on the way.
// min and max are read from an index. With EXISTS, one endpoint's backlog is scanned for each of the others.
const findBusyQueues = `
	WITH retaken AS (
		UPDATE river_job SET state = 'available', scheduled_at = now()
		WHERE state = 'running' AND ` + IsOurJob + ` AND attempted_at < now() - make_interval(secs => @abandoned_seconds)
	)
	SELECT id, (
		SELECT min(priority) IS NULL FROM river_job
		WHERE state = 'running' AND queue = w.id COLLATE "default"
	) AND (
		SELECT coalesce(min(scheduled_at) < now() - make_interval(secs => @stalled_seconds), false) FROM river_job
		WHERE state = 'available' AND queue = w.id COLLATE "default" AND priority = @priority AND kind = @kind
	)
	FROM webhooks w
	WHERE 'pending' = (
		SELECT max(status) FROM webhook_deliveries -- 'failed' sorts first.
		WHERE workspace_id = w.workspace_id AND webhook_id = w.id AND status <> 'succeeded'
	)`

// Reconcile opens the queues that have jobs, closes idle ones, and retakes jobs from dead replicas.
func (r *Runner) Reconcile(ctx context.Context) error {
	var busy []busyQueue
	err := r.db.Query(ctx, func(row pgx.CollectableRow) error {
		queue, err := pgx.RowToStructByPos[busyQueue](row)
		busy = append(busy, queue)
		return err
	}, findBusyQueues, pgx.StrictNamedArgs{
		"kind":              deliveryKind,
		"priority":          river.PriorityDefault,
		"abandoned_seconds": AbandonedAfter.Seconds(),
		"stalled_seconds":   stalledAfter.Seconds(),
	})
	if err != nil {
		return err
	}
	return r.Open(r.closeStalledAndIdle(busy)...)
}

func (r *Runner) closeStalledAndIdle(busy []busyQueue) (wanted []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, queue := range busy {
		wanted = append(wanted, queue.WebhookID)
		if queue.Stalled {
			r.close(queue.WebhookID)
		}
	}
	for id, last := range r.lastBusy {
		if time.Since(last) > closeQueueAfter && !slices.Contains(wanted, id) {
			r.close(id)
		}
	}
	return wanted
}
