package jobs

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
)

const (
	channelKind  = "channel_notices"
	channelQueue = "channels"
	// A channel sends one message at a time, so one that hangs takes one worker.
	channelsAtOnce = 100
)

// Channel asks for a channel's notices to be sent. Its JSON form is what is stored.
type Channel struct {
	WorkspaceID int64  `json:"workspace_id"`
	ChannelID   string `json:"channel_id"`
	// Round rises with each job for the channel, so that an older job can leave the waiting to a newer one.
	Round int64 `json:"round"`
}

// Kind names the job for River.
func (Channel) Kind() string { return channelKind }

// QueueChannels puts the jobs in the one queue that all channels share.
func (i Inserter) QueueChannels(ctx context.Context, tx pgx.Tx, channels []Channel) error {
	jobs := make([]river.InsertManyParams, len(channels))
	for n, job := range channels {
		jobs[n] = river.InsertManyParams{Args: job, InsertOpts: &river.InsertOpts{Queue: channelQueue, MaxAttempts: maxJobErrors}}
	}
	_, err := i.client.InsertManyFastTx(ctx, tx, jobs)
	return err
}
