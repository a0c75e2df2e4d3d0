package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
)

const (
	channelKind  = "channel_notices"
	channelQueue = "channels"
	// A channel sends one message at a time, so one that hangs takes one worker.
	channelsAtOnce = 100
)

// ChannelJob asks for a channel's notices to be sent. Its JSON form is what is stored.
type ChannelJob struct {
	WorkspaceID int64  `json:"workspace_id"`
	ChannelID   string `json:"channel_id"`
	Round       int64  `json:"round"`
}

// Kind names the job for River.
func (ChannelJob) Kind() string { return channelKind }

// SendNotices sends what is due, and returns how long to wait before it is called again, or 0 if it need not be.
type SendNotices func(context.Context, ChannelJob) (again time.Duration, err error)

// queueChannelJobs needs the channels to be locked. Each job starts after this commit, so it sees all that is in it.
func (s *connections) queueChannelJobs(ctx context.Context, tx pgx.Tx, channelIDs []string) error {
	if len(channelIDs) == 0 {
		return nil
	}
	jobs, err := queryAll(ctx, tx, func(row pgx.CollectableRow) (river.InsertManyParams, error) {
		job, err := pgx.RowToStructByPos[ChannelJob](row)
		return river.InsertManyParams{Args: job, InsertOpts: &river.InsertOpts{Queue: channelQueue, MaxAttempts: maxJobErrors}}, err
	}, `UPDATE channels SET round = round + 1 WHERE id = ANY ($1) RETURNING workspace_id, id, round`, channelIDs)
	if len(jobs) > 0 {
		_, err = s.jobs.InsertManyFastTx(ctx, tx, jobs)
	}
	return err
}

type channelWorker struct {
	river.WorkerDefaults[ChannelJob]
	tell SendNotices
}

func (w *channelWorker) Work(ctx context.Context, job *river.Job[ChannelJob]) error {
	again, err := w.tell(ctx, job.Args)
	if err == nil && again > 0 {
		return river.JobSnooze(again)
	}
	return err
}

// NextRetry is for failures of our own, such as the database being away.
func (w *channelWorker) NextRetry(job *river.Job[ChannelJob]) time.Time { return retryAt(job.Attempt) }
