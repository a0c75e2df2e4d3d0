package jobs

import (
	"context"
	"time"
)

const CloseQueueAfter = closeQueueAfter

func (r *Runner) LastBusy() map[string]time.Time { return r.lastBusy }

func (r *Runner) ShrinkArgsIndex(ctx context.Context, size int) error {
	return r.shrinkArgsIndex(ctx, size)
}

// StopBehindItsBack stops a queue that the Runner goes on taking for open.
func (r *Runner) StopBehindItsBack(ctx context.Context, webhookID string) error {
	return r.client.Queues().Remove(ctx, webhookID)
}
