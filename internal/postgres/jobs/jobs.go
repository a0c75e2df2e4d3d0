// Package jobs runs webhook deliveries and channels' notices in the background, on the River job queue.
// A job says only what to look at. What is to be sent, and how each attempt went, is in the store's tables.
//
// It guarantees that:
//   - a job is queued in the transaction that calls for it, so it exists only if that commits;
//   - a job runs at least once, and one that a dead replica left running is taken over;
//   - a receiver that hangs delays no other endpoint's deliveries;
//   - another program's jobs, queues and leadership in the same tables are never touched.
//
// The jobs' kinds, queue names and arguments are stored, so they cannot change.
package jobs

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/ids"
)

const (
	fetchCooldown = 5 * time.Millisecond
	jobTimeout    = webhook.AttemptTimeout + 3*time.Second
	// A receiver's failures are snoozes, which River does not count. These are for our own.
	maxJobErrors = 10_000
)

// AbandonedAfter outlasts any attempt. A job that has been running this long belongs to a replica that died.
const AbandonedAfter = jobTimeout + 2*time.Second

// These conditions tell our rows of river_job and of river_queue from another program's. A kind alone
// would not, since that program may well deliver webhooks too.
const (
	IsOurJob = `(kind = '` + deliveryKind + `' AND queue ~ ` + endpointQueues + `
		OR kind = '` + channelKind + `' AND queue = '` + channelQueue + `')`
	IsOurQueue = `name = '` + channelQueue + `' OR name ~ ` + endpointQueues
)

// An endpoint's queue is named by its id.
const endpointQueues = `'^` + string(ids.Webhook) + `[0-9a-z]{26}$'`

// Inserter queues jobs in its caller's transactions. It needs no Runner in the same process.
type Inserter struct{ client *river.Client[pgx.Tx] }

// NewInserter makes an Inserter, which has no connection of its own.
func NewInserter() (Inserter, error) {
	client, err := river.NewClient(riverpgxv5.New(nil), &river.Config{FetchCooldown: fetchCooldown})
	return Inserter{client}, err
}

// worker runs the jobs of one kind. If work asks to be called again, that counts as no failure.
type worker[T river.JobArgs] struct {
	river.WorkerDefaults[T]
	work func(context.Context, T) (again time.Duration, err error)
}

func (w *worker[T]) Work(ctx context.Context, job *river.Job[T]) error {
	again, err := w.work(ctx, job.Args)
	if err == nil && again > 0 {
		return river.JobSnooze(again)
	}
	return err
}

// NextRetry is for failures of our own, such as the database being away.
func (w *worker[T]) NextRetry(job *river.Job[T]) time.Time {
	return time.Now().Add(min(time.Duration(job.Attempt)*time.Second, time.Minute))
}
