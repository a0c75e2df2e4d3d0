package postgres

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/approvald/approvald/internal/notify/webhook"
)

const (
	deliveryKind  = "webhook_delivery"
	fetchCooldown = 5 * time.Millisecond
	pollEvery     = 500 * time.Millisecond
	jobTimeout    = webhook.AttemptTimeout + 3*time.Second
	// A job that has been running this long belongs to a replica that died.
	abandonedAfter = jobTimeout + 2*time.Second
	// An open queue polls, so an idle endpoint's is closed.
	closeQueueAfter   = 5 * time.Minute
	closeQueueTimeout = 250 * time.Millisecond
	stalledAfter      = 10 * time.Second
	queuePoolSize     = 4
	// A receiver's failures are snoozes, which River does not count. These are for our own.
	maxJobErrors = 10_000
)

// DeliveryJob asks for one round of attempts at a delivery. Its JSON form is what is stored.
type DeliveryJob struct {
	WorkspaceID int64  `json:"workspace_id"`
	DeliveryID  string `json:"delivery_id"`
	Round       int    `json:"round"`
}

// Kind names the job for River.
func (DeliveryJob) Kind() string { return deliveryKind }

// Deliver makes one attempt, and returns how long to wait for the next, or 0 if there is none.
type Deliver func(context.Context, DeliveryJob) (retryIn time.Duration, err error)

func (s *connections) queueDeliveries(ctx context.Context, tx pgx.Tx, deliveries ...webhook.Delivery) error {
	jobs := make([]river.InsertManyParams, len(deliveries))
	for i, d := range deliveries {
		jobs[i] = river.InsertManyParams{
			Args:       DeliveryJob{d.WorkspaceID, d.ID, d.Round},
			InsertOpts: &river.InsertOpts{Queue: d.WebhookID, MaxAttempts: maxJobErrors},
		}
	}
	_, err := s.jobs.InsertManyFastTx(ctx, tx, jobs)
	return err
}

// DeliveryQueue works delivery jobs. Each endpoint has its own River queue with its own workers,
// so a dead receiver cannot delay another's deliveries.
type DeliveryQueue struct {
	pool   *pool
	client *river.Client[pgx.Tx]

	mu       sync.Mutex
	lastBusy map[string]time.Time
}

// StartDeliveryQueue starts River. It works the channels' jobs at once, and no endpoint's until Open or Tend.
func (s *Store) StartDeliveryQueue(ctx context.Context, deliver Deliver, tell SendNotices, logger *slog.Logger) (*DeliveryQueue, error) {
	schema, err := s.schemaForRiver(ctx)
	if err != nil {
		return nil, err
	}
	config := s.direct.config.Copy()
	s.health.watch(&config.ConnConfig.Config)
	config.MaxConns = queuePoolSize
	pool, err := newPool(ctx, s.direct, config)
	if err != nil {
		return nil, err
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, &deliveryWorker{deliver: deliver})
	river.AddWorker(workers, &channelWorker{tell: tell})
	client, err := river.NewClient(riverpgxv5.New(pool.conns), &river.Config{
		Workers:                workers,
		Queues:                 map[string]river.QueueConfig{channelQueue: {MaxWorkers: channelsAtOnce}},
		FetchCooldown:          fetchCooldown,
		FetchPollInterval:      pollEvery,
		FetchOnlyKnownKinds:    true,
		JobTimeout:             jobTimeout,
		LeaderElectionDisabled: true, // KeepUp does a leader's work.
		PollOnly:               !s.canListen,
		Schema:                 schema,
		SoftStopTimeout:        3 * time.Second,
		Logger:                 logger,
	})
	if err == nil {
		err = client.Start(context.WithoutCancel(ctx))
	}
	if err != nil {
		pool.conns.Close()
		return nil, err
	}
	return &DeliveryQueue{pool: pool, client: client, lastBusy: map[string]time.Time{}}, nil
}

// schemaForRiver is empty where River finds its tables by the session's search path. Its statements
// run outside our transactions, so behind a pooler the URL's search path does not reach them.
func (s *Store) schemaForRiver(ctx context.Context) (string, error) {
	if !s.direct.pooled || s.direct.searchPath == "" {
		return "", nil
	}
	schema, err := queryFirst(ctx, s.pool, pgx.RowTo[string], schemaOfTable, "river_job")
	if schema == nil {
		return "", err
	}
	return *schema, nil
}

// Stop gives attempts in flight a moment to end, and leaves the rest for another replica.
func (q *DeliveryQueue) Stop(ctx context.Context) error {
	if err := q.client.Stop(ctx); err != nil {
		return err
	}
	q.pool.conns.Close()
	return nil
}

// Open has this replica work these endpoints' jobs. One that fails does not hold up the others.
func (q *DeliveryQueue) Open(webhookIDs ...string) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	var failure error
	for _, id := range slices.Compact(slices.Sorted(slices.Values(webhookIDs))) {
		if _, open := q.lastBusy[id]; !open {
			// River remembers a queue that it failed to start or stop, and would refuse to add it.
			q.close(id)
			if err := q.client.Queues().Add(id, river.QueueConfig{MaxWorkers: webhook.InFlightPerEndpoint}); err != nil {
				failure = err
				continue
			}
		}
		q.lastBusy[id] = time.Now()
	}
	return failure
}

// close needs q.mu. It waits only briefly for attempts in flight, since the sealer may be waiting
// to open a queue. Open finishes what it leaves.
func (q *DeliveryQueue) close(webhookID string) {
	ctx, cancel := context.WithTimeout(context.Background(), closeQueueTimeout)
	defer cancel()
	_ = q.client.Queues().Remove(ctx, webhookID)
	delete(q.lastBusy, webhookID)
}

type busyQueue struct {
	WebhookID string
	// Stalled means that a job is long overdue and no replica is working any. River can report
	// that it started a queue when it lost its connection and did not.
	Stalled bool
}

// Reconcile opens the queues that have jobs, closes idle ones, and retakes jobs from dead replicas.
func (q *DeliveryQueue) Reconcile(ctx context.Context) error {
	// min and max are read from an index. With EXISTS, one endpoint's backlog is scanned for each of the others.
	busy, err := queryAll(ctx, q.pool, pgx.RowToStructByPos[busyQueue], `
		WITH retaken AS (
			UPDATE river_job SET state = 'available', scheduled_at = now()
			WHERE state = 'running' AND `+isOurJob+` AND attempted_at < now() - make_interval(secs => @abandoned_seconds)
		)
		SELECT id, (
			SELECT min(priority) IS NULL FROM river_job WHERE state = 'running' AND queue = w.id COLLATE "default"
		) AND (
			SELECT coalesce(min(scheduled_at) < now() - make_interval(secs => @stalled_seconds), false) FROM river_job
			WHERE state = 'available' AND queue = w.id COLLATE "default" AND priority = @priority AND kind = @kind
		)
		FROM webhooks w WHERE 'pending' = (
			SELECT max(status) FROM webhook_deliveries -- 'failed' sorts first.
			WHERE workspace_id = w.workspace_id AND webhook_id = w.id AND status <> 'succeeded'
		)`, named{
		"kind":              deliveryKind,
		"priority":          river.PriorityDefault,
		"abandoned_seconds": abandonedAfter.Seconds(),
		"stalled_seconds":   stalledAfter.Seconds(),
	})
	if err != nil {
		return err
	}
	return q.Open(q.closeStalledAndIdle(busy)...)
}

func (q *DeliveryQueue) closeStalledAndIdle(busy []busyQueue) (wanted []string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, queue := range busy {
		wanted = append(wanted, queue.WebhookID)
		if queue.Stalled {
			q.close(queue.WebhookID)
		}
	}
	for id, last := range q.lastBusy {
		if time.Since(last) > closeQueueAfter && !slices.Contains(wanted, id) {
			q.close(id)
		}
	}
	return wanted
}

type deliveryWorker struct {
	river.WorkerDefaults[DeliveryJob]
	deliver Deliver
}

func (w *deliveryWorker) Work(ctx context.Context, job *river.Job[DeliveryJob]) error {
	retryIn, err := w.deliver(ctx, job.Args)
	if err == nil && retryIn > 0 {
		return river.JobSnooze(retryIn)
	}
	return err
}

// NextRetry is for failures of our own, such as the database being away.
func (w *deliveryWorker) NextRetry(job *river.Job[DeliveryJob]) time.Time {
	return retryAt(job.Attempt)
}

func retryAt(attempt int) time.Time {
	return time.Now().Add(min(time.Duration(attempt)*time.Second, time.Minute))
}
